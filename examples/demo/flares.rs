//! G throws a flare, which bounces about and burns out.

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_egui::input::egui_wants_any_keyboard_input;
use bevy_rapier3d::prelude::*;

const FLARE_SECONDS: f32 = 45.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (throw_flare.run_if(not(egui_wants_any_keyboard_input)), burn_flares));
}

/// The seconds it has left.
#[derive(Component)]
struct Flare(f32);

fn throw_flare(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    if !keys.just_pressed(KeyCode::KeyG) {
        return;
    }
    let color = Color::srgb(1.0, 0.3, 0.15);
    commands.spawn((
        Flare(FLARE_SECONDS),
        Transform::from_translation(camera.translation() + camera.forward() * 0.55),
        (Mesh3d(meshes.add(Sphere::new(0.1))), NotShadowCaster),
        MeshMaterial3d(materials.add(StandardMaterial { emissive: color.to_linear() * 40.0, ..default() })),
        PointLight { color, range: 14.0, shadow_maps_enabled: true, shadow_map_near_z: 0.05, ..default() },
        (
            RigidBody::Dynamic,
            Collider::ball(0.1),
            Restitution::coefficient(1.0),
            Velocity::linear(camera.forward() * 12.0),
        ),
        Damping { linear_damping: 0.1, angular_damping: 3.0 },
    ));
}

fn burn_flares(
    mut commands: Commands,
    mut flares: Query<(Entity, &mut Flare, &mut PointLight)>,
    time: Res<Time>,
) {
    for (entity, mut flare, mut light) in &mut flares {
        flare.0 -= time.delta_secs();
        light.intensity = 250_000.0 * (flare.0 / 5.0).min(1.0) * (1.0 + 0.1 * (flare.0 * 23.0).sin());
        if flare.0 <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
