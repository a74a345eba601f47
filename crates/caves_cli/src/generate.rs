//! `caves generate`.

use std::path::PathBuf;

use anyhow::Result;
use caves_core::{CaveWorld, Generator, Seed};

use crate::{
    files,
    options::{Options, Source},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .cave.ron file [default: the built-in recipe]
    recipe: Option<PathBuf>,
    /// A number, or any text
    #[arg(long, default_value = "0", allow_negative_numbers = true)]
    seed: Seed,
    #[command(flatten)]
    options: Options,
}

/// Says whether every check was met.
pub fn run(arguments: Arguments) -> Result<bool> {
    let recipe = files::read_recipe(arguments.recipe.as_deref())?;
    arguments.options.check_files(arguments.recipe.as_deref().map_or(Source::BuiltIn, Source::Recipe))?;
    arguments.options.run(|| Ok(CaveWorld::new(Generator::new(&recipe, arguments.seed)?)))
}
