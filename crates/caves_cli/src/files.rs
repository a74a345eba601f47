//! Reading and writing files, with errors that name them.

use std::{
    fs::{self, File},
    io::{BufWriter, Read, Write},
    path::Path,
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use caves_core::{Recipe, tools::MAX_RON_BYTES};

/// Parses a file. At most one byte over `limit` is read, which is enough for `parse` to refuse it.
pub fn read<T>(path: &Path, limit: usize, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    parse(&bytes).with_context(|| path.display().to_string())
}

/// The recipe in a file, or else the default one.
pub fn read_recipe(path: Option<&Path>) -> Result<Recipe> {
    path.map_or_else(
        || Ok(Recipe::default()),
        |path| read(path, MAX_RON_BYTES, |bytes| Ok(Recipe::from_ron(bytes)?)),
    )
}

/// Writes a file whole, or leaves what was there.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        // The new file is renamed over the old, which must not put it in the place of a link or a device.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if fs::metadata(&path).is_ok_and(|old| !old.is_file()) {
            return contents(&mut File::options().write(true).open(path)?);
        }
        let mut file = BufWriter::with_capacity(1 << 18, AtomicWriteFile::open(path)?);
        contents(&mut file)?;
        Ok(file.into_inner().map_err(|error| error.into_error())?.commit()?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes sRGB pixels, row by row.
pub fn write_png(path: &Path, width: usize, pixels: &[[u8; 3]]) -> Result<()> {
    write(path, |file| {
        let mut encoder = png::Encoder::new(file, width as u32, (pixels.len() / width) as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        Ok(writer.finish()?)
    })
}

/// Prints one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(value)?)?)
}
