//! F5 saves the cave and F9 loads it.

use bevy::prelude::*;
use bevy_caves::{Cave, CaveReady, Caves, StartAt};
use bevy_egui::input::egui_wants_any_keyboard_input;

use crate::player::Player;

const PATH: &str = "quick.cavesave";

pub fn plugin(app: &mut App) {
    app.add_systems(Update, save_or_load.run_if(not(egui_wants_any_keyboard_input))).add_observer(leave_rock);
}

fn save_or_load(
    mut caves: Caves,
    cave: Single<Entity, With<Cave>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
    player: Single<Entity, With<Player>>,
) {
    if keys.just_pressed(KeyCode::F5) {
        caves.save(*cave, PATH);
    } else if keys.just_pressed(KeyCode::F9) {
        caves.load(*cave, PATH);
        commands.entity(*player).insert(Loading);
    }
}

#[derive(Component)]
struct Loading;

/// The player may be standing in a tunnel that the save does not have.
fn leave_rock(
    _: On<CaveReady>,
    mut commands: Commands,
    caves: Caves,
    player: Single<(Entity, &Transform), With<Loading>>,
) {
    let is_lost = caves.region_at(player.1.translation).is_none_or(|region| !region.open);
    commands.entity(player.0).remove::<Loading>().insert_if(StartAt::entrance(), || is_lost);
}
