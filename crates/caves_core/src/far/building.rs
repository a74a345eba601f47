//! The mesh of one tile.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    FarMesh, FarTile,
    census::Census,
    layout::Drawn,
    request::Effort,
    rock::Rock,
    sketch::{Joined, Sketch, is_on_a_face},
    tracing::trace,
};
use crate::{
    field::{Chunk, Voxels},
    recipe::Extent,
    space::{CHUNK_SIZE, ChunkCoord, GridBox, MAX_REACH},
};

/// The error of the sketches that are kept, and so the least that any tile of known rock has.
const KEPT_ERROR: f32 = 0.2;

/// What is kept of a chunk in or beside a known sector, so that a tile of any size can be made without that.
pub(super) struct Kept {
    sketch: Sketch,
    pub has_air: bool,
}

pub(super) struct Builder<'a> {
    pub rock: Rock<'a>,
    pub census: &'a mut Census,
    pub kept: &'a mut FxHashMap<ChunkCoord, Kept>,
    pub drawn: &'a Drawn,
    /// In metres.
    pub cutaway: Option<f32>,
    pub effort: Effort,
}

impl Builder<'_> {
    /// `None` if it has no wall.
    pub fn build(&mut self, tile: FarTile, error: f32) -> Option<FarMesh> {
        let (chunks, grid) = (tile.chunks(), self.rock.live.grid);
        let (mut joined, mut sector, mut is_whole) = (Joined::default(), None, vec![false; chunks.count()]);
        for (index, chunk) in chunks.iter().map(ChunkCoord).enumerate().filter(|(_, it)| self.drawn.has(*it))
        {
            let offset = ((chunk.0 - chunks.min) * CHUNK_SIZE).as_vec3();
            sector = Some(grid.sector_of(chunk));
            match self.rim(chunk) {
                Some(rim) => {
                    for cells in rim.into_iter().filter(|cells| cells.count() > 0) {
                        joined.add(&self.trace(chunk, cells), offset);
                    }
                }
                None => {
                    is_whole[index] = true;
                    self.add_whole(&mut joined, chunk, offset);
                }
            }
        }
        // A vertex stays where it is if any chunk that shares it is drawn by something else.
        let is_pinned = |position: Vec3| {
            let (cell, is_own) =
                (position.as_ivec3(), |at| chunks.index(chunks.min + at).is_some_and(|n| is_whole[n]));
            let before = cell - IVec3::from(position.cmpeq(cell.as_vec3()));
            let (min, max) = (ChunkCoord::of(before).0, ChunkCoord::of(cell).0);
            if min == max { !is_own(min) } else { !GridBox { min, max }.iter().all(is_own) }
        };
        let mut sketch = joined.sketch;
        self.effort.spend(chunks.size().x as usize);
        sketch.simplify(error, is_pinned);
        let is_endless = self.rock.live.generator.recipe().extent == Extent::Endless;
        let mut mesh = FarMesh::new(sketch, grid, ChunkCoord(chunks.min), sector?);
        // Merging can lift a vertex a little.
        let top = (self.top() - chunks.min.y * CHUNK_SIZE) as f32 * grid.voxel_size;
        mesh.mesh.positions.iter_mut().for_each(|position| position[1] = position[1].min(top));
        (!mesh.mesh.is_empty()).then_some(FarMesh { is_stand_in: is_endless && chunks.count() == 1, ..mesh })
    }

    /// For a chunk of a bounded cave, the cells that the real one leaves out, between it and the hills round it.
    fn rim(&self, chunk: ChunkCoord) -> Option<[GridBox; 2]> {
        let (generator, all) = (&self.rock.live.generator, chunk.samples());
        let is_real = generator.recipe().extent == Extent::Bounded && generator.samples().contains(all.min);
        let last = generator.samples().max;
        let east = GridBox { min: all.min.with_x(last.x), ..all };
        is_real.then(|| {
            [east, GridBox { min: all.min.with_z(last.z), max: all.max.with_x(all.max.x.min(last.x - 1)) }]
        })
    }

    fn add_whole(&mut self, joined: &mut Joined, chunk: ChunkCoord, offset: Vec3) {
        if let Some(kept) = self.kept.get(&chunk) {
            return joined.add(&kept.sketch, offset);
        }
        let mut sketch = self.trace(chunk, chunk.samples());
        if !self.census.knows_any_round(self.rock.live.grid, chunk) {
            return joined.add(&sketch, offset);
        }
        sketch.simplify(KEPT_ERROR, is_on_a_face);
        joined.add(&sketch, offset);
        self.effort.spend(if sketch.triangles.is_empty() { 0 } else { Effort::CAVE_CHUNK });
        let has_air =
            !sketch.triangles.is_empty() || self.rock.chunk(chunk).is_some_and(|it| *it != Chunk::Rock);
        self.kept.insert(chunk, Kept { sketch, has_air });
    }

    /// The y of the highest samples that are drawn.
    fn top(&self) -> i32 {
        self.cutaway.map_or(0, |y| self.rock.live.grid.cell(Vec3::Y * y).y).clamp(-MAX_REACH, -1)
    }

    fn trace(&mut self, chunk: ChunkCoord, cells: GridBox) -> Sketch {
        let cells = GridBox { max: cells.max.with_y(cells.max.y.min(self.top() - 1)), ..cells };
        let sketch = trace(&mut self.rock, self.census, chunk, cells);
        self.effort.spend(usize::from(!sketch.triangles.is_empty()));
        sketch
    }
}
