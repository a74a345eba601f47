//! Why a request failed.

use std::{io, path::PathBuf, sync::Arc};

use bevy::asset::AssetLoadError;
#[cfg(not(target_arch = "wasm32"))]
use caves_core::save::FileError;
use caves_core::{EditError, RecipeError, save::LoadError};

/// Why a cave could not be made, loaded, saved or edited. As text, it names the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaveError {
    /// A recipe that was made in code is refused.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// A recipe's file was read, and is refused.
    #[error("{}: {cause}", path.display())]
    RecipeFile {
        /// The file, as the asset server was given it.
        path: PathBuf,
        /// What is wrong with it.
        cause: RecipeError,
    },
    /// A recipe's file could not be read.
    #[error(transparent)]
    Asset(Arc<AssetLoadError>),
    /// Bytes are not a save that can be opened.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// A save's file could not be read, opened or written.
    #[cfg(not(target_arch = "wasm32"))]
    #[error(transparent)]
    File(Arc<FileError>),
    /// The folder for a save could not be made.
    #[error("cannot make {}: {cause}", path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: Arc<io::Error>,
    },
    /// A save waited for a load of the same file, which then failed. Writing would have put another cave
    /// over it. To do that on purpose, save again.
    #[error("{} was not overwritten, because the save waited for it to load, and it did not", path.display())]
    WouldOverwrite {
        /// The file.
        path: PathBuf,
    },
    /// An edit that waited for its cave is refused.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// The cave has no such level.
    #[error("there is no level {level}: the cave has {count}, numbered from 0")]
    NoSuchLevel {
        /// The one asked for.
        level: u8,
        /// How many the recipe has.
        count: usize,
    },
    /// The entity is not a cave, or was despawned first.
    #[error("the entity is not a cave, or was despawned first")]
    NoCave,
    /// The entity has no cave yet, and none is on its way.
    #[error("the cave is not ready, and none is on its way: its recipe or save is refused or missing")]
    NotReady,
    /// So many loads and resets were waiting for one cave that this one, the oldest, gave way.
    #[error("the request gave way to later ones, which replace the cave too")]
    Superseded,
    /// One of the game's own stages panicked on the thread that writes saves.
    #[error("the work for the save panicked")]
    Panicked,
}

impl CaveError {
    /// Whether a save's file does not exist, as on a first run.
    pub fn is_missing_save(&self) -> bool {
        #[cfg(not(target_arch = "wasm32"))]
        if let Self::File(error) = self {
            return matches!(&**error, FileError::Read { cause, .. } if cause.kind() == io::ErrorKind::NotFound);
        }
        false
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl From<FileError> for CaveError {
    fn from(error: FileError) -> Self {
        Self::File(Arc::new(error))
    }
}

impl From<Arc<AssetLoadError>> for CaveError {
    fn from(error: Arc<AssetLoadError>) -> Self {
        // Bevy's own message for a loader's error adds the loader's type and a backtrace.
        if let AssetLoadError::AssetLoaderError(failure) = &*error
            && let Some(cause) = failure.error().downcast_ref::<RecipeError>()
        {
            return Self::RecipeFile { path: failure.path().path().into(), cause: cause.clone() };
        }
        Self::Asset(error)
    }
}
