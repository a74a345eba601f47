//! Every field of a recipe that the tuning page leaves out. Structs are taken apart whole, so that a
//! new field cannot be forgotten here.

mod places;
mod shapes;

use bevy_caves::{
    Recipe,
    caves_core::{Extent, Level, Mineral, Palette, Player, RockColors},
};
use bevy_egui::egui::Ui;

use crate::widgets::{choice, color, list, numbers, optional, slider, text};

pub(crate) fn show(ui: &mut Ui, recipe: &mut Recipe, number: usize) {
    let defaults = recipe.clone().resolved().levels.swap_remove(number);
    let size = recipe.grid().sector_size();
    let Recipe {
        extent,
        voxel_size,
        sector_chunks,
        player: Player { radius, height, max_slope },
        attempts,
        levels,
    } = recipe;
    ui.collapsing("Size and player", |ui| {
        choice(ui, extent, &[("Bounded", Extent::Bounded), ("Endless", Extent::Endless)]);
        slider(ui, "voxel size, m", voxel_size, 0.25..=1.0);
        numbers(ui, "chunks in a level", sector_chunks.as_mut());
        slider(ui, "attempts", attempts, 1..=32);
        slider(ui, "player's radius, m", radius, 0.1..=2.0);
        slider(ui, "player's height, m", height, 0.2..=4.0);
        slider(ui, "steepest floor, °", max_slope, 10.0..=80.0);
    });
    let level = &mut levels[number];
    shapes::show(ui, level, size.y);
    places::show(ui, level, &defaults, size);
    ui.collapsing("Minerals", |ui| list(ui, &mut level.veins.minerals, |_| Mineral::default(), mineral));
    ui.collapsing("Palette", |ui| palette(ui, &mut level.palette));
    ui.horizontal(|ui| {
        if ui.button("Add a level").clicked() {
            levels.push(Level::default());
        }
        if levels.len() > 1 && ui.button("Remove this level").clicked() {
            levels.remove(number);
        }
    });
}

fn mineral(ui: &mut Ui, mineral: &mut Mineral) {
    let picked = mineral.srgb().into();
    let Mineral { name, weight, color: tint } = mineral;
    text(ui, "name", name);
    slider(ui, "weight", weight, 0.0..=10.0);
    optional(ui, "own colour", tint, || picked, |ui, tint| color(ui, "", tint));
}

fn palette(ui: &mut Ui, palette: &mut Palette) {
    let custom = Palette::Custom(palette.colors());
    choice(
        ui,
        palette,
        &[
            ("Limestone", Palette::Limestone),
            ("Ice", Palette::Ice),
            ("Basalt", Palette::Basalt),
            ("Custom", custom),
        ],
    );
    if let Palette::Custom(RockColors { wall, strata, floor, ceiling, roughness }) = palette {
        for (label, value) in [("wall", wall), ("strata", strata), ("floor", floor), ("ceiling", ceiling)] {
            color(ui, label, value);
        }
        slider(ui, "roughness", roughness, 0.0..=1.0);
    }
}
