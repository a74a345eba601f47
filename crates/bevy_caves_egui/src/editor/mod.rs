//! Controls for a recipe, made from what serde knows of it, so that a new field needs no code here.
//!
//! Each frame the recipe is written as a tree of JSON values, the [`form`] shows that tree by its
//! [`schema`], and a tree that was changed is read back.

mod anchor_names;
mod form;
mod hints;
mod probe;
mod schema;

use std::{ops::RangeInclusive, sync::LazyLock};

use bevy_caves::{Recipe, caves_core::Level};
use bevy_egui::egui::Ui;
use serde_json::json;

use self::{form::Field, hints::Hints, schema::Schema};

/// The thresholds worth sliding over.
pub(crate) const THRESHOLDS: RangeInclusive<f32> = -0.5..=1.0;

static SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::of::<Recipe>);

/// Shows the fields of the whole cave, and those of level `number`.
pub(crate) fn show(ui: &mut Ui, recipe: &mut Recipe, number: &mut usize) {
    edit(recipe, *number, |root| {
        ui.collapsing("size and player", |ui| root.show_fields(ui, &["levels"]));
        root.field("levels")?.item(*number)?.show_fields(ui, &[]);
        Some(())
    });
    ui.separator();
    ui.horizontal(|ui| {
        if ui.button("Add a level").clicked() {
            *number = recipe.levels.len();
            recipe.levels.push(Level::default());
        }
        if recipe.levels.len() > 1 && ui.button("Remove this level").clicked() {
            recipe.levels.remove(*number);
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

fn edit(recipe: &mut Recipe, number: usize, show: impl FnOnce(&mut Field) -> Option<()>) {
    let mut resolved = recipe.clone().resolved();
    for mineral in &mut resolved.levels[number].veins.minerals {
        mineral.color = Some(mineral.srgb().into());
    }
    let (before, hints) = (json!(recipe), Hints::new(&resolved, number));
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
        && edited != *recipe
    {
        *recipe = edited;
        anchor_names::follow(recipe, number, resolved.levels[number].anchors());
    }
}
