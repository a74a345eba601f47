//! F5 saves the cave and F9 loads it: in a file, or in a browser until the page is closed.

use bevy::prelude::*;
use bevy_caves::{Cave, CaveReady, Caves, StartAt};
use bevy_egui::input::egui_wants_any_keyboard_input;

use crate::player::Player;

#[cfg(not(target_arch = "wasm32"))]
#[derive(Default)]
struct Slot;

#[cfg(not(target_arch = "wasm32"))]
impl Slot {
    const PATH: &str = "quick.cavesave";

    fn save(&mut self, caves: &mut Caves, cave: Entity) {
        caves.save(cave, Self::PATH);
    }

    fn load(&self, caves: &mut Caves, cave: Entity) {
        caves.load(cave, Self::PATH);
    }
}

#[cfg(target_arch = "wasm32")]
#[derive(Default)]
struct Slot(Option<Vec<u8>>);

#[cfg(target_arch = "wasm32")]
impl Slot {
    fn save(&mut self, caves: &mut Caves, cave: Entity) {
        self.0 = caves.to_bytes(cave, default()).or(self.0.take());
    }

    fn load(&self, caves: &mut Caves, cave: Entity) {
        self.0.iter().for_each(|bytes| caves.load_bytes(cave, bytes.clone()));
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, save_or_load.run_if(not(egui_wants_any_keyboard_input))).add_observer(leave_rock);
}

fn save_or_load(
    mut caves: Caves,
    cave: Single<Entity, With<Cave>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
    player: Single<Entity, With<Player>>,
    mut slot: Local<Slot>,
) {
    if keys.just_pressed(KeyCode::F5) {
        slot.save(&mut caves, *cave);
    } else if keys.just_pressed(KeyCode::F9) {
        slot.load(&mut caves, *cave);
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
