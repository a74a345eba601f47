//! The sliders that shape a cave most.

use bevy_caves::{LoadedCave, Recipe, caves_core::Threshold};
use bevy_egui::egui::Ui;

use crate::{editor, widgets::slider};

const CAVERNS: [&str; 5] =
    ["volume_percent", "caverns.depth_bias", "caverns.y_stretch", "caverns.wavelength", "caverns.octaves"];
const WORMS: [&str; 4] = ["walkable", "worms.radius", "worms.wander", "worms.wavelength"];
const VEINS: [&str; 3] = ["veins.spacing", "veins.density", "veins.crystals"];

pub(crate) fn show(ui: &mut Ui, recipe: &mut Recipe, number: usize, cave: Option<&LoadedCave>) {
    ui.strong("Caverns");
    // With a geography the threshold varies from place to place, and cannot be fixed.
    if recipe.geography.is_none() {
        threshold(ui, recipe, number, cave);
    }
    editor::show_fields(ui, recipe, number, &CAVERNS);
    ui.strong("Worms");
    editor::show_fields(ui, recipe, number, &WORMS);
    ui.strong("Veins");
    editor::show_fields(ui, recipe, number, &VEINS);
}

fn threshold(ui: &mut Ui, recipe: &mut Recipe, number: usize, cave: Option<&LoadedCave>) {
    let home = recipe.home_of(number);
    let threshold = &mut recipe.levels[number].caverns.threshold;
    let picked = cave.and_then(|cave| cave.sector(home?)).map_or(0.3, |sector| sector.survey().threshold);
    let (mut is_auto, mut value) = match *threshold {
        Threshold::Fixed(value) => (false, value),
        _ => (true, picked),
    };
    let moved = slider(ui, "threshold", &mut value, editor::THRESHOLDS);
    if ui.checkbox(&mut is_auto, "pick the threshold from the volume").changed() || moved {
        // With one attempt, the cave never jumps to another subseed under the hand.
        (*threshold, recipe.attempts) = match is_auto && !moved {
            true => (Threshold::Auto, Recipe::default().attempts),
            false => (Threshold::Fixed(value), 1),
        };
    }
}
