//! Fly or walk through a cave, dig it, sculpt it, mine it, and reshape it from the workbench.
//!
//! `cargo run --release --example demo`. With `-- --gallery FOLDER` it takes the README's pictures
//! and exits; with `-- --random FOLDER`, pictures from random places and seeds; with `-- --cracks FOLDER`,
//! pictures of far views against magenta, in which it counts the cracks. `scripts/build-web` builds it
//! for a browser.

mod breach;
mod flares;
#[cfg(not(target_arch = "wasm32"))]
mod gallery;
mod horizon;
mod hud;
mod keys;
#[cfg(target_arch = "wasm32")]
mod link;
mod player;
mod prospector;
mod quick_save;
#[cfg(feature = "audio")]
mod rumble;
mod tools;

use bevy::{asset::AssetMetaCheck, prelude::*, render::RenderPlugin};
use bevy_caves::{Cave, CavePlugin, Recipe};
use bevy_caves_egui::WorkbenchPlugin;
use bevy_rapier3d::prelude::{NoUserData, RapierPhysicsPlugin};

const PRESETS: [&str; 15] = [
    "grotto",
    "flooded",
    "ice",
    "lava_tubes",
    "geode",
    "dungeon",
    "hillside",
    "horizon",
    "seams",
    "mine",
    "mission",
    "walk",
    "endless",
    "karst",
    "underworld",
];

fn preset_path(name: &str) -> String {
    format!("caves/{name}.cave.ron")
}

fn first_recipe() -> Recipe {
    // The beam makes an edit in every frame.
    Recipe { undo_steps: 1024, ..default() }
}

fn main() -> AppExit {
    let window = Window { title: "bevy_caves".into(), fit_canvas_to_parent: true, ..default() };
    // A picture must not be taken before its shaders are ready.
    let render = RenderPlugin { synchronous_pipeline_compilation: std::env::args().len() > 1, ..default() };
    // A web server would answer a request for each asset's `.meta` file with an error.
    let assets = AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                .set(render)
                .set(assets),
            RapierPhysicsPlugin::<NoUserData>::default(),
            CavePlugin::default(),
            WorkbenchPlugin { presets: PRESETS.map(preset_path).into() },
        ))
        .add_plugins((
            player::plugin,
            tools::plugin,
            flares::plugin,
            keys::plugin,
            prospector::plugin,
            breach::plugin,
            horizon::plugin,
            hud::plugin,
            quick_save::plugin,
            #[cfg(not(target_arch = "wasm32"))]
            gallery::plugin,
            #[cfg(target_arch = "wasm32")]
            link::plugin,
        ))
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(Cave::default().with_recipe(first_recipe()))
        })
        .run()
}
