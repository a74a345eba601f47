//! Writing a file whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a file whole, or leaves what was there, even after a crash. Its folder must exist.
///
/// A symbolic link is followed, even to a file that is not there yet. A read-only file is refused. A
/// device or a pipe cannot be replaced, so it is written to directly.
pub fn write_file(
    path: impl AsRef<Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = path.as_ref();
    let Some(replacement) = replacement(path)? else {
        return contents(&mut File::options().write(true).open(path)?);
    };
    let mut file = BufWriter::with_capacity(1 << 18, replacement);
    contents(&mut file)?;
    file.into_inner()?.commit()
}

/// Whether [`write_file`] could start on `path`. Nothing is changed.
pub fn check_writable(path: impl AsRef<Path>) -> io::Result<()> {
    replacement(path.as_ref())?.map_or(Ok(()), AtomicWriteFile::discard)
}

/// The new file that will be renamed over what `path` leads to. `None` for a device or a pipe.
fn replacement(path: &Path) -> io::Result<Option<AtomicWriteFile>> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => return Ok(None),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        // A rename asks only for leave to write in the folder, so ask for leave to write the file too.
        Ok(_) => drop(File::options().write(true).open(path)?),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    AtomicWriteFile::open(end_of_links(path)).map(Some)
}

/// Where the symbolic links at `path` lead. Unlike `fs::canonicalize`, this needs no file at the end.
pub fn end_of_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), next).take(MOST_LINKS + 1).last().unwrap_or_default()
}
