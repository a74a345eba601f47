//! A short, whole game. Dig the gold that you owe, find the key to the vault, and get past what is in it to the way out.
//!
//! `cargo run --release --example mining`, or with `-- avian` on that physics engine.

mod game;
mod hud;
mod menu;
mod models;

use bevy::prelude::*;
use bevy_caves::CavePlugin;
use bevy_egui::EguiPlugin;
use bevy_rapier3d::prelude::{NoUserData, RapierPhysicsPlugin};

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, EguiPlugin::default(), CavePlugin::default()));
    if std::env::args().any(|argument| argument == "avian") {
        app.add_plugins(avian3d::PhysicsPlugins::default());
    } else {
        app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default());
    }
    app.insert_resource(game::SaveFile("mining.cavesave".into()))
        .add_plugins((game::plugin, menu::plugin, hud::plugin, models::plugin))
        .run()
}
