//! A quick test of whether a point is near any of many places. It may say yes wrongly, and never no.

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::space::{ChunkCoord, Grid, GridBox};

/// Places are gathered in blocks, and blocks are listed by column. These are their widths, as powers of two samples.
const BLOCK: i32 = 2;
const COLUMN: i32 = 3;

pub(super) struct Footprint {
    grid: Grid,
    /// The boxes of cells that reach into each column.
    columns: FxHashMap<IVec2, Vec<GridBox>>,
    chunks: FxHashSet<ChunkCoord>,
}

impl Footprint {
    /// It reaches `margin` cells round each of `places`, and `rise` more above them.
    pub fn new(grid: Grid, places: impl Iterator<Item = Vec3>, margin: i32, rise: i32) -> Self {
        let mut blocks = FxHashMap::<IVec3, GridBox>::default();
        for cell in places.map(|place| grid.cell(place)) {
            let own = GridBox { min: cell, max: cell };
            blocks.entry(cell >> BLOCK).and_modify(|known| *known = known.union(own)).or_insert(own);
        }
        let mut footprint = Self { grid, columns: Default::default(), chunks: Default::default() };
        for block in blocks.into_values() {
            let cells = GridBox { max: block.max + IVec3::Y * rise, ..block }.grown(margin);
            // A point on the wall belongs to the sample of air beside it.
            footprint.chunks.extend(cells.grown(1).chunks());
            let columns =
                GridBox { min: (cells.min >> COLUMN).with_y(0), max: (cells.max >> COLUMN).with_y(0) };
            columns.iter().for_each(|column| footprint.columns.entry(column.xz()).or_default().push(cells));
        }
        footprint
    }

    pub fn has_chunk(&self, chunk: ChunkCoord) -> bool {
        self.chunks.contains(&chunk)
    }

    pub fn has_point(&self, point: Vec3) -> bool {
        let cell = self.grid.cell(point);
        self.columns
            .get(&(cell.xz() >> COLUMN))
            .is_some_and(|boxes| boxes.iter().any(|cells| cells.contains(cell)))
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;

    #[test]
    fn it_has_every_point_near_a_place_and_none_far_from_all() {
        let (grid, mut rng) = (Grid { voxel_size: 0.5, sector_chunks: IVec3::ONE }, Seed(1).rng());
        let mut point = || Vec3::from([(); 3].map(|()| rng.between(-20.0, 20.0)));
        let places = [(); 200].map(|()| point());
        let footprint = Footprint::new(grid, places.into_iter(), 3, 5);
        let mut near = 0;
        for point in [(); 5000].map(|()| point()) {
            let is_within = |margin| {
                let reach = GridBox { min: IVec3::ZERO, max: IVec3::Y * 5 }.grown(margin);
                places.iter().any(|&place| reach.contains(grid.cell(point) - grid.cell(place)))
            };
            let has = footprint.has_point(point) && footprint.has_chunk(ChunkCoord::of(grid.cell(point)));
            assert!(if has { is_within(6) } else { !is_within(3) }, "{point}");
            near += usize::from(has);
        }
        assert!((500..2500).contains(&near), "{near}");
    }
}
