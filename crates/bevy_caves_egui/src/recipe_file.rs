//! The text of a recipe that is saved or downloaded.

use std::error::Error;

use bevy_caves::Recipe;

/// How every file that the panel makes begins.
pub(crate) const HEADER: &str = "// Tuned on seed";
pub(crate) const DEFAULT_NAME: &str = "my.cave.ron";

/// It refuses what could not be read back.
pub(crate) fn text_of(recipe: &Recipe, seed: u64) -> Result<String, Box<dyn Error>> {
    let text = format!("{HEADER} {seed}.\n{}", recipe.to_ron());
    Recipe::from_ron(&text)?;
    Ok(text)
}
