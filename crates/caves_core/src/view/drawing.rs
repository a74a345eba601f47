//! The meshes and fixtures of a chunk.

use glam::Vec3;

use super::Reveal;
use crate::{
    field::{Chunk, row_of},
    mesh::{Neighborhood, Target, mesh_cells},
    regions::{Access, OpenAir},
    sector::{Fixture, Kind},
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// The furthest that [`Scene::nearest`] looks, in voxels.
const MAX_SEARCH: f32 = 128.0;

/// Which air a mesh goes round. The rest counts as rock, so a mesh never has a hole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// What the player sees: open regions, less the chunks that [wait](crate::CaveWorld::waiting_chunks).
    #[default]
    Drawn,
    /// Open regions, whether or not they wait.
    Open,
    /// Sealed caves too.
    Everything,
}

/// A cave as far as it has been revealed.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub store: &'a Store,
    pub reveal: &'a Reveal,
}

impl<'a> Scene<'a> {
    /// Replaces `mesh` with the wall in those `cells` that lie in `chunk`.
    pub fn mesh_into(self, chunk: ChunkCoord, cells: GridBox, view: View, mesh: &mut impl Target) {
        mesh.empty();
        if self.store.locate(chunk).is_none() {
            return;
        }
        let cells = cells.overlap(chunk.samples()).overlap(self.store.generator.cells());
        if cells.count() > 0 {
            let cells = cells.moved(-chunk.samples().min);
            let around = Neighborhood::new(self.store, chunk, cells, |chunk| self.air_of(chunk, view));
            mesh_cells(&around, cells, self.store.grid.voxel_size, mesh);
        }
    }

    /// Whether `chunk` is sure to be drawn the same in `other`, which is a clone of it, or the other way round.
    pub fn draws_like(self, other: Self, chunk: ChunkCoord) -> bool {
        let around = chunk.samples().grown(1);
        let hidden = |scene: Self, chunk| scene.reveal.hidden(chunk).map(std::ptr::from_ref);
        self.store.shares(other.store, around)
            && around.chunks().all(|chunk| hidden(self, chunk) == hidden(other, chunk))
    }

    /// The fixtures of one kind that stand in the drawn air of `chunk`.
    pub fn fixtures<K: Kind>(self, chunk: ChunkCoord) -> impl Iterator<Item = (K::Id, &'a Fixture<K>)> {
        let drawn = self.air_of(chunk, View::Drawn);
        self.store.fixtures_in::<K>(chunk).filter(move |(_, fixture)| {
            let air = fixture.air.as_ivec3();
            drawn.row(row_of(air), 1 << (air.x & 31)) != 0
        })
    }

    /// The one of those [`fixtures`](Self::fixtures) nearest to `position`, within `radius` metres.
    pub fn nearest<K: Kind>(self, position: Vec3, radius: f32) -> Option<K::Id> {
        let grid = self.store.grid;
        let reach = Some(radius.clamp(0.0, MAX_SEARCH * grid.voxel_size)).filter(|reach| !reach.is_nan())?;
        let chunks = grid.samples_around(position - reach, position + reach).chunks();
        let gaps = chunks
            .flat_map(|chunk| self.fixtures::<K>(chunk))
            .map(|(id, fixture)| (id, fixture.position.distance(position)));
        gaps.filter(|&(_, gap)| gap <= reach).min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(id, _)| id)
    }

    pub fn air_of(self, chunk: ChunkCoord, view: View) -> OpenAir<'a> {
        let Some((sector, index)) = self.store.locate(chunk) else { return OpenAir::all(&Chunk::Rock) };
        let open = || OpenAir::new(&sector.regions, &sector.field.chunks[index], index, Access::Entered);
        match view {
            View::Drawn => open().without(self.reveal.hidden(chunk)),
            View::Open => open(),
            View::Everything => OpenAir::all(&sector.field.chunks[index]),
        }
    }
}
