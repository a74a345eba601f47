//! Places in a cave, for a game to put things and people.

mod anchors;
mod entrance;
mod prospect;
mod spots;

pub(crate) use anchors::anchors;
pub(crate) use entrance::entrance;
pub use prospect::Find;
pub(crate) use prospect::nearest;
pub(crate) use spots::spots_among;
