//! The walls and gates of a mission.

use glam::Vec3;

use super::{VertexMaterial, reading::named};
use crate::{field::BAND, mission::Wall, recipe::MaterialId, space::SectorCoord, store::Store};

/// The materials of a mission's walls and of its gates, if it has a lock.
pub(crate) fn materials(store: &Store) -> Option<[MaterialId; 2]> {
    let mut names = store.generator.recipe().mission.as_ref()?.materials();
    Some([names.next()?, names.next()?].map(|name| named(store, name)))
}

/// Lays them over what was read at `points`, which are in voxels in the frame of the level of `sector`.
pub(super) fn overlay(store: &Store, sector: SectorCoord, points: &[Vec3], all: &mut [VertexMaterial]) {
    let Some((plan, [shell, gate])) = store.generator.mission().zip(materials(store)) else { return };
    let (grid, scale, band) = (store.grid, plan.lattice.scale, BAND * store.grid.voxel_size);
    let points: Vec<Vec3> =
        points.iter().map(|&point| point * grid.voxel_size + grid.level_origin(sector)).collect();
    let (min, max) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    let near = grid.samples_around(min, max).grown(BAND as i32 + 1);
    let is_near = |wall: &Wall| wall.is_shell && wall.samples.overlap(near).count() > 0;
    for wall in plan.walls.iter().filter(|wall| is_near(wall)) {
        all.iter_mut()
            .zip(&points)
            .for_each(|(read, &point)| read.overlay(shell, wall.solid.distance(point), band));
    }
    for lock in plan.locks.iter().filter(|lock| is_near(&plan.walls[lock.wall])) {
        // A ball that is a little wider than the tunnel, which leaves a frame once that is open.
        let (wall, middle) = (
            plan.walls[lock.wall].solid,
            scale.gauge.floor_under(lock.position) + Vec3::Y * scale.gauge.spring,
        );
        let radius = scale.gauge.spring.max(scale.gauge.wide) + scale.half_wall + grid.voxel_size;
        for (read, &point) in all.iter_mut().zip(&points) {
            read.overlay(gate, wall.distance(point).max(point.distance(middle) - radius), band);
        }
    }
}
