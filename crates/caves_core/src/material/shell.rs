//! The walls and gates of a mission.

use glam::{IVec3, Vec3};

use super::{VertexMaterial, reading::named};
use crate::{field::BAND, recipe::MaterialId, space::GridBox, store::Store};

/// The materials of a mission's walls and of its gates, if it has a lock.
pub(crate) fn materials(store: &Store) -> Option<[MaterialId; 2]> {
    let mut names = store.generator.recipe().mission.as_ref()?.materials();
    Some([names.next()?, names.next()?].map(|name| named(store, name)))
}

/// Lays them over what was read at `samples`, which are in the cave's frame.
pub(super) fn overlay(store: &Store, samples: &[IVec3], all: &mut [VertexMaterial]) {
    let Some((plan, [shell, gate])) = store.generator.mission().zip(materials(store)) else { return };
    let (grid, band) = (store.grid, BAND * store.grid.voxel_size);
    let near = samples.iter().map(|&at| GridBox { min: at, max: at }).reduce(GridBox::union);
    let Some(near) = near.map(|near| near.grown(BAND as i32 + 1)) else { return };
    for wall in plan.walls.iter().filter(|wall| wall.is_shell && wall.samples.overlap(near).count() > 0) {
        for (read, &sample) in all.iter_mut().zip(samples) {
            read.overlay(shell, wall.solid.distance(grid.position(sample)), band);
        }
    }
    let gauge = plan.lattice.scale.gauge;
    for (lock, wall) in plan.locks.iter().map(|lock| (lock, &plan.walls[lock.wall])) {
        // A ball that is a little wider than the tunnel, which leaves a frame once that is open.
        let middle = gauge.floor_under(lock.position) + Vec3::Y * gauge.spring;
        let radius = gauge.spring.max(gauge.wide) + plan.lattice.scale.half_wall + grid.voxel_size;
        for (read, &sample) in all.iter_mut().zip(samples).filter(|_| wall.samples.overlap(near).count() > 0)
        {
            let point = grid.position(sample);
            read.overlay(gate, wall.solid.distance(point).max(point.distance(middle) - radius), band);
        }
    }
}
