//! Parts of a field that are put back as they were, whatever is drawn over them.

use super::{Chunk, Field, Stroke};
use crate::space::{Grid, RoundedBox};

/// A field whose air is what is kept. Its samples are distances, so what is put back has a smooth edge.
#[derive(Clone)]
pub(crate) struct Kept(Field);

/// The chunks of a field that have something kept in them, each with its index.
pub(crate) struct KeptChunks(Vec<(usize, Chunk)>);

impl Kept {
    pub fn nothing(grid: Grid) -> Self {
        Self(Field::solid(grid))
    }

    pub fn add(&mut self, solid: RoundedBox) {
        self.0.sculpt(Stroke::CARVE, self.0.reach(solid.bounds()), solid.distances());
    }

    /// What [`put_back`](Self::put_back) needs of `field` as it is now.
    pub fn note(&self, field: &Field) -> KeptChunks {
        let indices = (0..field.chunks.len()).filter(|&index| !matches!(self.0.chunks[index], Chunk::Rock));
        KeptChunks(indices.map(|index| (index, field.chunks[index].clone())).collect())
    }

    pub fn put_back(&self, field: &mut Field, before: KeptChunks) {
        for (index, before) in before.0 {
            if field.chunks[index] != before {
                let limits = before.dense().bytes().iter().zip(self.0.chunks[index].dense().bytes());
                field.chunks[index].rewrite(|samples| {
                    for (sample, (&before, &outside)) in samples.iter_mut().zip(limits) {
                        *sample = (*sample).max(before.min(u8::MAX - outside)).min(before.max(outside));
                    }
                });
            }
        }
    }
}
