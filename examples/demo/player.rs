//! The camera: it flies, or walks and swims on rapier's character controller.

use bevy::{
    input::mouse::AccumulatedMouseMotion,
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use bevy_caves::{CaveCamera, CaveViewer, Caves, StartAt};
use bevy_caves_egui::Workbench;
use bevy_egui::input::{EguiWantsInput, egui_wants_any_keyboard_input};
use bevy_rapier3d::prelude::*;

/// From the middle of the body up to the eyes, in metres.
const EYES: f32 = 0.6;
const GRAVITY: f32 = 18.0;
/// In metres a second.
const SWIM_SPEED: f32 = 2.2;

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
    rise: f32,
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
    // Some systems only confine the pointer, which could then stray onto the panel.
    let middle = window.size() / 2.0;
    if wanted && window.cursor_position().is_some_and(|at| at.distance(middle) > 100.0) {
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
    let cave = caves.at(transform.translation);
    let walking = (player.walking ^ keys.just_pressed(KeyCode::KeyF)) && cave.is_some();
    if std::mem::replace(&mut player.walking, walking) == walking {
        return;
    }
    player.rise = 0.0;
    let Some((_, cave)) = cave.filter(|_| walking) else {
        commands.entity(entity).remove::<(Collider, KinematicCharacterController)>();
        return;
    };
    let size = cave.generator().recipe().player;
    commands.entity(entity).insert((
        Collider::capsule_y(size.height / 2.0 - size.radius, size.radius),
        KinematicCharacterController {
            offset: CharacterLength::Absolute(0.02),
            max_slope_climb_angle: size.max_slope.to_radians(),
            min_slope_slide_angle: size.max_slope.to_radians(),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(0.35),
                min_width: CharacterLength::Absolute(0.1),
                include_dynamic_bodies: false,
            }),
            snap_to_ground: Some(CharacterLength::Absolute(0.3)),
            ..default()
        },
    ));
}

fn travel(
    body: Single<(
        &mut Player,
        &mut Transform,
        Option<&mut KinematicCharacterController>,
        Option<&KinematicCharacterControllerOutput>,
    )>,
    camera: Single<&Transform, (With<Camera3d>, Without<Player>)>,
    keys: Res<ButtonInput<KeyCode>>,
    egui: Res<EguiWantsInput>,
    caves: Caves,
    time: Res<Time>,
) {
    let (mut player, mut body, controller, contact) = body.into_inner();
    let (idle, seconds) = (ButtonInput::default(), time.delta_secs().min(0.1));
    let keys = if egui.wants_any_keyboard_input() { &idle } else { &*keys };
    let wish =
        Vec3::new(axis(keys, KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(keys, KeyCode::KeyW, KeyCode::KeyS))
            .normalize_or_zero();
    let haste = if keys.pressed(KeyCode::ShiftLeft) { 2.5 } else { 1.0 };
    let (heading, climb) =
        (body.rotation * camera.rotation * wish, axis(keys, KeyCode::KeyC, KeyCode::Space));
    let Some(mut controller) = controller else {
        body.translation += (heading + Vec3::Y * climb) * 8.0 * haste * seconds;
        return;
    };
    if let Some(water) = caves.liquid_at(body.translation) {
        // With no key held it floats, with the eyes just clear of the water.
        let float = if heading == Vec3::ZERO && climb == 0.0 { (water.depth - 0.3).min(0.6) } else { 0.0 };
        player.rise.smooth_nudge(&((heading.y + climb) * SWIM_SPEED * haste + float), 4.0, seconds);
        let stroke = (heading * SWIM_SPEED * haste).with_y(player.rise);
        controller.translation = Some((stroke + water.current) * seconds);
    } else {
        let grounded = contact.is_some_and(|contact| contact.grounded) && player.rise <= 0.0;
        player.rise = match grounded {
            true if keys.pressed(KeyCode::Space) => 6.5,
            true => -0.5,
            false => (player.rise - GRAVITY * seconds).max(-40.0),
        };
        controller.translation = Some((body.rotation * wish * 3.5 * haste + Vec3::Y * player.rise) * seconds);
    }
}
