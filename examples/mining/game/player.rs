//! The miner's body: looking, walking, and holding its breath.

use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*};
use bevy_caves::{CaveViewer, CaveWalker, Caves, KeyCarrier};

use super::{Miner, Screen, Underground};

/// From the middle of the body up to the eyes, in metres.
const EYES: f32 = 0.6;
/// In radians for each pixel.
pub const MOUSE_TURN: f32 = 0.002;
/// In radians a second.
const KEY_TURN: f32 = 1.5;
/// How long a breath lasts, and then how long it takes to drown, in seconds.
const BREATH: f32 = 20.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (look, walk, breathe).chain().in_set(Steering).run_if(in_state(Screen::Playing)))
        .add_systems(OnExit(Screen::Playing), |mut walker: Single<&mut CaveWalker>| {
            (walker.heading, walker.jumps) = (Vec3::ZERO, false)
        });
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Steering;

/// Its `Transform` only ever turns about y.
#[derive(Component, Default)]
#[require(CaveWalker, KeyCarrier, CaveViewer, DespawnOnExit::<Underground>(Underground))]
pub struct Player {
    /// How far up it looks, in radians.
    pub pitch: f32,
}

impl Player {
    pub fn eyes(&self, body: &Transform) -> Transform {
        *body * Transform::from_xyz(0.0, EYES, 0.0).with_rotation(Quat::from_rotation_x(self.pitch))
    }
}

fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

fn look(
    player: Single<(&mut Player, &mut Transform)>,
    mouse: Res<AccumulatedMouseMotion>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut player, mut body) = player.into_inner();
    let arrows = Vec2::new(
        axis(&keys, KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(&keys, KeyCode::ArrowUp, KeyCode::ArrowDown),
    );
    let turn = mouse.delta * MOUSE_TURN + arrows * KEY_TURN * time.delta_secs();
    body.rotate_y(-turn.x);
    player.pitch = (player.pitch - turn.y).clamp(-1.5, 1.5);
}

fn walk(player: Single<(&Player, &Transform, &mut CaveWalker)>, keys: Res<ButtonInput<KeyCode>>) {
    let (player, body, mut walker) = player.into_inner();
    let wish =
        Vec3::new(axis(&keys, KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(&keys, KeyCode::KeyW, KeyCode::KeyS));
    walker.heading = player.eyes(body).rotation * wish.normalize_or_zero();
    walker.jumps = keys.pressed(KeyCode::Space);
}

fn breathe(caves: Caves, player: Single<(&Player, &Transform)>, mut miner: ResMut<Miner>, time: Res<Time>) {
    let spent = time.delta_secs() / BREATH;
    if caves.liquid_at(player.0.eyes(player.1).translation).is_none() {
        miner.breath = (miner.breath + 5.0 * spent).min(1.0);
    } else if miner.breath > 0.0 {
        miner.breath -= spent;
    } else {
        miner.health -= spent;
    }
}
