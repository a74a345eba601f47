//! Refuses, before any work is done, a command whose outputs would destroy its inputs or each other.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use caves_core::tools::{check_writable, end_of_links};

/// A file that the command reads or writes.
#[derive(Clone, Copy)]
pub struct NamedFile<'a> {
    /// What messages call it, such as `--glb` or `the recipe`.
    pub role: &'static str,
    pub path: &'a Path,
}

impl<'a> NamedFile<'a> {
    pub fn optional(role: &'static str, path: &'a Option<PathBuf>) -> Option<Self> {
        path.as_deref().map(|path| Self { role, path })
    }
}

/// Checks that each output can be written, and is a file of its own.
pub fn check(inputs: &[NamedFile], outputs: &[NamedFile]) -> Result<()> {
    for (index, output) in outputs.iter().enumerate() {
        for other in inputs.iter().chain(&outputs[..index]) {
            ensure!(
                !is_one_file(output.path, other.path),
                "{} {} would overwrite {} {}: choose another file",
                output.role,
                output.path.display(),
                other.role,
                other.path.display()
            );
        }
    }
    outputs.iter().try_for_each(|NamedFile { path, .. }| {
        check_writable(path).with_context(|| format!("cannot write {}", path.display()))
    })
}

/// Whether two paths lead to one regular file, or would once it is written. Devices and pipes hold nothing
/// to lose.
pub fn is_one_file(first: &Path, second: &Path) -> bool {
    match [first, second].map(fs::metadata) {
        [Ok(a), Ok(b)] => {
            a.is_file() && b.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
        }
        [Err(_), Err(_)] => future_path(first).is_some_and(|path| Some(path) == future_path(second)),
        _ => false,
    }
}

/// Where a file that does not exist would be made. `None` if it could not be.
fn future_path(path: &Path) -> Option<PathBuf> {
    let target = end_of_links(&std::path::absolute(path).ok()?);
    let path = fs::canonicalize(target.parent()?).ok()?.join(target.file_name()?);
    // Their file systems ignore letter case, unless they are set up otherwise.
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    Some(if ignores_case { path.as_os_str().to_ascii_lowercase().into() } else { path })
}
