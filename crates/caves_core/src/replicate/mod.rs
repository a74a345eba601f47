//! Applying one machine's edits on the others, and noticing when they drift apart.

mod clock;
mod error;
mod history;
mod message;
mod prediction;
mod recipe_hash;

pub(crate) use clock::Clock;
pub use error::ReplayError;
pub(crate) use history::{History, REMEMBERED};
pub use message::{MAX_EDIT_BYTES, MalformedEdit, SequencedEdit};
pub(crate) use prediction::Predictions;
