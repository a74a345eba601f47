//! The optional stages of a level.

use bevy_caves::caves_core::{
    Automaton, Dripstone, FlatFloors, FloorPlan, Level, Placement, Scatter, SideTunnels, Surface, Terrain,
    navigate::Agent,
};
use bevy_egui::egui::Ui;

use crate::widgets::{choice, list, optional, ron, slider, span, text};

/// `depth` is the level's height in metres.
pub(super) fn show(ui: &mut Ui, level: &mut Level, depth: f32) {
    let Level {
        caverns,
        flat_floors,
        automaton,
        floor_plan,
        terrain,
        side_tunnels,
        dripstone,
        props,
        // These have other pages and sections.
        volume_percent: _,
        anchors: _,
        links: _,
        walkable: _,
        worms: _,
        protected: _,
        veins: _,
        palette: _,
    } = level;
    ui.collapsing("Shapes", |ui| {
        ui.checkbox(&mut caverns.enabled, "caverns");
        slider(ui, "hall at the entrance, m", &mut caverns.entrance_hall, 0.0..=24.0);
        optional(ui, "flat floors", flat_floors, Default::default, |ui, FlatFloors { spacing, strength }| {
            slider(ui, "spacing, m", spacing, 2.0..=24.0);
            slider(ui, "strength", strength, 0.0..=1.0);
        });
        optional(
            ui,
            "side tunnels",
            side_tunnels,
            Default::default,
            |ui, SideTunnels { join_percent, blind_percent, length }| {
                slider(ui, "caverns joined, %", join_percent, 0.0..=100.0);
                slider(ui, "blind tunnels, %", blind_percent, 0.0..=30.0);
                span(ui, "length, m", length, 1.0..=100.0);
            },
        );
        optional(
            ui,
            "dripstone",
            dripstone,
            Default::default,
            |ui, Dripstone { density, length, girth, stalagmites, columns }| {
                slider(ui, "drips per m²", density, 0.0..=1.0);
                span(ui, "length, m", length, 0.1..=12.0);
                slider(ui, "girth", girth, 0.05..=0.5);
                slider(ui, "stalagmites", stalagmites, 0.0..=1.0);
                slider(ui, "columns", columns, 0.0..=1.0);
            },
        );
        optional(ui, "automaton", automaton, Default::default, automaton_settings);
        optional(ui, "floor plan", floor_plan, Default::default, |ui, plan| {
            floor_plan_settings(ui, plan, depth)
        });
        optional(ui, "terrain", terrain, Default::default, |ui, terrain| {
            terrain_settings(ui, terrain, depth)
        });
    });
    ui.collapsing("Props", |ui| {
        list(ui, props, |count| Scatter { name: format!("prop {count}"), ..Default::default() }, scatter)
    });
}

fn automaton_settings(ui: &mut Ui, Automaton { cell_voxels, fill, rounds, birth, survival }: &mut Automaton) {
    ui.horizontal(|ui| {
        (
            [2, 4, 8, 16].map(|size| ui.selectable_value(cell_voxels, size, size.to_string())),
            ui.label("voxels a cell"),
        )
    });
    slider(ui, "fill", fill, 0.3..=0.7);
    slider(ui, "rounds", rounds, 0..=16);
    slider(ui, "birth", birth, 0..=27);
    slider(ui, "survival", survival, 0..=27);
}

fn floor_plan_settings(
    ui: &mut Ui,
    FloorPlan { layout, cell_size, floor, height, roughness }: &mut FloorPlan,
    depth: f32,
) {
    slider(ui, "cell size, m", cell_size, 1.5..=8.0);
    slider(ui, "height, m", height, 3.0..=16.0);
    slider(ui, "roughness, m", roughness, 0.0..=2.0);
    optional(
        ui,
        "own floor height",
        floor,
        || -depth / 2.0,
        |ui, floor| _ = slider(ui, "m", floor, -depth..=0.0),
    );
    ron(ui, layout);
}

fn terrain_settings(
    ui: &mut Ui,
    Terrain { height, wavelength, octaves, cover, entrance_height }: &mut Terrain,
    depth: f32,
) {
    span(ui, "height, m", height, -depth..=0.0);
    slider(ui, "wavelength, m", wavelength, 8.0..=256.0);
    slider(ui, "octaves", octaves, 1..=8);
    slider(ui, "cover, m", cover, 1.0..=16.0);
    optional(
        ui,
        "limit the entrance's height",
        entrance_height,
        || *height,
        |ui, band| span(ui, "height, m", band, -depth..=0.0),
    );
}

fn scatter(ui: &mut Ui, Scatter { name, density, place }: &mut Scatter) {
    let Placement { on, clearance, spacing, depth, reachable_from, reachable_by } = place;
    text(ui, "name", name);
    slider(ui, "tries per m²", density, 0.0..=1.0);
    choice(
        ui,
        on,
        &[
            ("Floor", Surface::Floor),
            ("Wall", Surface::Wall),
            ("Ceiling", Surface::Ceiling),
            ("Any", Surface::Any),
        ],
    );
    slider(ui, "clearance, m", clearance, 0.0..=4.0);
    slider(ui, "spacing, m", spacing, 0.0..=32.0);
    span(ui, "depth", depth, 0.0..=1.0);
    optional(
        ui,
        "reachable from",
        reachable_from,
        || "entrance".into(),
        |ui, anchor| text(ui, "anchor", anchor),
    );
    optional(ui, "reachable by", reachable_by, Agent::default, ron);
}
