//! What `room` and `import` share: an OBJ file goes in, and a recipe comes out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use caves_core::{ObjError, Recipe};

use crate::{
    destinations::{self, NamedFile},
    files,
};

/// Writes the text that `convert` makes of a file to `out`, or prints it, once it is known to be a valid
/// recipe. `role` is what messages call the file.
pub fn obj_to_recipe(
    role: &'static str,
    path: &Path,
    out: Option<PathBuf>,
    convert: impl FnOnce(&[u8]) -> Result<String>,
) -> Result<()> {
    destinations::check(&[NamedFile { role, path }], NamedFile::optional("--out", &out).as_slice())?;
    let text = files::read(path, ObjError::MAX_BYTES, |bytes| {
        let text = convert(bytes)?;
        Recipe::from_ron(&text).with_context(|| format!("{role} cannot be used"))?;
        Ok(text)
    })?;
    match out {
        Some(path) => files::write(&path, |file| file.write_all(text.as_bytes())),
        None => files::print(&text),
    }
}
