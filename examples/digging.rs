//! Digging, filling and their events. Hold 1 to melt rock, press 2 to cut a doorway, or 3 to fill.
//! Press 4 to hang a lamp, which goes out when its rock is dug away. WASD and the right mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{
    Brush, Cave, CaveCamera, CaveOpened, CavePlugin, CaveViewer, Caves, Rooted, Shape, StartAt, Uprooted,
    VeinMined,
};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, CavePlugin::default()))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Cave::new("digging"));
            commands.spawn((
                CaveCamera::default(),
                FreeCamera::default(),
                CaveViewer::default(),
                StartAt::entrance(),
            ));
        })
        .add_systems(Update, dig)
        .add_observer(|opened: On<CaveOpened>| {
            info!("broke into {:.0} m³ at {}", opened.volume_m3, opened.breach)
        })
        .add_observer(|mined: On<VeinMined>| info!("{} crystals of {}", mined.amount, mined.mineral))
        .add_observer(|lamp: On<Uprooted>, mut commands: Commands| commands.entity(lamp.entity).despawn())
        .run();
}

fn dig(
    mut commands: Commands,
    mut caves: Caves,
    camera: Single<&Transform, With<Camera3d>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) -> Result {
    let Some(hit) = caves.raycast(camera.translation, camera.forward(), 30.0) else { return Ok(()) };
    if keys.pressed(KeyCode::Digit1) {
        caves.dig(Brush::sphere(hit.position, 1.5).gradual(4.0 * time.delta_secs()))?;
    } else if keys.just_pressed(KeyCode::Digit2) {
        let doorway = Shape::Box {
            center: hit.position,
            half_size: Vec3::new(1.0, 1.5, 3.0),
            rotation: camera.rotation.to_scaled_axis(),
        };
        info!("cut {:.1} m³", caves.dig(doorway)?);
    } else if keys.just_pressed(KeyCode::Digit3) {
        info!("added {:.1} m³", caves.fill(Brush::sphere(hit.position, 1.5))?);
    } else if keys.just_pressed(KeyCode::Digit4) {
        let place = Transform::from_translation(hit.position + hit.normal * 0.3);
        commands.spawn((PointLight::default(), place, Rooted::from(hit)));
    }
    Ok(())
}
