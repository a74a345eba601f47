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

#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod atomic;
mod envelope;
mod error;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod file;
mod format_1;
mod format_2;
mod journal;
mod restoring;
mod sections;
mod seen;
mod snapshot;

use std::sync::Arc;

pub use envelope::FORMAT_VERSION;
pub use error::{GameDataTooLarge, LoadError};
#[cfg(not(target_arch = "wasm32"))]
pub use file::FileError;
pub(crate) use restoring::Opened;
pub use snapshot::Form;
use snapshot::Snapshot;

pub use crate::replicate::{MAX_EDIT_BYTES, MalformedEdit, ReplayError, SequencedEdit};
use crate::{generate::Pipeline, replicate::History, seen::SeenMap, store::Store};

/// The most that [`set_game_data`](crate::CaveWorld::set_game_data) takes, in bytes.
pub const MAX_GAME_DATA: usize = 1 << 28;

pub(crate) fn to_bytes(
    store: &Store,
    history: &History,
    map: &SeenMap,
    game_data: Arc<[u8]>,
    form: Form,
) -> Vec<u8> {
    envelope::seal(|bytes| format_2::write(&Snapshot::of(store, history, map, game_data, form), bytes))
}

pub(crate) fn from_bytes(bytes: &[u8], pipeline: Pipeline) -> Result<Opened, LoadError> {
    let snapshot = match envelope::unseal(bytes)? {
        (1, body) => format_1::read(body)?,
        (_, body) => format_2::read(body)?,
    };
    snapshot.restore(pipeline)
}
