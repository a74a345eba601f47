//! Points that give light.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::cell::{CELL_SIZE, cell_of};
use crate::space::{Grid, GridBox};

/// Keeps sums of lamps finite.
const BRIGHTEST_LAMP: f32 = 1e4;
/// The greatest [`Source::reach`].
pub(super) const LONGEST_REACH: i32 = Lamp::MAX_RANGE_VOXELS as i32 / CELL_SIZE + 1;

/// A light of a game's own that stays where it is. One in rock or in a sealed cave gives no light, nor does
/// one with a number that is not finite, or a negative colour or range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// In metres in the cave's frame. It may be on a wall.
    pub position: Vec3,
    /// The [glow](crate::Light::glow) right beside it, in linear red, green and blue. A quarter of the way to
    /// its range, a little under half is left.
    pub color: Vec3,
    /// Where its light ends, in metres. No more than [`MAX_RANGE_VOXELS`](Self::MAX_RANGE_VOXELS) count.
    pub range: f32,
}

impl Lamp {
    /// The longest range, in voxels: 24 m by default.
    pub const MAX_RANGE_VOXELS: f32 = 48.0;

    /// Whether its numbers let it give light.
    pub fn is_valid(&self) -> bool {
        let is_finite = self.position.is_finite() && self.color.is_finite() && self.range.is_finite();
        is_finite && self.color.min_element() >= 0.0 && self.range > 0.0
    }

    /// Its glow at a distance in metres, with nothing in the way.
    pub(crate) fn color_at(&self, distance: f32) -> Vec3 {
        self.color * falloff(distance * distance, self.range)
    }
}

#[inline]
fn falloff(distance_squared: f32, range: f32) -> f32 {
    let along = (distance_squared / (range * range)).min(1.0);
    (1.0 - along) * (1.0 - along) / (1.0 + 16.0 * along)
}

/// A lamp, a crystal or a patch of something that glows. It is measured in cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Source {
    /// Where its light enters the air.
    pub cell: IVec3,
    /// From the middle of that to the source itself.
    pub offset: Vec3,
    pub color: Vec3,
    pub range: f32,
}

impl Source {
    /// A lamp that shines into the sample `air`.
    pub fn new(lamp: Lamp, air: IVec3, grid: Grid) -> Self {
        let (cell, size) = (cell_of(air), CELL_SIZE as f32);
        let middle = (cell * CELL_SIZE).as_vec3() + 0.5;
        Self {
            cell,
            offset: (lamp.position / grid.voxel_size - middle) / size,
            color: lamp.color.min(Vec3::splat(BRIGHTEST_LAMP)),
            range: (lamp.range / grid.voxel_size).clamp(0.1, Lamp::MAX_RANGE_VOXELS) / size,
        }
    }

    /// The same source, entering the air at a `cell` nearby.
    pub fn by_way_of(self, cell: IVec3) -> Self {
        Self { cell, offset: self.offset + (self.cell - cell).as_vec3(), ..self }
    }

    /// How far from its cell it lights any other.
    pub fn reach(&self) -> i32 {
        self.range.ceil() as i32 + 1
    }

    /// The box round the cells that it lights.
    pub fn cells(&self) -> GridBox {
        GridBox::sized(self.cell, IVec3::ONE).grown(self.reach())
    }

    /// Whether it may light any of `cells`.
    pub fn reaches(&self, cells: GridBox) -> bool {
        self.cell.clamp(cells.min, cells.max).distance_squared(self.cell) <= self.reach().pow(2)
    }

    /// The box round the cells whose light from it may pass through `others`.
    pub fn cells_behind(&self, others: GridBox) -> GridBox {
        let all = self.cells();
        GridBox {
            min: IVec3::select(self.cell.cmplt(others.min), others.min, all.min),
            max: IVec3::select(self.cell.cmpgt(others.max), others.max, all.max),
        }
    }

    /// The share of its colour that is left at a distance, given the square of that.
    #[inline]
    pub fn falloff(&self, distance_squared: f32) -> f32 {
        falloff(distance_squared, self.range)
    }

    /// What [`merge`] sorts by.
    pub fn key(&self) -> ([i32; 3], i32) {
        (self.cell.to_array(), self.reach())
    }
}

/// Makes one of the sources that share a cell and a reach, which bounds the work that a chunk can take.
pub(super) fn merge(mut sources: Vec<Source>) -> Arc<[Source]> {
    sources.retain(|source| source.color.max_element() > 0.0);
    sources.sort_by_key(Source::key);
    sources.dedup_by(|next, kept| {
        let is_same = next.key() == kept.key();
        if is_same {
            kept.color += next.color;
            let share = next.color.element_sum() / kept.color.element_sum();
            kept.offset = kept.offset.lerp(next.offset, share);
            kept.range += (next.range - kept.range) * share;
        }
        is_same
    });
    sources.into()
}
