//! Saves as files.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use super::{
    Form, LoadError,
    envelope::{HEADER_BYTES, stated_length},
};
use crate::{CaveWorld, Pipeline};

/// Why a save could not be written to a file, or loaded from one.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// It could not be written. Whatever was there before is whole.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// It could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// It was read, and refused.
    #[error("{}: {cause}", path.display())]
    Load {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: LoadError,
    },
}

impl CaveWorld {
    /// Writes [`to_bytes`](Self::to_bytes) to a file, in a folder that exists. Whatever goes wrong,
    /// even a crash, the file holds the old save or the new one.
    pub fn to_file(&self, path: impl AsRef<Path>, form: Form) -> Result<(), FileError> {
        let path = path.as_ref();
        write(path, &self.to_bytes(form)).map_err(|cause| FileError::Write { path: path.into(), cause })
    }

    /// The cave in a file. See [`from_bytes`](Self::from_bytes).
    pub fn from_file(path: impl AsRef<Path>, pipeline: Pipeline) -> Result<Self, FileError> {
        let path = path.as_ref();
        let bytes = read(path).map_err(|cause| FileError::Read { path: path.into(), cause })?;
        Self::from_bytes(&bytes, pipeline).map_err(|cause| FileError::Load { path: path.into(), cause })
    }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // The new file is renamed over the old, which must not put it in the place of a link or a device.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if fs::metadata(&path).is_ok_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Reads no further than the header says to, and a byte more to see that the file ends there.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    if let Ok(length) = stated_length(&bytes) {
        file.take(length - HEADER_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
