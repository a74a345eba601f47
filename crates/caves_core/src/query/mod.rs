//! Places in a cave, for a game to put things and people.

mod anchors;
mod diggable;
mod entrance;
mod far_paths;
pub(crate) mod liquids;
mod paths;
mod prospect;
mod spots;

pub(crate) use anchors::anchors;
pub(crate) use diggable::hardness;
pub(crate) use entrance::entrance;
pub(crate) use far_paths::find_far_path;
pub use liquids::{Immersion, LiquidLedger, Pool, PoolId};
pub use paths::Medium;
pub(crate) use paths::find_path;
pub use prospect::Find;
pub(crate) use prospect::nearest;
pub(crate) use spots::spots_among;
