//! Caves that already exist somewhere.

use std::sync::Arc;

use caves_core::{CaveWorld, Pipeline};

use crate::cave::CaveError;

/// Where a cave is loaded from. Clones are cheap.
#[derive(Clone)]
pub(crate) enum Source {
    #[cfg(not(target_arch = "wasm32"))]
    File(Arc<std::path::Path>),
    Bytes(Arc<Vec<u8>>),
    World(Arc<CaveWorld>),
}

impl Source {
    /// `pipeline` makes the sectors that a save does not hold.
    pub fn open(&self, pipeline: Option<&Pipeline>) -> Result<CaveWorld, CaveError> {
        let pipeline = pipeline.cloned().unwrap_or_default();
        Ok(match self {
            #[cfg(not(target_arch = "wasm32"))]
            Self::File(path) => CaveWorld::from_file(path, pipeline)?,
            Self::Bytes(bytes) => CaveWorld::from_bytes(bytes, pipeline)?,
            Self::World(world) => CaveWorld::clone(world),
        })
    }
}
