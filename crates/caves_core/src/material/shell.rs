//! The walls and gates of a mission.

use fearless_simd::dispatch;
use glam::Vec3;

use super::{layers::Layers, reading::named};
use crate::{
    mission::Wall,
    recipe::MaterialId,
    simd,
    space::{GridBox, Points, RoundedBox, SectorCoord, greater},
    store::Store,
};

/// The materials of a mission's walls and of its gates, if it has a lock.
pub(crate) fn materials(store: &Store) -> Option<[MaterialId; 2]> {
    let mut names = store.generator.recipe().mission.as_ref()?.materials();
    Some([names.next()?, names.next()?].map(|name| named(store, name)))
}

/// Lays those that come into the box `near` them over `points`. Both are in samples, in the level of `sector`.
pub(super) fn overlay(
    store: &Store,
    sector: SectorCoord,
    points: &Points,
    near: GridBox,
    layers: &mut Layers,
) {
    let Some((plan, [shell, gate])) = store.generator.mission().zip(materials(store)) else { return };
    let (grid, scale) = (store.grid, plan.lattice.scale);
    let (origin, near) = (grid.level_origin(sector), near.moved(grid.level_offset(sector)));
    let is_near = |wall: &Wall| wall.is_shell && wall.samples.overlap(near).count() > 0;
    let measure = |solid: RoundedBox| {
        let (solid, voxel) = (solid.moved(-origin), grid.voxel_size);
        dispatch!(simd::level(), _ => points.map(#[inline(always)] |point| solid.distance(point * voxel)))
    };
    plan.walls
        .iter()
        .filter(|wall| is_near(wall))
        .for_each(|wall| layers.overlay(shell, &measure(wall.solid)));
    for lock in plan.locks.iter().filter(|lock| is_near(&plan.walls[lock.wall])) {
        // A ball that is a little wider than the tunnel, which leaves a frame once that is open.
        let middle = scale.gauge.floor_under(lock.position) + Vec3::Y * scale.gauge.spring;
        let ball = RoundedBox::around(
            (middle, middle),
            scale.gauge.spring.max(scale.gauge.wide) + scale.half_wall + grid.voxel_size,
        );
        let both = measure(plan.walls[lock.wall].solid).into_iter().zip(measure(ball));
        layers.overlay(gate, &both.map(|(wall, ball)| greater(wall, ball)).collect::<Vec<_>>());
    }
}
