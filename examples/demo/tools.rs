//! What the player does to the cave: dig, mine, fill, paint, smooth, flatten, pour, undo and redo.

use std::{fmt, hash::Hash};

use bevy::prelude::*;
use bevy_caves::{Brush, Cave, CaveHit, Caves, LoadedCave, StartAt};
use bevy_egui::input::egui_wants_any_keyboard_input;

use crate::{hud::Hud, player::Player};

/// In metres.
const REACH: f32 = 14.0;
const BRUSH_RADIUS: f32 = 1.4;
/// Metres a second, in rock of hardness 1.
const MELT_RATE: f32 = 5.0;
/// Cubic metres a second.
const POUR_RATE: f32 = 15.0;
/// The first digs all that can be dug.
const POWERS: [Option<f32>; 4] = [None, Some(1.0), Some(2.0), Some(3.0)];

pub fn plugin(app: &mut App) {
    let with_keys = (choose, choose_material, rewind).run_if(not(egui_wants_any_keyboard_input));
    app.init_resource::<Kit>().add_systems(Update, (with_keys, use_beam).chain());
}

#[derive(Clone, Copy, Debug, Default)]
enum Tool {
    #[default]
    Dig,
    Paint,
    Smooth,
    Flatten,
    Water,
    Lava,
}

/// What the player has in hand. As text, it says so.
#[derive(Resource, Default)]
pub struct Kit {
    tool: Tool,
    /// What it fills and paints with.
    material: String,
    /// A place in [`POWERS`].
    power: usize,
    /// The rock under the crosshair, in words.
    pub aimed_at: String,
}

impl fmt::Display for Kit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let power = POWERS[self.power].map_or("full power".into(), |power| format!("power {power}"));
        write!(f, "{:?} · {} · {power}", self.tool, self.material)
    }
}

/// A tap that begins and ends within one frame counts too.
fn is_held<T: Copy + Eq + Hash + Send + Sync>(input: &ButtonInput<T>, button: T) -> bool {
    input.pressed(button) || input.just_pressed(button)
}

fn choose(mut kit: ResMut<Kit>, keys: Res<ButtonInput<KeyCode>>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Digit1 => kit.tool = Tool::Dig,
            KeyCode::Digit2 => kit.tool = Tool::Paint,
            KeyCode::Digit3 => kit.tool = Tool::Smooth,
            KeyCode::Digit4 => kit.tool = Tool::Flatten,
            KeyCode::Digit5 => kit.tool = Tool::Water,
            KeyCode::Digit6 => kit.tool = Tool::Lava,
            KeyCode::KeyR => kit.power = (kit.power + 1) % POWERS.len(),
            _ => {}
        }
    }
}

/// M takes the next material. A new cave may lack the one in hand, and then its first is taken.
fn choose_material(mut kit: ResMut<Kit>, keys: Res<ButtonInput<KeyCode>>, cave: Single<&LoadedCave>) {
    let materials = cave.materials();
    let diggable = materials.iter().filter(|material| material.hardness.is_some());
    let mut from_here = diggable.clone().skip_while(|material| material.name != kit.material);
    let chosen = from_here.nth(keys.just_pressed(KeyCode::KeyM).into()).or(diggable.clone().next());
    kit.material = chosen.unwrap_or(&materials[materials.bedrock()]).name.clone();
}

/// One edit a frame, so that a stroke of the beam runs backwards as fast as it was made.
fn rewind(
    mut commands: Commands,
    mut caves: Caves,
    mut hud: ResMut<Hud>,
    cave: Single<Entity, (With<Cave>, With<LoadedCave>)>,
    player: Single<(Entity, &Transform), With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    let result = match (is_held(&keys, KeyCode::KeyZ), is_held(&keys, KeyCode::KeyY)) {
        (true, false) => caves.undo(*cave),
        (false, true) => caves.redo(*cave),
        _ => return,
    };
    if result.is_err() {
        hud.tell("Nothing more to undo or redo".into());
    } else if caves.region_at(player.1.translation).is_some_and(|region| !region.open) {
        // The cave round the player has been sealed again, and is no longer drawn.
        commands.entity(player.0).insert(StartAt::entrance());
    }
}

fn use_beam(
    mut caves: Caves,
    mut kit: ResMut<Kit>,
    mut hud: ResMut<Hud>,
    mouse: Res<ButtonInput<MouseButton>>,
    player: Single<(&Player, &GlobalTransform)>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    time: Res<Time>,
    mut had_mouse: Local<bool>,
    mut stroke_start: Local<Option<CaveHit>>,
) {
    let hit = caves.raycast(camera.translation(), camera.forward(), REACH).filter(|_| player.0.has_mouse);
    // The click that takes the mouse must not dig.
    let hit = hit.filter(|_| *had_mouse);
    *had_mouse = player.0.has_mouse;
    let power = POWERS[kit.power];
    kit.aimed_at = match hit.and_then(|hit| caves.material_of(hit)) {
        Some(rock) if rock.resists(power) => format!("{}: too hard", rock.name),
        rock => rock.map_or_else(String::new, |rock| rock.name.clone()),
    };
    *stroke_start = stroke_start.or(hit).filter(|_| is_held(&mouse, MouseButton::Left));
    let Some(hit) = hit else { return };

    let ball = |center| Brush { power, ..Brush::sphere(center, BRUSH_RADIUS) };
    let beam = |center| ball(center).gradual(MELT_RATE * time.delta_secs());
    let result = match (kit.tool, *stroke_start) {
        (Tool::Dig, Some(_)) => match caves.nearest_vein(hit.position, 0.8) {
            Some((cave, vein)) => caves.mine(cave, vein, time.delta_secs()).map(f32::from),
            None => caves.dig(beam(hit.position)),
        },
        (Tool::Paint, Some(_)) => caves.paint(ball(hit.position), &kit.material),
        (Tool::Smooth, Some(_)) => caves.smooth(beam(hit.position)),
        // The whole stroke keeps to the plane where it began.
        (Tool::Flatten, Some(start)) => {
            let center = hit.position - (hit.position - start.position).project_onto(start.normal);
            caves.flatten(beam(center), start.normal)
        }
        (tool @ (Tool::Water | Tool::Lava), Some(_)) => {
            let liquid = if matches!(tool, Tool::Lava) { "lava" } else { "water" };
            caves
                .pour(hit.position - camera.forward() * 0.3, liquid, POUR_RATE * time.delta_secs())
                .map(|()| 0.0)
        }
        // Never so near that the player is buried.
        (_, None)
            if is_held(&mouse, MouseButton::Right)
                && hit.position.distance(player.1.translation()) > BRUSH_RADIUS + 1.2 =>
        {
            caves.fill_with(beam(hit.position), &kit.material)
        }
        _ => return,
    };
    if let Err(error) = result {
        hud.tell(error.to_string());
    }
}
