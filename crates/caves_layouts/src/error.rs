use std::{fmt::Debug, ops::RangeInclusive};

use caves_seed::{RonError, Seed};

/// Why there is no layout.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// The text is not a recipe.
    #[error(transparent)]
    Ron(#[from] RonError),
    /// A setting could never work.
    #[error(transparent)]
    Setting(#[from] BadSetting),
    /// The steps left solid rock, so there is nowhere to start.
    #[error("seed {seed} leaves no floor: use settings that carve more, or drop less")]
    NoFloor {
        /// The seed of the run.
        seed: Seed,
    },
}

/// A setting that could never work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} is {value}, but must be {expected}")]
pub struct BadSetting {
    /// Where it is, such as `steps[0].Walk.floor_percent`.
    pub field: String,
    /// What it is.
    pub value: String,
    /// What would do.
    pub expected: String,
}

impl BadSetting {
    /// `expected` finishes the sentence "it must be …".
    pub fn new(field: &str, value: impl Debug, expected: impl Into<String>) -> Self {
        Self { field: field.into(), value: format!("{value:?}"), expected: expected.into() }
    }

    /// An error unless `value` is in `range`, which NaN never is.
    pub fn unless_within<T: PartialOrd + Debug>(
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(Self::new(field, value, format!("from {:?} to {:?}", range.start(), range.end())))
    }
}
