//! `caves import`.

use std::path::PathBuf;

use anyhow::Result;
use caves_core::{Recipe, glam::Vec3};

use crate::conversion;

#[derive(clap::Args)]
pub struct Arguments {
    /// The centreline, as lines in metres with y up
    #[arg(value_name = "LINES.obj")]
    lines: PathBuf,
    /// Write the recipe here [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { lines, out }: Arguments) -> Result<()> {
    conversion::obj_to_recipe("the centreline", &lines, out, |bytes| {
        let (recipe, Vec3 { x, y, z }) = Recipe::from_obj_lines(bytes)?;
        Ok(format!(
            "// A point here is its vertex in the OBJ file, plus ({x}, {y}, {z}).\n{}",
            recipe.to_ron()
        ))
    })
}
