//! Saves as files.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{
    LoadError,
    atomic::write_file,
    envelope::{HEADER_BYTES, header},
};

/// Why a save could not be written to a file, or loaded from one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    // A device or a pipe would not give the save back.
    let written = match fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        true => Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file")),
        false => write_file(path, |file| file.write_all(bytes)),
    };
    written.map_err(|cause| FileError::Write { path: path.into(), cause })
}

/// Gives `load` the bytes of a file.
pub(crate) fn read<T>(path: &Path, load: impl FnOnce(&[u8]) -> Result<T, LoadError>) -> Result<T, FileError> {
    let bytes = stated_bytes(path).map_err(|cause| FileError::Read { path: path.into(), cause })?;
    load(&bytes).map_err(|cause| FileError::Load { path: path.into(), cause })
}

/// Reads no further than the header says to, and a byte more to see that the file ends there.
fn stated_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    if let Ok((_, length)) = header(&bytes) {
        file.take(length - HEADER_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
