//! `caves inspect`.

use std::path::PathBuf;

use anyhow::Result;
use caves_core::{CaveWorld, Pipeline};

use crate::options::{Options, Source};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that --save or a game wrote
    #[arg(value_name = "SAVE")]
    file: PathBuf,
    #[command(flatten)]
    options: Options,
}

/// Says whether every check was met.
pub fn run(arguments: Arguments) -> Result<bool> {
    arguments.options.check_files(Source::Save(&arguments.file))?;
    arguments.options.run(|| Ok(CaveWorld::from_file(&arguments.file, Pipeline::default())?))
}
