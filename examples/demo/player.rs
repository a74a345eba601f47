//! The camera: it flies, or walks and swims.

use bevy::{
    input::mouse::AccumulatedMouseMotion,
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use bevy_caves::{CaveCamera, CaveViewer, CaveWalker, Caves, KeyCarrier, StartAt};
use bevy_caves_egui::Workbench;
use bevy_egui::input::{EguiWantsInput, egui_wants_any_keyboard_input};

/// From the middle of the body up to the eyes, in metres.
const EYES: f32 = 0.6;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(
        Update,
        (grab_mouse, (look, switch_mode).run_if(not(egui_wants_any_keyboard_input)), travel).chain(),
    );
}

/// The body, which only ever turns about y. Its child is the camera.
#[derive(Component, Default)]
pub struct Player {
    pub walking: bool,
    /// Whether the mouse steers and digs, and not the panel.
    pub has_mouse: bool,
}

fn spawn(mut commands: Commands) {
    let camera = (
        CaveCamera::default(),
        Projection::from(PerspectiveProjection { fov: 1.1, ..default() }),
        Transform::from_xyz(0.0, EYES, 0.0),
    );
    commands.spawn((
        Player::default(),
        CaveViewer::default(),
        KeyCarrier::default(),
        StartAt::entrance(),
        Visibility::default(),
        children![camera],
    ));
}

fn grab_mouse(
    mut player: Single<&mut Player>,
    window: Single<(&mut Window, &mut CursorOptions), With<PrimaryWindow>>,
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    egui: Res<EguiWantsInput>,
    mut bench: ResMut<Workbench>,
    mut pressed_on_cave: Local<bool>,
) {
    let (mut window, mut cursor) = window.into_inner();
    if mouse.just_pressed(MouseButton::Left) {
        *pressed_on_cave = !egui.wants_any_pointer_input();
    }
    // On release, so that the click that takes the mouse does not dig.
    let take = *pressed_on_cave && mouse.just_released(MouseButton::Left) && !egui.wants_any_pointer_input();
    let wanted = (player.has_mouse || take) && !keys.just_pressed(KeyCode::Escape) && !bench.outside;
    bench.open ^= keys.just_pressed(KeyCode::Tab) && !egui.wants_keyboard_input();
    if std::mem::replace(&mut player.has_mouse, wanted) != wanted {
        (cursor.visible, cursor.grab_mode) =
            if wanted { (false, CursorGrabMode::Locked) } else { (true, CursorGrabMode::None) };
    }
    // Some systems only confine the pointer, which could then stray onto the panel. A page locks it, and cannot move it.
    let middle = window.size() / 2.0;
    if wanted
        && cfg!(not(target_arch = "wasm32"))
        && window.cursor_position().is_some_and(|at| at.distance(middle) > 100.0)
    {
        window.set_cursor_position(Some(middle));
    }
}

fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

fn look(
    body: Single<(&Player, &mut Transform)>,
    mut camera: Single<&mut Transform, (With<Camera3d>, Without<Player>)>,
    motion: Res<AccumulatedMouseMotion>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (player, mut body) = body.into_inner();
    let arrows = Vec2::new(
        axis(&keys, KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(&keys, KeyCode::ArrowUp, KeyCode::ArrowDown),
    );
    let turn = arrows * 1.5 * time.delta_secs() + motion.delta * 0.002 * f32::from(player.has_mouse);
    if turn != Vec2::ZERO {
        body.rotate_y(-turn.x);
        camera.rotation =
            Quat::from_rotation_x((camera.rotation.to_euler(EulerRot::XYZ).0 - turn.y).clamp(-1.55, 1.55));
    }
}

fn switch_mode(
    mut commands: Commands,
    body: Single<(Entity, &mut Player, &Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    caves: Caves,
) {
    let (entity, mut player, transform) = body.into_inner();
    // A walker in rock, as after a fill or a change of recipe, is lifted out. Outside a cave it would fall.
    let walking =
        (player.walking ^ keys.just_pressed(KeyCode::KeyF)) && caves.at(transform.translation).is_some();
    match (std::mem::replace(&mut player.walking, walking), walking) {
        (false, true) => _ = commands.entity(entity).insert(CaveWalker::default()),
        (true, false) => _ = commands.entity(entity).remove::<CaveWalker>(),
        _ => {}
    }
}

fn travel(
    body: Single<(&mut Transform, Option<&mut CaveWalker>), With<Player>>,
    camera: Single<&Transform, (With<Camera3d>, Without<Player>)>,
    keys: Res<ButtonInput<KeyCode>>,
    egui: Res<EguiWantsInput>,
    time: Res<Time>,
) {
    let (mut body, walker) = body.into_inner();
    let (idle, seconds) = (ButtonInput::default(), time.delta_secs().min(0.1));
    let keys = if egui.wants_any_keyboard_input() { &idle } else { &*keys };
    let wish =
        Vec3::new(axis(keys, KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(keys, KeyCode::KeyW, KeyCode::KeyS))
            .normalize_or_zero();
    let haste = if keys.pressed(KeyCode::ShiftLeft) { 2.5 } else { 1.0 };
    let (heading, climb) =
        (body.rotation * camera.rotation * wish, axis(keys, KeyCode::KeyC, KeyCode::Space));
    match walker {
        Some(mut walker) => {
            let dive = if walker.is_swimming() { climb.min(0.0) } else { 0.0 };
            (walker.heading, walker.jumps) = ((heading + Vec3::Y * dive) * haste, climb > 0.0);
        }
        None => body.translation += (heading + Vec3::Y * climb) * 8.0 * haste * seconds,
    }
}
