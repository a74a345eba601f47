//! `caves layout`.

use std::path::PathBuf;

use anyhow::Result;
use caves_core::{Seed, tools::MAX_RON_BYTES};
use caves_layouts::LayoutRecipe;

use crate::{
    destinations::{self, NamedFile},
    files,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .layout.ron file
    file: PathBuf,
    /// A number, or any text
    #[arg(long, default_value = "0", allow_negative_numbers = true)]
    seed: Seed,
    /// Also write a picture, a pixel to a cell: black wall, white floor
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let input = NamedFile { role: "the layout", path: &arguments.file };
    destinations::check(&[input], NamedFile::optional("--png", &arguments.png).as_slice())?;
    let layout = files::read(&arguments.file, MAX_RON_BYTES, |bytes| {
        Ok(LayoutRecipe::from_ron(bytes)?.generate(arguments.seed)?)
    })?;
    let text = layout.grid.to_string();
    if let Some(path) = &arguments.png {
        let cells = text.lines().flat_map(str::bytes).map(|cell| [if cell == b'.' { 255 } else { 0 }; 3]);
        files::write_png(path, text.lines().next().map_or(1, str::len), &cells.collect::<Vec<_>>())?;
    }
    files::print(&format!("{}\n", text.trim_end()))
}
