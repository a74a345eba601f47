//! The cubes that far rock is drawn in.

use glam::IVec3;

use crate::space::{ChunkCoord, GridBox};

/// Names a cube of 1, 2, 4 or 8 chunks a side, whose far rock is one mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FarTile {
    /// It is 2 to this power chunks wide.
    level: u8,
    first: ChunkCoord,
}

impl FarTile {
    /// Larger tiles would save few triangles, and take too long for a page's one thread.
    pub(super) const TOP_LEVEL: u8 = 3;

    pub(super) fn holding(chunk: ChunkCoord, level: u8) -> Self {
        Self { level, first: ChunkCoord(chunk.0 >> level << level) }
    }

    /// The tile of each level that holds `chunk`, smallest first.
    pub(super) fn all_holding(chunk: ChunkCoord) -> impl Iterator<Item = Self> {
        (0..=Self::TOP_LEVEL).map(move |level| Self::holding(chunk, level))
    }

    /// Its chunks.
    pub fn chunks(self) -> GridBox {
        GridBox::sized(self.first.0, IVec3::splat(1 << self.level))
    }

    /// The larger tiles that hold it.
    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> {
        Self::all_holding(self.first).skip(usize::from(self.level) + 1)
    }

    /// Its eight parts. `None` if it is one chunk.
    pub(super) fn children(self) -> Option<impl Iterator<Item = Self>> {
        let (level, steps) = (self.level.checked_sub(1)?, GridBox::sized(IVec3::ZERO, IVec3::splat(2)));
        Some(steps.iter().map(move |step| Self { level, first: self.first + (step << level) }))
    }
}
