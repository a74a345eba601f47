//! Why a save is refused.

use super::FORMAT_VERSION;
use crate::{setting::RecipeError, space::SectorCoord, store::codec::Invalid};

/// Why bytes could not be loaded as a cave.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They do not start as a save does.
    #[error("this is not a cave save: it does not start with \"CAVESAVE\"")]
    NotASave,
    /// They are in a later format than [`FORMAT_VERSION`].
    #[error(
        "the save is in format {version}, from a newer release; this one reads up to format {FORMAT_VERSION}"
    )]
    Newer {
        /// The format it names.
        version: u32,
    },
    /// They hold a feature that a later release added. To open them would lose it.
    #[error("the save has a section {tag:?} that this release does not know; it needs a newer one")]
    UnknownSection {
        /// The section's four letters.
        tag: String,
    },
    /// They end early.
    #[error("the save is cut short: it has {found} bytes, and needs at least {expected}")]
    Truncated {
        /// In bytes.
        found: u64,
        /// In bytes.
        expected: u64,
    },
    /// They are not the bytes that were written.
    #[error("the save is damaged: its contents do not match its length and checksum")]
    Damaged,
    /// It holds edits of other rock, as a [compact](super::Form::Compact) save from other stages does.
    #[error(
        "the save has a different base: sector {sector} does not generate here as it did there; \
         use the stages it was made with"
    )]
    DifferentBase {
        /// A sector that differs.
        sector: SectorCoord,
    },
    /// Its recipe is past a limit that every release keeps.
    #[error("the save's recipe is refused: {0}")]
    Recipe(RecipeError),
    /// Its checksum is right, but it holds something that no cave does.
    #[error("the save is invalid: {field} is {value}")]
    Invalid {
        /// Such as `sector (0, 0, 0): vein mineral`.
        field: String,
        /// What it holds.
        value: String,
    },
}

impl From<Invalid> for LoadError {
    fn from(Invalid { field, value }: Invalid) -> Self {
        Self::Invalid { field, value }
    }
}

impl LoadError {
    pub(super) fn in_sector(mut self, coord: SectorCoord) -> Self {
        if let Self::Invalid { field, .. } = &mut self {
            *field = format!("sector {coord}: {field}");
        }
        self
    }
}

/// A game's own data was longer than [`MAX_GAME_DATA`](super::MAX_GAME_DATA). This is its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game's data is {0} bytes, and a save holds at most {most}", most = super::MAX_GAME_DATA)]
pub struct GameDataTooLarge(pub usize);
