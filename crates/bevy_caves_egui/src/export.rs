//! Saving the recipe as a file.

use std::path::Path;

use bevy_caves::{Recipe, caves_core::tools::write_file};
use bevy_egui::egui;

use crate::{recipe_file::text_of, saved::AssetFolder};

#[derive(Default)]
pub(crate) struct Export {
    /// `None` until it is first shown.
    path: Option<String>,
    /// The file exists, and the next click replaces it.
    confirming: bool,
    message: String,
}

impl Export {
    /// Gives the file's path when it has just been saved.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        recipe: &Recipe,
        seed: u64,
        folder: &AssetFolder,
    ) -> Option<&str> {
        let (path, mut is_saved) = (self.path.get_or_insert_with(|| folder.default_file()), false);
        ui.horizontal(|ui| {
            self.confirming &= !ui.add(egui::TextEdit::singleline(path).desired_width(230.0)).changed();
            if ui.button(if self.confirming { "Replace" } else { "Save" }).clicked() {
                self.confirming = !self.confirming && Path::new(path).exists();
                self.message = match (!self.confirming).then(|| save(Path::new(path), recipe, seed)) {
                    None => "That file exists.".into(),
                    Some(Err(error)) => format!("Cannot save {path}: {error}"),
                    Some(Ok(())) => {
                        is_saved = true;
                        format!("Saved {path}, and added it to the presets.")
                    }
                };
            }
        });
        if !self.message.is_empty() {
            ui.label(&self.message);
        }
        is_saved.then_some(path)
    }
}

fn save(path: &Path, recipe: &Recipe, seed: u64) -> Result<(), Box<dyn std::error::Error>> {
    let text = text_of(recipe, seed)?;
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(write_file(path, |file| file.write_all(text.as_bytes()))?)
}
