//! P marks the nearest ore, through the rock.

use bevy::prelude::*;
use bevy_caves::{CaveFind, CaveReady, Caves};
use bevy_egui::input::egui_wants_any_keyboard_input;

use crate::hud::Hud;

/// In metres.
const RADIUS: f32 = 32.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Prospector>()
        .add_systems(Update, search.run_if(not(egui_wants_any_keyboard_input)))
        .add_observer(|_: On<CaveReady>, mut prospector: ResMut<Prospector>| prospector.find = None);
}

#[derive(Resource, Default)]
pub struct Prospector {
    pub find: Option<CaveFind>,
}

fn search(
    caves: Caves,
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    mut prospector: ResMut<Prospector>,
    mut hud: ResMut<Hud>,
) {
    prospector.find.take_if(|ore| !caves.is_solid(ore.position));
    if !keys.just_pressed(KeyCode::KeyP) {
        return;
    }
    prospector.find = caves.nearest_ore(camera.translation(), RADIUS);
    let Some(ore) = &prospector.find else { return hud.tell(format!("No ore within {RADIUS} m")) };
    let offset = camera.rotation().inverse() * (ore.position - camera.translation());
    let ways = [
        (-offset.z, "ahead"),
        (offset.z, "behind you"),
        (-offset.x, "to the left"),
        (offset.x, "to the right"),
        (offset.y, "above"),
        (-offset.y, "below"),
    ];
    let way = ways.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |(_, way)| way);
    hud.tell(format!("There is {} {:.0} m {way}", ore.material, ore.distance));
}
