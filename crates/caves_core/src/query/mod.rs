//! Places in a cave, for a game to put things and people.

mod anchors;
mod entrance;
mod spots;

pub(crate) use anchors::anchors;
pub(crate) use entrance::entrance;
pub(crate) use spots::spots_among;
