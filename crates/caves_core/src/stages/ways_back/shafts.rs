//! Where the middle of the player's foot can be: a bit for each height of each column of cells, read as
//! upright runs. Lengths are in voxels.

use fearless_simd::dispatch;
use glam::{IVec2, IVec3};
use rayon::prelude::*;

use crate::{
    field::{Chunk, Field, STEPS_PER_VOXEL, Voxels, row_of, set_bits},
    navigate::Player,
    simd,
    space::ChunkCoord,
};

/// How thick a remembered wall can be.
const LONGEST_NECK: usize = 3;
/// Fewer are not worth handing to another thread.
pub(super) const STRIPS_A_TASK: usize = 32;

/// A run of one column, through which the body can fall.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shaft {
    /// Where the foot comes to rest.
    pub level: f32,
    /// The highest that it can be before the head meets rock.
    pub top: f32,
    /// The grade of the rock that it rests on, roughly.
    pub grade: f32,
}

/// 32 columns side by side along x.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub word: i32,
    pub z: i32,
}

impl Strip {
    fn moved(self, east: i32, south: i32) -> Self {
        Self { word: self.word + east, z: self.z + south }
    }
}

pub(super) struct Shafts {
    size: IVec3,
    /// How far from the rock a set bit is. Samples can be trusted no further than a voxel.
    pub skin: f32,
    /// The rest of the body's radius, which is had from the columns round about.
    pub spread: i32,
    /// The run that the body needs.
    length: f32,
    /// For each strip, a word for each height from the bottom up: the cells whose samples say that they are clear.
    sampled: Vec<u32>,
    /// Likewise, those with air at all four corners.
    open: Vec<u32>,
    /// Likewise, those that are taken to be clear.
    clear: Vec<u32>,
}

impl Shafts {
    pub fn new(field: &Field, player: &Player) -> Self {
        let (size, skin) = (field.sample_box().size(), 0.85 * player.radius.clamp(0.25, 1.0));
        let spread = (player.radius - skin + 0.4).max(0.0) as i32;
        // The body is round at both ends, and the columns round about are not.
        let length = (player.height - 2.0 * skin - 1.6 * spread as f32).max(0.0);
        let clear = vec![0; (size.element_product() / 32) as usize];
        Self { size, skin, spread, length, sampled: clear.clone(), open: clear.clone(), clear }
    }

    fn start_of(&self, Strip { word, z }: Strip) -> Option<usize> {
        let words = self.size.x / 32;
        ((0..words).contains(&word) && (0..self.size.z).contains(&z))
            .then(|| ((z * words + word) * self.size.y) as usize)
    }

    /// The strip that has `number` before it.
    pub fn strip(&self, number: usize) -> Strip {
        let (number, words) = (number as i32, self.size.x / 32);
        Strip { word: number % words, z: number / words }
    }

    /// Reads each strip again between the heights that `stale` gives for its number, if it gives any.
    pub fn refresh(&mut self, field: &Field, stale: impl Fn(usize) -> Option<(i32, i32)> + Sync) {
        let (mut sampled, mut open) = (std::mem::take(&mut self.sampled), std::mem::take(&mut self.open));
        let height = self.size.y as usize;
        let strips = sampled.par_chunks_mut(height).zip(open.par_chunks_mut(height)).enumerate();
        strips.with_min_len(STRIPS_A_TASK).for_each(|(number, (sampled, open))| {
            if let Some(heights) = stale(number) {
                dispatch!(simd::level(), _ => self.read(field, self.strip(number), heights, sampled, open));
            }
        });
        (self.sampled, self.open) = (sampled, open);
        let mut clear = std::mem::take(&mut self.clear);
        let strips = clear.par_chunks_mut(height).enumerate().with_min_len(STRIPS_A_TASK);
        strips
            .filter(|&(number, _)| stale(number).is_some())
            .for_each(|(number, clear)| self.correct(self.strip(number), clear));
        self.clear = clear;
    }

    #[inline(always)]
    fn read(
        &self,
        field: &Field,
        strip: Strip,
        (lowest, highest): (i32, i32),
        sampled: &mut [u32],
        open: &mut [u32],
    ) {
        let most = (4.0 * (127.5 - self.skin * STEPS_PER_VOXEL)) as u16;
        let (lowest, highest) = (lowest.max(-self.size.y), highest.min(-1));
        for layer in lowest >> 5..=highest >> 5 {
            let dense = |east, south| {
                let coord = ChunkCoord::new(strip.word + east, layer, (strip.z + south) >> 5);
                field.chunk(coord).unwrap_or(&Chunk::Rock).dense()
            };
            let (near, far, near_next, far_next) = (dense(0, 0), dense(0, 1), dense(1, 0), dense(1, 1));
            for y in lowest.max(layer << 5)..highest.min(layer << 5 | 31) + 1 {
                let (a, b) = (row_of(IVec3::new(0, y, strip.z)), row_of(IVec3::new(0, y, strip.z + 1)));
                let (mut bits, air) = (0, near.air()[a] & far.air()[b]);
                if air != 0 {
                    let mut sums =
                        [u16::from(near_next.samples()[a][0]) + u16::from(far_next.samples()[b][0]); 33];
                    for (sum, (&near, &far)) in
                        sums.iter_mut().zip(near.samples()[a].iter().zip(&far.samples()[b]))
                    {
                        *sum = u16::from(near) + u16::from(far);
                    }
                    let is_clear: [u8; 32] =
                        std::array::from_fn(|x| u8::from(sums[x].wrapping_add(sums[x + 1]) <= most));
                    for (n, eight) in is_clear.as_chunks().0.iter().enumerate() {
                        // The product gathers the low bit of each byte in the highest.
                        bits |= ((u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                            as u32)
                            << (8 * n);
                    }
                }
                let at = (y + self.size.y) as usize;
                sampled[at] = bits;
                open[at] = air & (air >> 1 | (near_next.air()[a] & far_next.air()[b]) << 31);
            }
        }
    }

    /// Where two hollows barely overlap, samples remember a wall that is gone, and would hide a hole that the
    /// player can fall through. So a cell is clear too if air is all round it, or if it is in a thin neck.
    fn correct(&self, strip: Strip, clear: &mut [u32]) {
        let Some(start) = self.start_of(strip) else { return };
        let height = self.size.y as usize;
        let beside =
            [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(east, south)| self.start_of(strip.moved(east, south)));
        let [west, east, north, south] = beside.map(|start| Some(&self.open[start?..][..height]));
        let (sampled, open) = (&self.sampled[start..][..height], &self.open[start..][..height]);
        clear.copy_from_slice(sampled);
        for y in (1..height - 1).filter(|&y| open[y] & !sampled[y] != 0) {
            let at = |side: Option<&[u32]>| side.map_or(0, |open| open[y]);
            let along = (open[y] << 1 | at(west) >> 31) & (open[y] >> 1 | at(east) << 31);
            clear[y] |= along & at(north) & at(south) & open[y - 1] & open[y + 1];
            let mut neck = sampled[y - 1];
            for top in y..(y + LONGEST_NECK).min(height - 1) {
                neck &= open[top];
                clear[y..=top].iter_mut().for_each(|clear| *clear |= neck & sampled[top + 1]);
            }
        }
    }

    /// The columns of `strip` that have room for the body's whole width, so many `layers` up.
    fn fitting(&self, strip: Strip, layers: usize) -> u32 {
        let at = |east, south| {
            let start = self.start_of(strip.moved(east, south));
            start.map_or(0, |start| u128::from(self.clear[start + layers]))
        };
        (-self.spread..=self.spread).fold(u32::MAX, |bits, south| {
            let row = at(-1, south) | at(0, south) << 32 | at(1, south) << 64;
            let half = (self.spread * self.spread - south * south).isqrt();
            (-half..=half).fold(bits, |bits, east| bits & (row >> (32 + east)) as u32)
        })
    }

    /// Adds the shafts of the `wanted` columns of `strip` to `found`, each with its x. A column's are in
    /// order of height.
    pub fn find(&self, field: &impl Voxels, strip: Strip, wanted: u32, found: &mut Vec<(i32, Shaft)>) {
        let Some(start) = self.start_of(strip) else { return };
        let (mut bottoms, mut below) = ([0; 32], 0);
        let layers = self.clear[start..][..self.size.y as usize].iter().chain([&0]);
        for (layer, &clear) in layers.enumerate() {
            if clear == below && self.spread == 0 || clear | below == 0 {
                continue;
            }
            let bits =
                wanted & if self.spread == 0 || clear == 0 { clear } else { self.fitting(strip, layer) };
            let y = layer as i32 - self.size.y;
            set_bits(bits & !below).for_each(|x| bottoms[x as usize] = y);
            for x in set_bits(below & !bits).filter(|&x| (y - bottoms[x as usize] + 1) as f32 > self.length) {
                let column = IVec2::new(strip.word * 32 + x as i32, strip.z);
                let (level, grade) = self.crossing(field, column, bottoms[x as usize], -1);
                // Only a low roof need be found exactly.
                let is_low = y as f32 - level < self.length + 3.0;
                let top = if is_low { self.crossing(field, column, y - 1, 1).0 } else { y as f32 - 0.5 }
                    - self.length;
                found.extend((top >= level).then_some((column.x, Shaft { level, top, grade })));
            }
            below = bits;
        }
    }

    /// The height at which the room at `y` ends, within one `step` up or down, and the grade of the rock there.
    fn crossing(&self, field: &impl Voxels, column: IVec2, y: i32, step: i32) -> (f32, f32) {
        let read = |at: IVec2| field.corners(IVec3::new(at.x, y + step.min(0), at.y)).map(i32::from);
        let layers = |[a, b, c, d, e, f, g, h]: [i32; 8]| IVec2::new(a + b + e + f, c + d + g + h);
        let corners @ [a, b, c, d, e, f, g, h] = read(column);
        let mut sums = layers(corners);
        let aside = IVec2::new(b + d + f + h - a - c - e - g, e + f + g + h - a - b - c - d);
        let mut grade = aside.as_vec2().length() / (sums.x - sums.y).max(1) as f32;
        if self.spread > 0 {
            let round =
                [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| column + side * self.spread);
            (sums, grade) = (round.into_iter().map(|at| layers(read(at))).fold(sums, IVec2::max), 0.0);
        }
        let (inside, outside) = if step < 0 { (sums.y, sums.x) } else { (sums.x, sums.y) };
        let edge = 4.0 * (127.5 - self.skin * STEPS_PER_VOXEL);
        let share = ((edge - inside as f32) / (outside - inside).max(1) as f32).clamp(0.0, 1.0);
        (y as f32 + step as f32 * share, grade)
    }
}
