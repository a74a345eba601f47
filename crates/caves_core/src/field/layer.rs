//! One bit for each sample of a sector: its air, its rock, or anything else that can be labelled.

use std::borrow::Cow;

use rayon::prelude::*;

use super::{Chunk, Field, Mask};
use crate::space::GridBox;

/// A mask for each chunk of a sector.
pub(crate) trait Layer: Sync {
    /// The chunks, in the level's frame.
    fn chunks(&self) -> GridBox;

    fn mask(&self, index: usize) -> &Mask;
}

/// A field's own layer is its air.
impl Layer for Field {
    #[inline]
    fn chunks(&self) -> GridBox {
        self.chunk_box()
    }

    #[inline]
    fn mask(&self, index: usize) -> &Mask {
        self.chunks[index].dense().air()
    }
}

/// A layer that is worked out from a field.
pub(crate) struct Masks {
    chunks: GridBox,
    masks: Vec<Cow<'static, [u32]>>,
}

impl Masks {
    /// The samples of `field` that are rock.
    pub fn rock(field: &Field) -> Self {
        let masks = field.chunks.par_iter().map(|chunk| match chunk {
            Chunk::Rock => Cow::Borrowed(&Chunk::Air.dense().air()[..]),
            Chunk::Air => Cow::Borrowed(&Chunk::Rock.dense().air()[..]),
            Chunk::Mixed(dense) => dense.air().iter().map(|air| !air).collect(),
        });
        Self { chunks: field.chunk_box(), masks: masks.collect() }
    }
}

impl Layer for Masks {
    fn chunks(&self) -> GridBox {
        self.chunks
    }

    fn mask(&self, index: usize) -> &Mask {
        self.masks[index].first_chunk().expect("a mask has a word for each row")
    }
}
