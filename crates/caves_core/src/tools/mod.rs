//! What editors, exporters, renderers and benchmarks need, and a game does not.

mod samples;
mod slice;

pub use caves_seed::MAX_RON_BYTES;
pub use samples::TooManySamples;
pub use slice::{MAX_SLICE_SIDE, Slice, SliceMaterial};

#[cfg(not(target_arch = "wasm32"))]
pub use crate::save::atomic::{check_writable, end_of_links, write_file};
pub use crate::{
    field::SOLID,
    sector::{RegionPart, StageTime},
    simd::SimdLimit,
    space::MAX_CHUNKS,
    view::{Cluster, VeinLook},
};
