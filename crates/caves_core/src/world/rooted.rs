//! What veins and props have in common: they stand on the wall, show with their air, and lose their
//! footing when it is dug away.

use glam::{IVec3, Vec3};

use super::{CaveWorld, View};
use crate::{
    ChunkCoord, GridBox, Prop, Sector, SectorCoord, Vein,
    field::{Voxels, row_of},
};

/// How far the wall may retreat from something before it comes loose, in voxels.
const ROOT_DEPTH: f32 = 0.25;

pub(super) trait Rooted: Sized + 'static {
    /// In the order of their chunks.
    fn all(sector: &Sector) -> &[Self];

    /// Its position in the cave's frame, and its sample of air in the level's.
    fn place(&self) -> (Vec3, IVec3);
}

impl Rooted for Vein {
    fn all(sector: &Sector) -> &[Self] {
        &sector.veins
    }

    fn place(&self) -> (Vec3, IVec3) {
        (self.position, self.air.as_ivec3())
    }
}

impl Rooted for Prop {
    fn all(sector: &Sector) -> &[Self] {
        &sector.props
    }

    fn place(&self) -> (Vec3, IVec3) {
        (self.position, self.air.as_ivec3())
    }
}

impl CaveWorld {
    /// Those in the drawn air of `chunk`, each with its index in its sector.
    pub(super) fn in_drawn_air<T: Rooted>(&self, chunk: ChunkCoord) -> impl Iterator<Item = (u32, &T)> {
        let drawn = self.air_of(chunk, View::Drawn);
        let all = self.locate(chunk).into_iter().flat_map(|(sector, index)| in_chunk::<T>(sector, index));
        all.filter(move |(_, item)| {
            let air = item.place().1;
            drawn.row(row_of(air), 1 << (air.x & 31)) != 0
        })
    }

    /// The indices of those of a sector, near `samples`, whose wall is gone.
    pub(super) fn uprooted<T: Rooted>(&self, coord: SectorCoord, samples: GridBox) -> Vec<u32> {
        let sector = &self.sectors[&coord];
        let chunks = samples.grown(1).chunks().filter_map(|chunk| sector.chunk_index(chunk));
        let near = chunks.flat_map(|index| in_chunk::<T>(sector, index));
        let loose = near.filter(|(_, item)| self.depth(item.place().0) < -ROOT_DEPTH * self.grid.voxel_size);
        loose.map(|(index, _)| index).collect()
    }
}

fn in_chunk<T: Rooted>(sector: &Sector, index: usize) -> impl Iterator<Item = (u32, &T)> {
    let (all, chunk, chunk_of) =
        (T::all(sector), sector.field.coord(index), |item: &T| ChunkCoord::of(item.place().1));
    let first = all.partition_point(|item| chunk_of(item) < chunk);
    (first as u32..).zip(&all[first..]).take_while(move |(_, item)| chunk_of(item) == chunk)
}
