//! Presets, undo, and the file that a recipe came from.

use std::{collections::BTreeMap, mem::replace};

use bevy::{asset::LoadState, prelude::*};
use bevy_caves::{Cave, CaveRecipe, RecipeAsset};
use bevy_egui::egui;

const MOST_UNDOS: usize = 200;

/// What one step of undo puts back.
struct Version {
    seed: u64,
    recipe: CaveRecipe,
}

#[derive(Default)]
pub(crate) struct History {
    /// What "Reset" goes back to: the last preset or file, or else what the cave started with.
    origin: Option<CaveRecipe>,
    /// The cave's recipe a frame ago, to tell when the game itself gives it another.
    seen: Option<CaveRecipe>,
    undo: Vec<Version>,
    redo: Vec<Version>,
    /// The pointer has been down since the last change, so the next belongs to the same step.
    pub dragging: bool,
}

impl History {
    /// Call before changing `cave`.
    pub fn remember(&mut self, cave: &Cave) {
        if !replace(&mut self.dragging, true) {
            self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDOS));
            self.undo.push(Version { seed: cave.seed, recipe: cave.recipe.clone() });
            self.redo.clear();
        }
    }

    /// Notes the cave's file, and goes back to it when it is saved, even after changes in the panel.
    pub fn follow<'a>(
        &mut self,
        cave: &mut Mut<Cave>,
        events: impl Iterator<Item = &'a AssetEvent<RecipeAsset>>,
    ) {
        let is_new = self.seen.as_ref() != Some(&cave.recipe);
        if is_new {
            self.seen = Some(cave.recipe.clone());
        }
        // A system's own writes do not count as changes.
        if self.origin.is_none() || is_new && cave.is_changed() || matches!(cave.recipe, CaveRecipe::Asset(_))
        {
            self.origin = Some(cave.recipe.clone());
        }
        for event in events {
            if let Some(file) = self.file().filter(|file| event.is_modified(*file)).cloned() {
                self.switch(cave, file.into());
            }
        }
    }

    fn file(&self) -> Option<&Handle<RecipeAsset>> {
        let Some(CaveRecipe::Asset(handle)) = &self.origin else { return None };
        Some(handle)
    }

    /// Whether the file is broken, which the cave cannot say once it has a recipe of its own.
    pub fn file_error(&self, server: &AssetServer) -> Option<String> {
        let LoadState::Failed(error) = server.get_load_state(self.file()?)? else { return None };
        Some(error.to_string())
    }

    fn switch(&mut self, cave: &mut Cave, recipe: CaveRecipe) {
        self.remember(cave);
        self.origin = Some(recipe.clone());
        cave.recipe = recipe;
    }

    /// Says whether another preset was chosen: one of the asset paths in `presets`, or of `other_files`.
    pub fn controls(
        &mut self,
        ui: &mut egui::Ui,
        cave: &mut Mut<Cave>,
        presets: &[String],
        other_files: &BTreeMap<String, CaveRecipe>,
        server: &AssetServer,
    ) -> bool {
        let other = other_files.iter().find(|(_, recipe)| self.origin.as_ref() == Some(recipe));
        let current = self
            .file()
            .and_then(Handle::path)
            .map(ToString::to_string)
            .or(other.map(|(path, _)| path.clone()));
        let mut chosen = None;
        ui.horizontal(|ui| {
            let menu = egui::ComboBox::from_id_salt("preset").height(400.0).width(140.0);
            menu.selected_text(current.as_deref().map_or("default", title)).show_ui(ui, |ui| {
                if ui.selectable_label(current.is_none(), "default").clicked() {
                    chosen = Some(CaveRecipe::default());
                }
                for path in presets {
                    if ui.selectable_label(current.as_ref() == Some(path), title(path)).clicked() {
                        chosen = Some(server.load::<RecipeAsset>(path.clone()).into());
                    }
                }
                for (path, recipe) in other_files {
                    if ui.selectable_label(current.as_ref() == Some(path), title(path)).clicked() {
                        chosen = Some(recipe.clone());
                    }
                }
            });
            step(ui, "Undo", &mut self.undo, &mut self.redo, cave);
            step(ui, "Redo", &mut self.redo, &mut self.undo, cave);
            if ui.button("Reset").on_hover_text("Back to the preset").clicked()
                && let Some(origin) = self.origin.clone()
            {
                self.switch(cave, origin);
            }
        });
        chosen.map(|recipe| self.switch(cave, recipe)).is_some()
    }
}

fn step(
    ui: &mut egui::Ui,
    label: &str,
    from: &mut Vec<Version>,
    to: &mut Vec<Version>,
    cave: &mut Mut<Cave>,
) {
    if ui.add_enabled(!from.is_empty(), egui::Button::new(label)).clicked()
        && let Some(Version { seed, recipe }) = from.pop()
    {
        to.push(Version { seed: replace(&mut cave.seed, seed), recipe: replace(&mut cave.recipe, recipe) });
    }
}

fn title(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".cave.ron")
}
