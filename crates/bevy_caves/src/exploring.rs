//! Adding what explorers see to the map of each cave, a little in each frame.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use caves_core::Sweep;

use crate::{
    cave::{CaveSystems, Eye, LoadedCave, StartAt},
    changes::{CaveChanged, publish},
};

/// Adds what its entity has a line of sight to, in any direction, to the map of the cave that it is in.
/// Put it on the player's head or camera. Several add to the same map, and saves keep it.
///
/// It looks all round over several frames, and rests while neither it nor the cave changes.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Looks)]
pub struct CaveExplorer {
    /// How far it sees in metres, up to 256 voxels.
    pub radius: f32,
}

impl Default for CaveExplorer {
    fn default() -> Self {
        Self { radius: 24.0 }
    }
}

/// An explorer's work in each cave.
#[derive(Component, Default)]
struct Looks(EntityHashMap<Look>);

#[derive(Default)]
struct Look {
    /// Where it was in the last frame.
    eye: Option<Eye>,
    /// `None` between sweeps.
    sweep: Option<Sweep>,
    /// Whether anything has changed since the last sweep began.
    is_due: bool,
}

pub(crate) fn plugin(app: &mut App) {
    let explore = explore.run_if(any_with_component::<CaveExplorer>);
    app.add_systems(PostUpdate, explore.before(publish).in_set(CaveSystems::Show));
}

fn explore(
    mut explorers: Query<(Entity, &CaveExplorer, &mut Looks), Without<StartAt>>,
    mut caves: Query<(Entity, &mut LoadedCave)>,
    mut changes: MessageReader<CaveChanged>,
    transforms: TransformHelper,
) {
    let changed: EntityHashSet = changes.read().map(|changed| changed.cave).collect();
    for (explorer, &CaveExplorer { radius }, mut looks) in &mut explorers {
        let Ok(place) = transforms.compute_global_transform(explorer) else { continue };
        looks.0.retain(|&cave, _| caves.contains(cave));
        for (entity, mut cave) in &mut caves {
            let eye = Eye { position: cave.to_cave(place.translation()), radius: radius / cave.frame.scale };
            let look = looks.0.entry(entity).or_default();
            look.is_due |=
                look.eye.replace(eye) != Some(eye) || cave.is_changed() || changed.contains(&entity);
            if look.sweep.is_none() && !std::mem::take(&mut look.is_due) {
                continue;
            }
            // The rock is as it was, so nothing that follows the cave has work to do.
            let world = &mut cave.bypass_change_detection().world;
            if world.explore_some(look.sweep.get_or_insert_default(), eye.position, eye.radius) {
                look.sweep = None;
            }
        }
    }
}
