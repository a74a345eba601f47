//! A chunk's air as the player meets it: sealed regions count as rock.

use super::{Access, Regions, pieces::Pieces};
use crate::field::{Chunk, Mask};

/// Some of the air of one chunk.
#[derive(Clone, Copy)]
pub(crate) struct OpenAir<'a> {
    air: &'a Mask,
    /// Set where only some of the chunk's pieces count.
    sieve: Option<Sieve<'a>>,
    hidden: Option<&'a Mask>,
}

/// Tells the pieces of a chunk that have enough access from those that do not.
#[derive(Clone, Copy)]
struct Sieve<'a> {
    regions: &'a Regions,
    pieces: &'a Pieces,
    part_of_piece: &'a [u32],
    least: Access,
}

impl<'a> OpenAir<'a> {
    /// All the air of `chunk`, open or not.
    pub fn all(chunk: &'a Chunk) -> Self {
        Self { air: chunk.dense().air(), sieve: None, hidden: None }
    }

    /// The air of a chunk whose access is at least `least`.
    pub fn new(regions: &'a Regions, chunk: &'a Chunk, index: usize, least: Access) -> Self {
        let (present, all) = (regions.in_chunk(index), Self::all(chunk));
        if !present.iter().any(|&region| regions.access(region) >= least) {
            Self::all(&Chunk::Rock)
        } else if present.iter().all(|&region| region == u32::MAX || regions.access(region) >= least) {
            all
        } else {
            Self {
                sieve: Some(Sieve { regions, pieces: &regions.pieces[index], part_of_piece: present, least }),
                ..all
            }
        }
    }

    /// The same air, less the samples of `hidden`.
    pub fn without(self, hidden: Option<&'a Mask>) -> Self {
        Self { hidden, ..self }
    }

    /// Calls `take` with each of `out`, and with what [`row`](Self::row) gives for it. They start at row `first`.
    #[inline(always)]
    pub fn rows<T>(&self, first: usize, wanted: u32, out: &mut [T], take: impl Fn(&mut T, u32)) {
        if self.hidden.is_none() && self.sieve.is_none() {
            out.iter_mut().zip(&self.air[first..]).for_each(|(out, air)| take(out, air & wanted));
        } else {
            out.iter_mut().zip(first..).for_each(|(out, row)| take(out, self.row(row, wanted)));
        }
    }

    /// Which of the `wanted` samples of `row` it holds.
    #[inline(always)]
    pub fn row(&self, row: usize, wanted: u32) -> u32 {
        let mut bits = self.air[row] & wanted;
        if let Some(hidden) = self.hidden {
            bits &= !hidden[row];
        }
        if let Some(Sieve { regions, pieces, part_of_piece, least }) = self.sieve
            && bits != 0
        {
            for (run, piece) in pieces.in_row(self.air, row) {
                bits &=
                    if regions.access(part_of_piece[usize::from(piece)]) >= least { u32::MAX } else { !run };
            }
        }
        bits
    }
}
