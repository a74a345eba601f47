//! Rectangular rooms and the corridors between them, before they are carved.

use std::ops::RangeInclusive;

use caves_seed::Rng;
use glam::IVec2;

use crate::{Canvas, CellRect};

#[derive(Default)]
pub(super) struct FloorPlan {
    pub rooms: Vec<CellRect>,
    pub corridors: Vec<[IVec2; 2]>,
}

impl FloorPlan {
    pub fn carve(&self, canvas: &mut Canvas, corridor_width: u32, rng: &mut Rng) {
        let total = self.rooms.len() + self.corridors.len();
        for (&room, done) in self.rooms.iter().zip(1..) {
            canvas.carve_room(room);
            canvas.progress(done, total);
        }
        for (&[from, to], done) in self.corridors.iter().zip(self.rooms.len() + 1..) {
            canvas.carve_corridor(from, to, corridor_width, rng.chance(0.5));
            canvas.progress(done, total);
        }
    }
}

/// A room somewhere in `area`, with `sides` as far as they fit.
pub(super) fn random_room(area: CellRect, sides: RangeInclusive<u32>, rng: &mut Rng) -> CellRect {
    let longest = area.size().as_uvec2().map(|room| room.min(*sides.end())).as_ivec2();
    let size = IVec2::from([0, 1].map(|axis| rng.within(*sides.start() as i32..=longest[axis])));
    CellRect::new([0, 1].map(|axis| rng.within(area.min[axis]..=area.max[axis] - size[axis])).into(), size)
}
