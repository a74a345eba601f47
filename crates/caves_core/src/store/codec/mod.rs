//! Sectors as plain, compressed values: how they rest in memory, and what saves are made of.

mod delta;
mod features;
mod packing;
mod progress;
mod validate;
mod whole;
pub(crate) mod wire;

use std::fmt::Debug;

pub(crate) use progress::Progress;
pub(crate) use whole::Whole;

/// A stored value that no cave holds.
#[derive(Debug)]
pub(crate) struct Invalid {
    pub field: String,
    pub value: String,
}

impl Invalid {
    pub fn new(field: &str, value: impl Debug) -> Self {
        Self { field: field.into(), value: format!("{value:?}") }
    }
}

pub(crate) fn require(holds: bool, field: &str, value: impl Debug) -> Result<(), Invalid> {
    holds.then_some(()).ok_or_else(|| Invalid::new(field, value))
}
