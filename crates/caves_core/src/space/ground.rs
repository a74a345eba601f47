//! The surface of the terrain over one sector.

use glam::{FloatExt, IVec3, Vec3};

use super::{Grid, GridBox, SectorCoord, split};

/// Samples beyond each side of the sector, for the caverns' interpolation to read.
const MARGIN: i32 = 16;

/// In metres, in the level's frame. Past its margin, its edge repeats.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ground {
    columns: GridBox,
    per_metre: f32,
    heights: Vec<f32>,
    /// The cosine of each column's slope.
    levels: Vec<f32>,
}

impl Ground {
    /// The samples, all at y = 0, whose heights it is made from.
    pub fn columns(grid: Grid) -> GridBox {
        let GridBox { min, max } = grid.samples_of(SectorCoord::default()).grown(MARGIN);
        GridBox { min: min.with_y(0), max: max.with_y(0) }
    }

    pub fn new(grid: Grid, heights: Vec<f32>) -> Self {
        let (columns, per_metre) = (Self::columns(grid), 1.0 / grid.voxel_size);
        let width = columns.size().x as usize;
        // Rows wrap at their ends, which lie too far out for a slope to matter.
        let along_x = heights[width - 1..].iter().zip(&heights[width + 1..]);
        let slopes = along_x.zip(heights.iter().zip(&heights[2 * width..])).map(|(x, z)| {
            let (x, z) = ((x.1 - x.0) * per_metre / 2.0, (z.1 - z.0) * per_metre / 2.0);
            1.0 / (1.0 + x * x + z * z).sqrt()
        });
        let mut levels = vec![1.0; width];
        levels.extend(slopes);
        levels.resize(heights.len(), 1.0);
        Self { columns, per_metre, heights, levels }
    }

    #[inline(always)]
    fn index(&self, sample: IVec3) -> usize {
        let GridBox { min, max } = self.columns;
        let at = sample.max(min).min(max) - min;
        (at.z * (max.x - min.x + 1) + at.x) as usize
    }

    /// The heights and the cosines of the slopes, from the column of `sample` on along x.
    #[inline(always)]
    pub fn row(&self, sample: IVec3) -> (&[f32], &[f32]) {
        let first = self.index(sample);
        (&self.heights[first..], &self.levels[first..])
    }

    /// The height of the ground over or under `point`.
    pub fn height(&self, point: Vec3) -> f32 {
        let (cell, at) = split(point * self.per_metre);
        let height = |cell| self.heights[self.index(cell)];
        let along = |cell| height(cell).lerp(height(cell + IVec3::X), at.x);
        along(cell).lerp(along(cell + IVec3::Z), at.z)
    }

    /// Roughly how far `point` is from the ground, and negative beneath it. It is read from the nearest column.
    #[inline(always)]
    pub fn distance(&self, point: Vec3) -> f32 {
        let sample = (point * self.per_metre + (MARGIN as f32 + 0.5)).as_ivec3() - MARGIN;
        let column = self.index(sample);
        (point.y - self.heights[column]) * self.levels[column]
    }
}
