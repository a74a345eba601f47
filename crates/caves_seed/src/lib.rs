//! What a cave or a layout grows from: a [`Seed`], the [`Rng`] it drives, and a description
//! read by [`from_ron`]. Each gives the same result on every platform.

mod rng;
mod ron_text;
mod seed;

pub use rng::Rng;
pub use ron_text::{MAX_RON_BYTES, RonError, from_ron, to_ron};
pub use seed::Seed;
