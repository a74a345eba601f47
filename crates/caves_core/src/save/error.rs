//! Why a save is refused.

use std::fmt::Debug;

use super::FORMAT_VERSION;
use crate::{RecipeError, SectorCoord};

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
    /// A [compact](super::Form::Compact) save was made by a generator that gives another cave.
    #[error(
        "the compact save has a different base: sector {sector} does not generate here as it did there; \
         use the same release and stages, or a durable save"
    )]
    DifferentBase {
        /// A sector that differs.
        sector: SectorCoord,
    },
    /// Its recipe is not one that this release accepts.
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

impl LoadError {
    pub(super) fn invalid(field: &str, value: impl Debug) -> Self {
        Self::Invalid { field: field.into(), value: format!("{value:?}") }
    }

    pub(super) fn in_sector(mut self, coord: SectorCoord) -> Self {
        if let Self::Invalid { field, .. } = &mut self {
            *field = format!("sector {coord}: {field}");
        }
        self
    }
}

pub(super) fn require(holds: bool, field: &str, value: impl Debug) -> Result<(), LoadError> {
    holds.then_some(()).ok_or_else(|| LoadError::invalid(field, value))
}
