//! The cue when digging breaks into a sealed cave: a flash of cold light, and a shake.

use bevy::prelude::*;
use bevy_caves::CaveOpened;

const SECONDS: f32 = 2.5;

pub fn plugin(app: &mut App) {
    app.add_observer(begin).add_systems(Update, fade);
    #[cfg(feature = "audio")]
    app.add_plugins(crate::rumble::plugin);
}

/// The seconds it has left.
#[derive(Component)]
struct Flash(f32);

fn begin(opened: On<CaveOpened>, mut commands: Commands) {
    let light = PointLight {
        color: Color::srgb(0.5, 0.8, 1.0),
        intensity: 0.0,
        range: 25.0,
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((Flash(SECONDS), light, Transform::from_translation(opened.breach)));
}

fn fade(
    mut commands: Commands,
    mut flashes: Query<(Entity, &mut Flash, &mut PointLight)>,
    mut camera: Single<&mut Transform, With<Camera3d>>,
    time: Res<Time>,
) {
    for (entity, mut flash, mut light) in &mut flashes {
        flash.0 = (flash.0 - time.delta_secs()).max(0.0);
        let strength = (flash.0 / SECONDS).powi(2);
        light.intensity = 600_000.0 * strength;
        camera.translation.x = 0.06 * strength * (flash.0 * 45.0).sin();
        if flash.0 == 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
