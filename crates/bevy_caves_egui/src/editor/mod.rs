//! Controls for a recipe, made from what serde knows of it, so that a new field needs no code here.
//!
//! Each frame the recipe is written as a tree of JSON values, the [`form`] shows that tree by its
//! [`schema`], and a tree that was changed is read back.

mod form;
mod geography;
mod hints;
mod names;
mod probe;
mod schema;

use std::{ops::RangeInclusive, sync::LazyLock};

use bevy_caves::{
    Recipe,
    caves_core::{Level, tools::MAX_CHUNKS},
};
use bevy_egui::egui::Ui;
use serde_json::json;

use self::{form::Field, hints::Hints, schema::Schema};

/// The thresholds worth sliding over.
pub(crate) const THRESHOLDS: RangeInclusive<f32> = -0.5..=1.0;

static SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::of::<Recipe>);

/// Shows the fields of the whole cave, and those of level `number`.
pub(crate) fn show(ui: &mut Ui, recipe: &mut Recipe, number: &mut usize) {
    edit(recipe, *number, |root| {
        ui.collapsing("size and player", |ui| {
            root.show_fields(ui, &["levels", "materials", "rooms", "mission", "geography"])
        });
        root.show_field(ui, "materials", "materials");
        // A level has `rooms` too.
        root.show_field(ui, "rooms", "hand-made rooms");
        root.show_field(ui, "mission", "mission");
        root.show_field(ui, "geography", "geography");
        root.field("levels")?.item(*number)?.show_fields(ui, &[]);
        Some(())
    });
    ui.separator();
    ui.horizontal(|ui| {
        if ui.button("Add a level").clicked() {
            *number = recipe.levels.len();
            // A way down can be walked only if both its levels can.
            let walkable = recipe.levels.last().is_some_and(|last| last.walkable);
            recipe.levels.push(Level { walkable, ..Level::default() });
        }
        if recipe.levels.len() > 1 && ui.button("Remove this level").clicked() {
            names::remove_level(recipe, *number);
        }
    });
}

/// Shows some fields of level `number`, each given as `walkable` or `worms.radius` is.
pub(crate) fn show_fields(ui: &mut Ui, recipe: &mut Recipe, number: usize, paths: &[&str]) {
    edit(recipe, number, |root| {
        let mut levels = root.field("levels")?;
        let mut level = levels.item(number)?;
        for path in paths {
            match path.split_once('.') {
                Some((section, name)) => level.field(section)?.field(name)?.show(ui),
                None => level.field(path)?.show(ui),
            }
        }
        Some(())
    });
}

/// Any number can be typed, so a size far too large to be valid is cut down to one that cannot overflow.
pub(crate) fn resolved(recipe: &Recipe) -> Recipe {
    let sector_chunks = recipe.sector_chunks.map(|chunks| chunks.min(MAX_CHUNKS as u32));
    Recipe { sector_chunks, ..recipe.clone() }.resolved()
}

fn edit(recipe: &mut Recipe, number: usize, show: impl FnOnce(&mut Field) -> Option<()>) {
    let mut resolved = resolved(recipe);
    for mineral in &mut resolved.levels[number].veins.minerals {
        mineral.color = Some(mineral.srgb().into());
    }
    // The stock materials in use are shown too. A change to one writes them all in, so that each keeps its id.
    let mut shown = recipe.clone();
    shown.materials.extend(resolved.materials.iter().skip(recipe.materials.len()).cloned());
    let (before, hints) = (json!(shown), Hints::new(&resolved, number));
    let mut value = before.clone();
    show(&mut Field {
        path: String::new(),
        schema: &SCHEMA,
        value: &mut value,
        resolved: &json!(resolved),
        hints: &hints,
    });
    // A value that its type cannot hold, such as a negative count, is dropped.
    if value != before
        && let Ok(edited) = serde_json::from_value(value)
        && edited != shown
    {
        let listed = std::mem::replace(recipe, edited).materials;
        names::follow(recipe, number, &resolved);
        if recipe.materials == shown.materials {
            recipe.materials = listed;
        }
    }
}
