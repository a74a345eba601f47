//! The surface of the terrain over one sector.

use glam::{FloatExt, IVec3, Vec3};

use crate::{Grid, GridBox, SectorCoord, coords::split};

/// Samples beyond each side of the sector, for the caverns' interpolation to read.
const MARGIN: i32 = 16;

/// In metres, in the level's frame. Past its margin, its edge repeats.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    columns: GridBox,
    per_metre: f32,
    /// The height of each column, and the cosine of its slope.
    values: Vec<(f32, f32)>,
}

impl Ground {
    /// The samples, all at y = 0, whose heights it is made from.
    pub fn columns(grid: Grid) -> GridBox {
        let GridBox { min, max } = grid.samples_of(SectorCoord::default()).grown(MARGIN);
        GridBox { min: min.with_y(0), max: max.with_y(0) }
    }

    pub fn new(grid: Grid, heights: &[f32]) -> Self {
        let (columns, per_metre) = (Self::columns(grid), 1.0 / grid.voxel_size);
        let (width, last) = (columns.size().x as usize, heights.len() - 1);
        // Rows wrap at their ends, which lie too far out for a slope to matter.
        let values = heights.iter().enumerate().map(|(n, &height)| {
            let rise =
                |step: usize| (heights[(n + step).min(last)] - heights[n.saturating_sub(step)]) * per_metre;
            let (x, z) = (rise(1) / 2.0, rise(width) / 2.0);
            (height, 1.0 / (1.0 + x * x + z * z).sqrt())
        });
        Self { columns, per_metre, values: values.collect() }
    }

    #[inline(always)]
    fn column(&self, sample: IVec3) -> (f32, f32) {
        let GridBox { min, max } = self.columns;
        let at = sample.max(min).min(max) - min;
        self.values[(at.z * (max.x - min.x + 1) + at.x) as usize]
    }

    /// The height of the ground over or under `point`.
    pub fn height(&self, point: Vec3) -> f32 {
        let (cell, at) = split(point * self.per_metre);
        let along = |cell| self.column(cell).0.lerp(self.column(cell + IVec3::X).0, at.x);
        along(cell).lerp(along(cell + IVec3::Z), at.z)
    }

    /// Roughly how far `point` is from the ground, and negative beneath it. It is read from the nearest column.
    #[inline(always)]
    pub fn distance(&self, point: Vec3) -> f32 {
        let sample = (point * self.per_metre + (MARGIN as f32 + 0.5)).as_ivec3() - MARGIN;
        let (height, level) = self.column(sample);
        (point.y - height) * level
    }
}
