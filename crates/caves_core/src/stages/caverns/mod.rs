//! Hollows out the rock wherever the noise exceeds a threshold.

mod bias;
mod blended;
mod cavern_noise;
mod quantise;

use std::cell::RefCell;

use cavern_noise::CavernNoise;
use fearless_simd::{dispatch, prelude::*};
use glam::IVec3;
use rayon::prelude::*;

pub(super) use crate::geography::ease;
use crate::{
    draft::Draft,
    field::{Chunk, Field},
    noise::{Lattice, Spare},
    simd,
    space::{CHUNK_SIZE, ChunkCoord, GridBox},
};

/// Lattice points in a tile. More would spill from the processor's cache; fewer, spend more on margins.
const TILE_POINTS: i32 = 1 << 17;

thread_local! {
    static SPARE: RefCell<Spare> = RefCell::default();
}

/// A smooth function that is positive in air.
pub(super) trait Hollow: Sync {
    /// The samples between the points of its lattice.
    fn stride(&self) -> IVec3;

    /// A slope per sample, well below the usual, that keeps distances finite where it is flat.
    fn least_slope(&self) -> f32;

    /// The lattice from which `samples` can be interpolated.
    fn lattice(&self, samples: GridBox, spare: &mut Spare) -> Lattice;
}

pub(crate) fn caverns(draft: &mut Draft) {
    if draft.read(|recipe, _| recipe.geography.is_some()) {
        return blended::caverns(draft);
    }
    if !draft.biome(|biome| biome.caverns.enabled) {
        return;
    }
    let excess = dispatch!(simd::level(), simd => CavernNoise::new(simd, draft));
    draft.threshold = excess.threshold();
    hollow(&mut draft.field, &excess);
}

/// Adds the air of `excess` to `field`.
pub(super) fn hollow(field: &mut Field, excess: &dyn Hollow) {
    let chunks = field.chunk_box();
    let size = tile_size(chunks.size(), excess.stride());
    let tiles = GridBox::sized(IVec3::ZERO, (chunks.size() + size - 1) / size).iter();
    let tiles: Vec<GridBox> =
        tiles.map(|tile| GridBox::sized(chunks.min + tile * size, size).overlap(chunks)).collect();
    let filled: Vec<Vec<Chunk>> = (tiles.par_iter())
        .map(|&tile| {
            SPARE.with_borrow_mut(
                |spare| dispatch!(simd::level(), simd => fill_tile(simd, excess, tile, spare)),
            )
        })
        .collect();
    for (tile, filled) in tiles.iter().zip(filled) {
        for (coord, chunk) in tile.iter().zip(filled) {
            field.chunks[chunks.index(coord).expect("tiles lie in the sector")].merge_air(chunk);
        }
    }
}

/// The chunks to fill as one job. It changes the speed, and never the samples.
fn tile_size(sector: IVec3, stride: IVec3) -> IVec3 {
    let threads = rayon::current_num_threads() as i32;
    let jobs_wanted = if threads == 1 { 1 } else { 2 * threads };
    let mut size = sector.min(IVec3::new(quantise::WIDEST as i32, 2, 2));
    for axis in [1, 2, 0, 0] {
        let points = (size * CHUNK_SIZE / stride).element_product();
        if points > TILE_POINTS || sector.element_product() < size.element_product() * jobs_wanted {
            size[axis] = (size[axis] + 1) / 2;
        }
    }
    size
}

#[inline(always)]
fn fill_tile<S: Simd>(simd: S, excess: &dyn Hollow, tile: GridBox, spare: &mut Spare) -> Vec<Chunk> {
    let samples = ChunkCoord(tile.min).samples().union(ChunkCoord(tile.max).samples());
    let lattice = excess.lattice(samples.grown(1), spare);
    let mut chunks = vec![Chunk::Rock; tile.count()];
    let width = tile.size().x as usize;
    for y in tile.min.y..tile.max.y + 1 {
        let band = GridBox::sized(samples.min.with_y(y * CHUNK_SIZE), samples.size().with_y(CHUNK_SIZE));
        lattice.each_slice(
            simd,
            band,
            spare,
            #[inline(always)]
            |slice| {
                let first =
                    tile.index(IVec3::new(tile.min.x, y, slice.z >> 5)).expect("the band lies in the tile");
                quantise::write(simd, slice, excess.least_slope(), &mut chunks[first..][..width]);
            },
        );
    }
    chunks.iter_mut().for_each(Chunk::shrink);
    spare.give(lattice);
    chunks
}
