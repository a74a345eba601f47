//! Carves many small hollows at once. Each chunk's are drawn as distances, and then turned to samples together.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{IVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::{hall::Dome, relief::Relief, sweep::Sweep, tunnel_radius};
use crate::{
    draft::Draft,
    field::{BAND, Chunk, ROWS, STEPS_PER_VOXEL, bit_span, encode_row, row_of, set_bits},
    network::{Network, relief_depth},
    simd,
    space::{ChunkCoord, GridBox},
};

/// Sixteen samples in a row along x. Positions are in metres.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32,
    pub z: f32,
    /// From 0 to 1.
    pub relief: f32x16<S>,
    pub lean: Vec2,
}

/// Air that can be drawn on a canvas.
pub(super) trait Hollow: Copy {
    /// The corners of a box round it.
    fn bounds(&self) -> (Vec3, Vec3);

    /// Roughly the distance to its wall in metres, and negative inside.
    fn distance<S: Simd>(&self, at: Lanes<S>) -> f32x16<S>;
}

/// All that a network carves.
pub(super) struct Hollows {
    sweeps: Vec<Sweep>,
    domes: Vec<Dome>,
    voxel_size: f32,
    tunnel_radius: f32,
}

impl Hollows {
    pub fn of(draft: &Draft, network: &Network, roughness: f32) -> Self {
        let (voxel_size, gauge) = (draft.voxel_size, &draft.gauge);
        let roughness = relief_depth(roughness, voxel_size);
        let mut sweeps = Vec::new();
        for (&edge, &form) in network.edges.iter().zip(&network.forms) {
            let sizes = edge.map(|end| network.sizes[end as usize]);
            let passage = Sweep::passage(network.ends(edge), sizes, form, gauge, roughness);
            sweeps.extend(passage.flat_map(|sweep| sweep.pieces(voxel_size)));
        }
        let mut rng = draft.seed().derive("halls", []).rng();
        let domes = network.halls.iter().flat_map(|hall| {
            Dome::of_hall(hall, gauge.floor_under(network.points[hall.point as usize]), roughness, &mut rng)
        });
        Self { sweeps, domes: domes.collect(), voxel_size, tunnel_radius: tunnel_radius(draft) }
    }

    /// Makes room for the player between two points.
    pub fn widen(&mut self, ends: [Vec3; 2]) {
        self.sweeps.extend(Sweep::bore(ends, self.tunnel_radius).pieces(self.voxel_size));
    }

    pub fn carve(&self, draft: &mut Draft) {
        let relief = Relief::new(draft.seed().derive("relief", []));
        let (sweeps, domes) = (by_chunk(draft, &self.sweeps), by_chunk(draft, &self.domes));
        let chunks = draft.field.chunks.par_iter_mut().zip(sweeps).zip(domes);
        let blank = || Canvas::new(&relief, self.voxel_size);
        chunks.for_each_init(blank, |canvas, ((chunk, sweeps), domes)| {
            dispatch!(simd::level(), simd => {
                for (sweep, part) in sweeps {
                    canvas.draw(simd, *sweep, part);
                }
                for (dome, part) in domes {
                    canvas.draw(simd, *dome, part);
                }
                canvas.carve(simd, chunk);
            });
        });
    }
}

/// For each chunk, the hollows that reach it, and the samples that they reach there.
fn by_chunk<'a, H: Hollow>(draft: &Draft, hollows: &'a [H]) -> Vec<Vec<(&'a H, GridBox)>> {
    let (field, mut lists) = (&draft.field, vec![Vec::new(); draft.field.chunks.len()]);
    for hollow in hollows {
        let samples = field.reach(hollow.bounds());
        for coord @ ChunkCoord(place) in samples.chunks() {
            let index = field.chunk_box().index(place).expect("the samples lie in the field");
            lists[index].push((hollow, samples.overlap(coord.samples())));
        }
    }
    lists
}

/// The distances of one chunk.
struct Canvas<'a> {
    rows: Vec<[f32; 32]>,
    /// For each z, a bit for each y whose row has been drawn on.
    drawn: [u32; 32],
    relief: &'a Relief,
    voxel_size: f32,
}

/// A distance that is sure to be rock, in metres.
const FAR: f32 = 1e6;

impl<'a> Canvas<'a> {
    fn new(relief: &'a Relief, voxel_size: f32) -> Self {
        Self { rows: vec![[FAR; 32]; ROWS], drawn: [0; 32], relief, voxel_size }
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, hollow: impl Hollow, part: GridBox) {
        let (voxel, corner) = (self.voxel_size, part.min.x & !31);
        for first in (part.min.x & 31..=part.max.x & 31).step_by(16).map(|first| first.min(16) as usize) {
            let x = f32x16::from_fn(simd, |n| (corner + (first + n) as i32) as f32 * voxel);
            for z in part.min.z..part.max.z + 1 {
                for y in part.min.y..part.max.y + 1 {
                    let (row, lean) = (row_of(IVec3::new(0, y, z)), self.relief.leans[(y & 31) as usize]);
                    let relief = f32x16::from_slice(simd, &self.relief.rows[row][first..first + 16]);
                    let new =
                        hollow.distance(Lanes { x, y: y as f32 * voxel, z: z as f32 * voxel, relief, lean });
                    let old = &mut self.rows[row][first..first + 16];
                    new.min(f32x16::from_slice(simd, old)).store_slice(old);
                }
                self.drawn[(z & 31) as usize] |= bit_span((part.min.y & 31) as u32, (part.max.y & 31) as u32);
            }
        }
    }

    /// Adds its air to `chunk`, and is blank again.
    #[inline(always)]
    fn carve<S: Simd>(&mut self, simd: S, chunk: &mut Chunk) {
        let (scale, band) = (STEPS_PER_VOXEL / self.voxel_size, BAND * self.voxel_size);
        let drawn = std::mem::take(&mut self.drawn);
        let mut changes = Vec::new();
        for (z, heights) in (0..).zip(drawn) {
            for row in set_bits(heights).map(|y| row_of(IVec3::new(0, y as i32, z))) {
                let distances = std::mem::replace(&mut self.rows[row], [FAR; 32]);
                let (low, high) =
                    (f32x16::from_slice(simd, &distances[..16]), f32x16::from_slice(simd, &distances[16..]));
                if low.min(high).simd_lt(band).any_true() {
                    changes.push((row, encode_row(low * scale, high * scale)));
                }
            }
        }
        // A chunk that stays rock needs no memory.
        if !changes.is_empty() {
            let dense = chunk.dense_mut();
            for (row, samples) in changes {
                dense.set_row(row, dense.row(simd, row).min(samples));
            }
        }
    }
}

/// The distance to where two hollows overlap, with the edge between them rounded over `radius`.
#[inline(always)]
pub(super) fn overlap<S: Simd>(a: f32x16<S>, b: f32x16<S>, radius: f32) -> f32x16<S> {
    let near = (-(a - b).abs() + radius).max(0.0);
    a.max(b) + near * near * (0.25 / radius)
}
