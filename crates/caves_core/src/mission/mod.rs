//! The plan of a mission, which follows from the seed and the recipe alone. Each level is carved from it.
//!
//! Saves depend on it: what it gives for a resolved recipe must never change.

mod drawing;
mod furnishing;
mod keys;
mod layout;
mod plan;
mod progress;
mod sketch;
mod stairs;
mod walls;
mod ways;

pub(crate) use furnishing::Furnishing;
pub use plan::{Key, KeyId, Lock, MissionPlan, MissionRoom, Role, Way, WayKind};
pub use progress::Progress;
pub(crate) use walls::Wall;
