//! Strews halls with the blocks that fell from their roofs.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::tunnel_radius;
use crate::{
    draft::Draft,
    field::Stroke,
    navigate::Column,
    network::{KarstHall, Network},
    sector::Route,
    space::Shape,
    stages::fallen_blocks::tumbled,
};

/// Places tried in a hall whose `blocks` is 1.
const TRIES: f32 = 200.0;

/// Each rests on the floor or on those before it, and leaves the player room along the centreline.
pub(super) fn drop_blocks(draft: &mut Draft, network: &Network, density: f32) {
    let (voxel, mut rng) = (draft.voxel_size, draft.seed().derive("blocks", []).rng());
    for hall in &network.halls {
        let (middle, radius) = (network.points[hall.point as usize], hall.width / 2.0);
        let (ways, count) = (ways_through(network, hall, 2.0 * voxel), (TRIES * density) as usize);
        for number in 0..count {
            // The largest fall first.
            let left = 1.0 - number as f32 / count as f32;
            let size = radius * (0.04 + 0.1 * left * left * left);
            let (half_size, rotation) = tumbled(size, voxel, &mut rng);
            let aside = Vec2::from(libm::sincosf(rng.unit() * TAU)) * 0.9 * radius * rng.unit().sqrt();
            let above = middle + aside.extend(0.3 * hall.height).xzy();
            let Some(floor) = Column::new(&draft.field, above).floor(0.5 * hall.height, 0.0) else {
                continue;
            };
            let center = above.with_y(floor.height + 0.5 * half_size.y);
            let block = Shape::Box { center, half_size, rotation }.rounded_box();
            if ways.iter().all(|&point| block.distance(point) > tunnel_radius(draft) + 0.5 * voxel) {
                draft.field.sculpt(Stroke::FILL, draft.field.reach(block.bounds()), block.distances());
            }
        }
    }
}

/// Points no more than `gap` apart, along the edges in and round a hall.
fn ways_through(network: &Network, hall: &KarstHall, gap: f32) -> Vec<Vec3> {
    let (middle, mut points) = (network.points[hall.point as usize], Vec::new());
    for ends in network.edges.iter().map(|&edge| network.ends(edge)) {
        if ends[0].distance(middle) < 0.8 * hall.width + ends[0].distance(ends[1]) {
            points.extend(Route::steps(&ends, gap));
        }
    }
    points
}
