//! A chunk's air as the player meets it: closed regions count as rock.

use super::{Regions, pieces::Pieces};
use crate::field::{Chunk, Field, Mask};

/// Some of the air of one chunk.
#[derive(Clone, Copy)]
pub(crate) struct OpenAir<'a> {
    air: &'a Mask,
    /// Set where open and closed regions share the chunk: its labels, and the region of each piece.
    mixed: Option<(&'a Regions, &'a Pieces, &'a [u32])>,
    hidden: Option<&'a Mask>,
}

impl<'a> OpenAir<'a> {
    /// All the air of `chunk`, open or not.
    pub fn all(chunk: &'a Chunk) -> Self {
        Self { air: &chunk.dense().air, mixed: None, hidden: None }
    }

    pub fn new(regions: &'a Regions, field: &'a Field, index: usize) -> Self {
        let (present, all) = (regions.in_chunk(index), Self::all(&field.chunks[index]));
        if !present.iter().any(|&region| regions.is_open(region)) {
            Self::all(&Chunk::Rock)
        } else if present.iter().all(|&region| region == u32::MAX || regions.is_open(region)) {
            all
        } else {
            Self { mixed: Some((regions, &regions.pieces[index], present)), ..all }
        }
    }

    /// The same air, less the samples of `hidden`.
    pub fn without(self, hidden: Option<&'a Mask>) -> Self {
        Self { hidden, ..self }
    }

    /// Which of the `wanted` samples of `row` it holds.
    #[inline(always)]
    pub fn row(&self, row: usize, wanted: u32) -> u32 {
        let mut bits = self.air[row] & wanted;
        if let Some(hidden) = self.hidden {
            bits &= !hidden[row];
        }
        if let Some((regions, pieces, region_of)) = self.mixed
            && bits != 0
        {
            for (run, piece) in pieces.in_row(self.air, row) {
                bits &= if regions.is_open(region_of[usize::from(piece)]) { u32::MAX } else { !run };
            }
        }
        bits
    }
}
