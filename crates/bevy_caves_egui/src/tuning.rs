//! The sliders that shape a cave most.

use bevy_caves::{
    LoadedCave, Recipe,
    caves_core::{Caverns, SectorCoord, Threshold, Veins, Worms},
};
use bevy_egui::egui::Ui;

use crate::widgets::{slider, span};

pub(crate) fn show(ui: &mut Ui, recipe: &mut Recipe, number: usize, cave: Option<&LoadedCave>) {
    let level = &mut recipe.levels[number];
    let Caverns { wavelength, octaves, y_stretch, threshold, depth_bias, enabled: _, entrance_hall: _ } =
        &mut level.caverns;
    let picked = cave
        .and_then(|cave| cave.sector(SectorCoord::new(0, -(number as i32), 0)))
        .map_or(0.3, |sector| sector.survey().threshold);
    let (mut is_auto, mut value) = match *threshold {
        Threshold::Auto => (true, picked),
        Threshold::Fixed(value) => (false, value),
    };
    ui.strong("Caverns");
    let moved = slider(ui, "threshold", &mut value, -0.5..=1.0);
    if ui.checkbox(&mut is_auto, "pick the threshold from the volume").changed() || moved {
        // With one attempt, the cave never jumps to another subseed under the hand.
        (*threshold, recipe.attempts) = match is_auto && !moved {
            true => (Threshold::Auto, Recipe::default().attempts),
            false => (Threshold::Fixed(value), 1),
        };
    }
    span(ui, "air, %", &mut level.volume_percent, 0.0..=60.0);
    slider(ui, "depth bias", depth_bias, -1.0..=1.0);
    slider(ui, "y stretch", y_stretch, 0.25..=4.0);
    slider(ui, "wavelength, m", wavelength, 8.0..=96.0);
    slider(ui, "octaves", octaves, 1..=6);

    let Worms { radius, wander, wavelength } = &mut level.worms;
    ui.strong("Worms");
    ui.checkbox(&mut level.walkable, "walkable");
    span(ui, "radius, m", radius, 1.0..=4.0);
    slider(ui, "wander, m", wander, 0.0..=16.0);
    slider(ui, "length of a bend, m", wavelength, 4.0..=48.0);

    let Veins { spacing, density, crystals, minerals: _ } = &mut level.veins;
    ui.strong("Veins");
    slider(ui, "spacing, m", spacing, 1.0..=12.0);
    slider(ui, "density at the top", &mut density.0, 0.0..=2.0);
    slider(ui, "density at the floor", &mut density.1, 0.0..=2.0);
    span(ui, "crystals", crystals, 1..=16);
}
