//! Keeping patterns where they are on a cave, however it moves.

use bevy::{asset::AssetEventSystems, prelude::*};

use crate::cave::{CaveSystems, LoadedCave};

/// A cave's own materials of one type.
pub(super) trait Anchored: Component {
    type Material: Asset;

    fn materials(&self) -> impl Iterator<Item = &Handle<Self::Material>>;

    fn cave_from_world(material: &mut Self::Material) -> &mut Mat4;
}

pub(super) fn plugin<A: Anchored>(app: &mut App) {
    // A parent or physics may move a cave at any time until transforms propagate.
    let follow =
        follow::<A>.after(CaveSystems::Show).after(TransformSystems::Propagate).before(AssetEventSystems);
    app.add_systems(PostUpdate, follow.run_if(any_with_component::<LoadedCave>));
}

fn follow<A: Anchored>(mut assets: ResMut<Assets<A::Material>>, caves: Query<(&GlobalTransform, &A)>) {
    for (place, own) in &caves {
        let now = Mat4::from(place.affine().inverse());
        for handle in own.materials().filter(|_| now.is_finite()) {
            let is_stale = assets.get_mut_untracked(handle).is_some_and(|it| *A::cave_from_world(it) != now);
            if is_stale && let Some(mut material) = assets.get_mut(handle) {
                *A::cave_from_world(&mut material) = now;
            }
        }
    }
}
