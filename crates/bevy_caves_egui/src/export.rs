//! Saving the recipe as a file.

use std::path::Path;

use bevy_caves::{Recipe, caves_core::tools::write_file};
use bevy_egui::egui;

pub(crate) struct Export {
    path: String,
    /// The file exists, and the next click replaces it.
    confirming: bool,
    message: String,
}

impl Default for Export {
    fn default() -> Self {
        Self { path: "assets/caves/my.cave.ron".into(), confirming: false, message: String::new() }
    }
}

impl Export {
    pub fn show(&mut self, ui: &mut egui::Ui, recipe: &Recipe, seed: u64) {
        ui.horizontal(|ui| {
            self.confirming &=
                !ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(230.0)).changed();
            if ui.button(if self.confirming { "Replace" } else { "Save" }).clicked() {
                self.confirming = !self.confirming && Path::new(&self.path).exists();
                self.message = match self.confirming {
                    true => "That file exists.".into(),
                    false => match save(Path::new(&self.path), recipe, seed) {
                        Ok(()) => format!("Saved {}", self.path),
                        Err(error) => format!("Cannot save {}: {error}", self.path),
                    },
                };
            }
        });
        if !self.message.is_empty() {
            ui.label(&self.message);
        }
    }
}

fn save(path: &Path, recipe: &Recipe, seed: u64) -> Result<(), Box<dyn std::error::Error>> {
    let text = format!("// Tuned on seed {seed}.\n{}", recipe.to_ron());
    // Never write what could not be read back.
    Recipe::from_ron(&text)?;
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(write_file(path, |file| file.write_all(text.as_bytes()))?)
}
