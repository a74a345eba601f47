//! The distance to a layout's walls from each column of samples, with their corners rounded.

use glam::{IVec2, IVec3, Vec2, Vec3Swizzles};

use crate::space::{CHUNK_SIZE, Grid};

/// How far walls are looked for, in cells.
const REACH: i32 = 2;

/// In metres, and negative over floor.
pub(super) struct Outline {
    width: usize,
    distances: Vec<f32>,
}

impl Outline {
    /// `corner` is where the map's first cell starts.
    pub fn new(map: &caves_layouts::Grid, corner: Vec2, cell_size: f32, grid: Grid) -> Self {
        let size = (grid.sector_chunks * CHUNK_SIZE).xz();
        let (width, far) = (size.x as usize, REACH as f32 * cell_size);
        let mut distances = vec![far; width * size.y as usize];
        let first_sample = |cell: IVec2| {
            let at = (corner + cell.as_vec2() * cell_size) / grid.voxel_size;
            IVec2::new(libm::ceilf(at.x) as i32, libm::ceilf(at.y) as i32).clamp(IVec2::ZERO, size)
        };
        let square = |min, side| caves_layouts::CellRect::new(min, side).cells();
        let mut others = Vec::new();
        for cell in square(IVec2::splat(-REACH), map.size().as_ivec2() + 2 * REACH) {
            let is_floor = map.is_floor(cell);
            let around = square(cell - REACH, IVec2::splat(2 * REACH + 1));
            others.clear();
            others.extend(
                around
                    .filter(|&other| map.is_floor(other) != is_floor)
                    .map(|other| corner + (other.as_vec2() + 0.5) * cell_size),
            );
            for sample in square(first_sample(cell), first_sample(cell + 1) - first_sample(cell)) {
                let at = sample.as_vec2() * grid.voxel_size;
                let gap =
                    |other: &Vec2| ((at - other).abs() - cell_size / 2.0).max(Vec2::ZERO).length_squared();
                let distance = others.iter().map(gap).fold(far * far, f32::min).sqrt();
                distances[sample.y as usize * width + sample.x as usize] =
                    if is_floor { -distance } else { distance };
            }
        }
        // Under half a cell, so that a straight wall stays where it is even in a corridor.
        let radius = ((cell_size / grid.voxel_size / 2.0 - 0.5) as usize).clamp(1, 8);
        let distances = blurred_across(&blurred_across(&distances, width, radius), size.y as usize, radius);
        Self { width, distances }
    }

    /// The distances of a chunk's row of samples.
    #[inline(always)]
    pub fn row(&self, first: IVec3) -> &[f32] {
        &self.distances[first.z as usize * self.width + first.x as usize..][..32]
    }
}

/// Averages along each row, and turns the rows into columns.
fn blurred_across(values: &[f32], width: usize, radius: usize) -> Vec<f32> {
    let along = |x: usize| {
        values.chunks_exact(width).map(move |row| {
            let window = &row[x.saturating_sub(radius)..(x + radius + 1).min(width)];
            window.iter().sum::<f32>() / window.len() as f32
        })
    };
    (0..width).flat_map(along).collect()
}
