//! One field that leads any number of creatures to a target, and the steering that follows it.
//!
//! ```
//! use caves_core::{CaveWorld, Recipe, glam::Vec3, navigate::Agent, swarm::{Creature, FieldPlan, TargetField}};
//!
//! let cave = CaveWorld::generate(&Recipe::default(), "moria")?;
//! let stops: Vec<_> = cave.anchors().map(|anchor| anchor.position).collect();
//! let mut field = TargetField::default();
//! cave.update_field(&mut field, &FieldPlan::new(Agent::Crawler { radius: 0.3 }), &[stops[0]])?;
//!
//! let mut spider = Creature::new(stops[2]);
//! for _ in 0..600 {
//!     cave.steer(&field, &mut spider, Vec3::ZERO, 1.0 / 60.0);
//! }
//! assert!(spider.position() != stops[2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aiming;
mod creature;
mod crowd;
mod field;
mod gait;
mod network;
mod plan;
mod remembered;
mod routes;
mod steering;
mod tile;
mod tiles;
mod tree;

pub use creature::{Creature, Pursuit};
pub use crowd::{Crowd, Member};
pub use field::{Heading, TargetField};
pub use plan::{FieldPlan, MAX_TARGETS};
pub(crate) use steering::steer;
