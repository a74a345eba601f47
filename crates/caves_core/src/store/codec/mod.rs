//! Sectors as plain, compressed values: how they rest in memory, and what saves are made of.

mod delta;
mod edits;
mod features;
mod liquids;
mod packing;
mod progress;
mod rooms;
mod stored;
mod traces;
mod validate;
mod whole;
pub(crate) mod wire;

use std::fmt::Debug;

pub(crate) use edits::{Edits, base_hash};
pub(crate) use liquids::{pack_liquids, unpack_liquids};
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};
pub(crate) use progress::Progress;
pub(crate) use stored::Stored;
pub(crate) use traces::require_paint;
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

pub(crate) fn deflate(bytes: &[u8]) -> wire::Bytes {
    const LEVEL: u8 = 6;
    wire::Bytes(compress_to_vec(bytes, LEVEL).into())
}

/// `field` is what an error calls the stream, and `limit` the most bytes that it may give.
pub(crate) fn inflate(field: &str, stream: &wire::Bytes, limit: usize) -> Result<Vec<u8>, Invalid> {
    decompress_to_vec_with_limit(&stream.0, limit).map_err(|error| Invalid::new(field, error.status))
}
