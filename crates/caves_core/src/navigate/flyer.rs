//! The air as a graph. Each block of 4³ samples is one word, with a bit where the flyer fits, and each
//! connected piece of a word is a node. So the search takes long strides and misses no gap.
//! Lengths are in voxels.

use std::ops::Range;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    Nearby,
    capsule::{BLEND_ERROR, KNOWN_REACH, THINNEST, ball_fits, no_wall_within},
    search::{Entry, Graph},
};
use crate::{
    field::{Chunk, SOLID, STEPS_PER_VOXEL, Voxels, row_of},
    space::{ChunkCoord, FACE_STEPS, GridBox, split},
};

/// The bits on each face of a block, in the order of `FACE_STEPS`.
const FACES: [u64; 6] = [
    0x1111_1111_1111_1111,
    0x8888_8888_8888_8888,
    0x000f_000f_000f_000f,
    0xf000_f000_f000_f000,
    0x0000_0000_0000_ffff,
    0xffff_0000_0000_0000,
];

/// `bits` and the samples beside them in their block.
#[inline]
fn spread(bits: u64) -> u64 {
    (0..3).fold(bits, |all, axis| {
        let shift = 1 << (2 * axis);
        all | (bits & !FACES[2 * axis]) >> shift | (bits & !FACES[2 * axis + 1]) << shift
    })
}

/// The samples beside `bits` in the block beyond `face`.
#[inline]
fn across(bits: u64, face: usize) -> u64 {
    let (bits, shift) = (bits & FACES[face], 3 << (face & !1));
    if face.is_multiple_of(2) { bits << shift } else { bits >> shift }
}

fn lowest(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}

fn bit_of(sample: IVec3) -> u64 {
    1 << (sample & 3).dot(IVec3::new(1, 4, 16))
}

fn sample_of(block: IVec3, bit: u64) -> Vec3 {
    let n = bit.trailing_zeros() as i32;
    (block * 4 + IVec3::new(n & 3, n >> 2 & 3, n >> 4)).as_vec3()
}

#[derive(Clone, Copy)]
struct Piece {
    block: IVec3,
    bits: u64,
    /// One of its samples, near the middle of the block.
    position: Vec3,
}

pub(super) struct Flyer<'a> {
    rock: &'a Nearby<'a>,
    radius: f32,
    pieces: Vec<Piece>,
    blocks: FxHashMap<IVec3, Range<u32>>,
}

impl<'a> Flyer<'a> {
    pub fn new(rock: &'a Nearby<'a>, radius: f32) -> Self {
        let blocks = FxHashMap::with_capacity_and_hasher(1024, Default::default());
        Self { rock, radius: radius.max(THINNEST), pieces: Vec::new(), blocks }
    }

    /// The samples of a block where the flyer fits.
    fn room(&self, block: IVec3) -> u64 {
        let corner = block * 4;
        let rows = self.rock.chunk(ChunkCoord::of(corner)).unwrap_or(&Chunk::Rock).dense().samples();
        let mut samples = [[0; 4]; 16];
        for (n, four) in (0..).zip(&mut samples) {
            let row = &rows[row_of(corner + IVec3::new(0, n & 3, n >> 2))];
            four.copy_from_slice(&row[(corner.x & 28) as usize..][..4]);
        }
        let up_to = |most: u8| {
            let eights = samples.as_flattened().as_chunks::<8>().0.iter().rev();
            // The product gathers the lowest bit of each byte into the highest byte.
            let gather = |flags| u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            eights.fold(0, |bits, eight| bits << 8 | gather(eight.map(|sample| u8::from(sample <= most))))
        };
        let air = up_to(SOLID - 1);
        let sure = if self.radius <= KNOWN_REACH {
            up_to((127.5 - self.radius * STEPS_PER_VOXEL) as u8)
        } else {
            // No sample of a block is further than this from its middle.
            air * u64::from(ball_fits(self.rock, corner.as_vec3() + 1.5, self.radius + 2.6))
        };
        let (mut bits, mut doubtful) = (sure, air & !sure & !spread(!air));
        while doubtful != 0 {
            let bit = lowest(doubtful);
            bits |= bit * u64::from(ball_fits(self.rock, sample_of(block, bit), self.radius));
            doubtful ^= bit;
        }
        bits
    }

    /// The nodes of a block.
    fn block(&mut self, block: IVec3) -> Range<u32> {
        if let Some(nodes) = self.blocks.get(&block) {
            return nodes.clone();
        }
        let (first, mut left) = (self.pieces.len() as u32, self.room(block));
        while left != 0 {
            let (mut bits, mut before) = (if left == u64::MAX { left } else { lowest(left) }, 0);
            while bits != before {
                (bits, before) = (spread(bits) & left, bits);
            }
            let core = !FACES.into_iter().fold(0, |all, face| all | face);
            let inner = [core, spread(core)].into_iter().find(|inner| inner & bits != 0).unwrap_or(bits);
            self.pieces.push(Piece { block, bits, position: sample_of(block, inner & bits) });
            left &= !bits;
        }
        self.blocks.entry(block).or_insert(first..self.pieces.len() as u32).clone()
    }
}

/// Adds the samples of a piece from the one bit `from` to the nearest of `goals`, and gives that one.
fn cross(piece: Piece, from: u64, goals: u64, points: &mut Vec<Vec3>) -> u64 {
    let mut waves = vec![from];
    while let Some(&wave) = waves.last().filter(|&&wave| wave & goals == 0) {
        waves.push(spread(wave) & piece.bits);
    }
    let (first, arrival) = (points.len(), lowest(waves[waves.len() - 1] & goals));
    let mut bit = arrival;
    for wave in waves.into_iter().rev() {
        bit = if wave & bit == 0 { lowest(spread(bit) & wave) } else { bit };
        points.push(sample_of(piece.block, bit));
    }
    points[first..].reverse();
    arrival
}

impl Graph for Flyer<'_> {
    fn pulls(&self) -> usize {
        2
    }

    fn enter(&mut self, point: Vec3) -> Option<Entry> {
        let cell = GridBox::sized(split(point).0, IVec3::splat(2));
        let (node, at) = [0, self.radius as i32 + 2].into_iter().find_map(|reach| {
            let mut around: Vec<(f32, IVec3)> =
                cell.grown(reach).iter().map(|at| (at.as_vec3().distance_squared(point), at)).collect();
            around.sort_by(|a, b| a.0.total_cmp(&b.0));
            around.into_iter().find_map(|(_, at)| {
                let node =
                    self.block(at >> 2).find(|&node| self.pieces[node as usize].bits & bit_of(at) != 0)?;
                self.rock.sees(point, at.as_vec3()).then_some((node, at.as_vec3()))
            })
        })?;
        Some(Entry { node, at, exact: self.line(at, point, &mut Vec::new()).then_some(point) })
    }

    #[inline]
    fn position(&self, node: u32) -> Vec3 {
        self.pieces[node as usize].position
    }

    fn neighbors(&mut self, node: u32, found: &mut Vec<u32>) {
        let piece = self.pieces[node as usize];
        for (face, step) in FACE_STEPS.into_iter().enumerate() {
            let touched = across(piece.bits, face);
            if touched != 0 {
                let nodes = self.block(piece.block + step);
                found.extend(nodes.filter(|&next| self.pieces[next as usize].bits & touched != 0));
            }
        }
    }

    fn trace(&self, nodes: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3> {
        let (mut points, mut bit) = (Vec::new(), bit_of(from.as_ivec3()));
        for pair in nodes.windows(2) {
            let (piece, next) = (self.pieces[pair[0] as usize], self.pieces[pair[1] as usize]);
            let face = FACE_STEPS.iter().position(|&step| piece.block + step == next.block);
            let face = face.expect("neighbours share a face");
            bit = across(cross(piece, bit, across(next.bits, face ^ 1), &mut points), face);
        }
        cross(self.pieces[nodes[nodes.len() - 1] as usize], bit, bit_of(to.as_ivec3()), &mut points);
        points
    }

    fn line(&self, from: Vec3, to: Vec3, passed: &mut Vec<Vec3>) -> bool {
        let (heading, length) = (to - from).normalize_and_length();
        let mut along = 0.5;
        while along < length {
            let point = from + heading * along;
            let spare = -self.rock.depth(point) - self.radius;
            if spare < BLEND_ERROR && !no_wall_within(self.rock, point, self.radius) {
                return false;
            }
            along += spare.max(0.5);
        }
        let steps = (length / 1.5) as u32 + 1;
        passed.extend((1..steps).map(|step| from.lerp(to, step as f32 / steps as f32)).chain([to]));
        ball_fits(self.rock, to, self.radius)
    }

    fn eased(&self, mut point: Vec3) -> Vec3 {
        for _ in 0..2 {
            let cells = GridBox { min: split(point - self.radius).0, max: split(point + self.radius).0 };
            let Some(away) = self.rock.away_from_wall(point, self.radius, cells, None) else { break };
            // No further than the wall is from it, so that it cannot be pushed through another.
            let (heading, gap) = away.normalize_and_length();
            point += heading * (self.radius - gap).min(gap);
        }
        point
    }

    fn center(&self, position: Vec3) -> Vec3 {
        position
    }
}
