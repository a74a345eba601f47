//! Reading and writing files, with errors that name them.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use anyhow::{Context, Result};
use caves_core::{
    Recipe,
    tools::{MAX_RON_BYTES, write_file},
};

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
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_file(path, contents).with_context(|| format!("cannot write {}", path.display()))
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

/// Prints to stdout. It is no failure if the reader of a pipe stops early, as `head` does.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}
