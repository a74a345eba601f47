//! Places in a cave, for a game to put things and people.

mod anchors;
mod diggable;
mod entrance;
mod far_paths;
mod footprint;
mod lines;
pub(crate) mod liquids;
mod paths;
mod prospect;
mod sound;
mod spots;
mod vicinity;

pub(crate) use anchors::anchors;
pub(crate) use diggable::hardness;
pub(crate) use entrance::entrance;
pub(crate) use far_paths::find_far_path;
pub(crate) use lines::{Lines, rock_between};
pub use liquids::{Immersion, LiquidLedger, Pool, PoolId};
pub use paths::Medium;
pub(crate) use paths::find_path;
pub use prospect::Find;
pub(crate) use prospect::nearest;
pub use sound::Sound;
pub(crate) use sound::sound_path;
pub(crate) use spots::spots_among;
pub(crate) use vicinity::spots_near;
pub use vicinity::{Travel, Vicinity};
