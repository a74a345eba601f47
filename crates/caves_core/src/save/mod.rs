//! Saves, and keeping one cave the same on many machines. Both are methods of
//! [`CaveWorld`](crate::CaveWorld); this module holds their types.
//!
//! ```
//! use caves_core::{Brush, CaveWorld, Edit, Pipeline, Recipe, glam::Vec3, save::{Form, SequencedEdit}};
//!
//! let mut server = CaveWorld::generate(&Recipe::default(), "moria")?;
//! let mut client = CaveWorld::from_bytes(&server.to_bytes(Form::Compact), Pipeline::default())?;
//!
//! let (outcome, message) = server.publish(&Edit::Dig(Brush::sphere(Vec3::new(9.0, -9.0, 9.0), 2.0)))?;
//! let received = SequencedEdit::from_bytes(&message.to_bytes())?;
//! assert_eq!(client.replay(&received)?, outcome);
//! assert_eq!(client.state_hash(), server.state_hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod delta;
mod dormant;
mod envelope;
mod error;
#[cfg(not(target_arch = "wasm32"))]
mod file;
mod fitting;
mod message;
mod packing;
mod record;
mod replication;
mod snapshot;
mod validate;
mod wire;

pub(crate) use dormant::Dormant;
pub use envelope::FORMAT_VERSION;
pub use error::LoadError;
#[cfg(not(target_arch = "wasm32"))]
pub use file::FileError;
pub(crate) use fitting::Seams;
pub use message::{MAX_EDIT_BYTES, MalformedEdit, SequencedEdit};
pub use replication::ReplayError;
pub(crate) use replication::StateHash;
pub use snapshot::Form;
