//! What is remembered of a known sector once it has been dropped: where its air is, at every second sample.

use std::hash::{BuildHasher, Hash, Hasher};

use glam::IVec3;
use rustc_hash::FxBuildHasher;

use crate::{
    field::{Mask, ROWS},
    regions::Access,
    sector::Sector,
};

/// A bit for every second sample of a chunk: by z, then y, then x.
type Bits = [[u16; 16]; 16];

/// The outline of one chunk.
#[derive(Clone, PartialEq)]
pub(super) struct Outline {
    /// Changes whenever its mesh or its materials might.
    fingerprint: u64,
    air: Bits,
    /// The air that has only sky above it.
    sunlit: Bits,
}

/// What is at a sample.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Rock,
    Shade,
    Sunlight,
}

impl Outline {
    /// For each chunk of `sector`, in the order of its field.
    pub fn all_of(sector: &Sector, sealed: Sealed) -> Vec<Self> {
        let field = &sector.field;
        let mut all: Vec<Self> =
            (0..field.chunks.len()).map(|index| Self::unlit(sector, index, sealed)).collect();
        if sector.bounds.sky.is_some() {
            // Backwards, so that the chunk above is done first.
            for index in (0..all.len()).rev() {
                let above = field.neighbor(index, IVec3::Y).map(|above| all[above].sunlit);
                let Self { air, sunlit, .. } = &mut all[index];
                for z in 0..16 {
                    let mut open = above.map_or(u16::MAX, |above| above[z][0]);
                    for y in (0..16).rev() {
                        open &= air[z][y];
                        sunlit[z][y] = open;
                    }
                }
            }
        }
        all
    }

    fn unlit(sector: &Sector, index: usize, sealed: Sealed) -> Self {
        let (dense, hidden) = (sector.field.chunks[index].dense(), sealed.air(sector, index));
        let (mut hasher, paint) = (FxBuildHasher.build_hasher(), sector.traces.paint(index));
        (dense.bytes(), &hidden, (!paint.is_empty()).then(|| paint.rows().as_flattened())).hash(&mut hasher);
        let hidden = hidden.unwrap_or([0; ROWS]);
        let row = |row: usize| even_bits(dense.air()[row] & !hidden[row]);
        let air = std::array::from_fn(|z| std::array::from_fn(|y| row(64 * z + 2 * y)));
        Self { fingerprint: hasher.finish(), air, sunlit: Bits::default() }
    }

    /// `sample` may be given in any frame that is aligned to chunks.
    #[inline]
    pub fn at(&self, sample: IVec3) -> Space {
        let at = ((sample & 31) >> 1i32).as_usizevec3();
        match [&self.air, &self.sunlit].map(|bits| bits[at.z][at.y] >> at.x & 1) {
            [0, _] => Space::Rock,
            [_, 0] => Space::Shade,
            _ => Space::Sunlight,
        }
    }
}

fn even_bits(word: u32) -> u16 {
    let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)];
    steps.into_iter().fold(word & 0x5555_5555, |bits, (shift, kept)| (bits | bits >> shift) & kept) as u16
}

/// Which sealed air is drawn as rock.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Sealed {
    /// What reaches no face of its sector. The rest may be open by way of a sector that is not there, and if it
    /// is not, the rock round it hides it.
    #[default]
    Enclosed,
    /// All of it, since a cutaway looks into the rock.
    All,
}

impl Sealed {
    /// That air in one chunk. `None` if there is none.
    pub fn air(self, sector: &Sector, index: usize) -> Option<Mask> {
        let regions = &sector.regions;
        let is_hidden = |part: u32| {
            let part = regions.parts.get(part as usize);
            part.is_some_and(|part| part.access == Access::Sealed && (self == Self::All || part.faces == 0))
        };
        let has_any = regions.in_chunk(index).iter().any(|&part| is_hidden(part));
        has_any.then(|| regions.mask(&sector.field, index, is_hidden))
    }
}
