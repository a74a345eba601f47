//! Putting the player in the cave.

use std::f32::consts::TAU;

use bevy::{ecs::entity::Entities, prelude::*};
use caves_core::{CaveWorld, ChunkCoord};

use super::Caves;
use crate::cave::{Frame, Place, ShownChunks, StartAt, Viewers};

pub(crate) fn move_to_start(
    mut commands: Commands,
    mut caves: Caves,
    entities: &Entities,
    shown: Query<(Entity, Option<&ShownChunks>, &Viewers)>,
    starts: Query<(Entity, &StartAt, Option<&ChildOf>)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (entity, start, parent) in &starts {
        let mut give_up = |cause: &str| {
            warn!("{entity} cannot start at {:?}: {cause}", start.place);
            commands.entity(entity).try_remove::<StartAt>();
        };
        if start.cave.is_some_and(|cave| !entities.contains(cave)) {
            give_up("its cave was despawned");
            continue;
        }
        if matches!(start.place, Place::Point(point) if !point.is_finite()) {
            give_up("the point is not finite");
            continue;
        }
        let candidates = || shown.iter().filter(|(.., viewers)| viewers.starting.contains(&entity));
        let ready = || candidates().filter_map(|(cave, shown, _)| Some((cave, shown?, caves.get(cave)?)));
        if ready().next().is_none() || ready().any(|(cave, ..)| caves.is_generating(cave)) {
            continue;
        }
        let found =
            ready().find_map(|(cave, shown, loaded)| Some((cave, shown, loaded, start.place.find(loaded)?)));
        let Some((cave, shown, loaded, position)) = found else {
            // Otherwise it may be in a cave that is yet to come.
            if ready().count() == candidates().count() {
                give_up("no cave has such a place");
            }
            continue;
        };
        let chunk = ChunkCoord::of(loaded.grid().cell(position));
        let is_inside = loaded.generator().check_sector(loaded.grid().sector_of(chunk)).is_ok();
        if is_inside && !shown.contains(chunk) || !loaded.frame.has_size() {
            continue;
        }

        let heading = loaded.frame.rotation * longest_view(loaded, position);
        let parent = Frame::of_parent(parent, &transforms.p0());
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            transform.translation = parent.local(loaded.to_world(position));
            if transform.rotation == Quat::IDENTITY {
                transform.look_to(parent.rotation.inverse() * heading, Vec3::Y);
            }
        }
        commands.entity(entity).try_remove::<StartAt>();
        #[cfg(any(feature = "rapier", feature = "avian"))]
        crate::colliders::halt(&mut commands, entity);
        if let Ok((_, mut loaded)) = caves.loaded.get_mut(cave) {
            loaded.world.enter(position);
        }
    }
}

fn longest_view(world: &CaveWorld, from: Vec3) -> Vec3 {
    let reach = |heading: Vec3| world.raycast(from, heading, 64.0).map_or(64.0, |hit| hit.distance);
    let headings = (0..24).map(|n| Quat::from_rotation_y(n as f32 / 24.0 * TAU) * Vec3::NEG_Z);
    // Its neighbours count too, so that a hall beats a crack.
    let view = |heading: Vec3| {
        [-0.25, 0.0, 0.25].map(|turn| reach(Quat::from_rotation_y(turn) * heading)).iter().sum::<f32>()
    };
    headings
        .map(|heading| (heading, view(heading)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(Vec3::NEG_Z, |best| best.0)
}
