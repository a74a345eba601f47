//! Spiders pour over the walls and roof towards the camera, with bats among them. Click to bore a tunnel, and
//! they take it. Hold F to scare them off. WASD and the right mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{
    Brush, Cave, CaveCamera, CavePlugin, CaveReady, CaveViewer, Caves, Chase, SharedField, StartAt,
    caves_core::{Placement, Surface, navigate::Agent},
};

const RADIUS: f32 = 0.2;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, CavePlugin::default()))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Cave::new("creatures"));
            commands.spawn((
                CaveCamera::default(),
                FreeCamera::default(),
                CaveViewer::default(),
                StartAt::entrance(),
            ));
        })
        .add_systems(Update, (bore, scare))
        .add_observer(spawn_swarms)
        .run();
}

fn spawn_swarms(
    ready: On<CaveReady>,
    mut commands: Commands,
    caves: Caves,
    camera: Single<Entity, With<Camera3d>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let kinds = [
        (Agent::Crawler { radius: RADIUS }, 900, spider(), Color::srgb(0.9, 0.15, 0.05)),
        (Agent::Flyer { radius: RADIUS }, 100, bat(), Color::srgb(0.3, 0.9, 0.5)),
    ];
    for (agent, count, mesh, color) in kinds {
        // However many creatures there are, they share this one field.
        let field = commands.spawn(SharedField::new(agent, *camera)).id();
        let glow = StandardMaterial { emissive: color.to_linear() * 0.3, ..color.into() };
        let look = (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(glow)));
        let place = Placement { on: Surface::Any, spacing: 1.0, ..default() };
        for (number, spot) in
            caves.find_spots(ready.entity, &place, count, count as u64)?.into_iter().enumerate()
        {
            let chase = Chase {
                speed: 2.0 + 0.1 * (number % 20) as f32,
                stop_within: 6.0,
                room: Some(0.4),
                ..Chase::new(field)
            };
            commands.spawn((
                chase,
                look.clone(),
                Transform::from_translation(spot.position + spot.normal * RADIUS),
            ));
        }
    }
    Ok(())
}

fn bore(mut caves: Caves, camera: Single<&Transform, With<Camera3d>>, mouse: Res<ButtonInput<MouseButton>>) {
    let tunnel = Brush::capsule(camera.translation, camera.translation + camera.forward() * 20.0, 1.4);
    if mouse.just_pressed(MouseButton::Left)
        && let Err(error) = caves.dig(tunnel)
    {
        info!("cannot bore here: {error}");
    }
}

fn scare(mut chases: Query<&mut Chase>, keys: Res<ButtonInput<KeyCode>>) {
    chases.iter_mut().for_each(|mut chase| chase.flees = keys.pressed(KeyCode::KeyF));
}

/// A body with eight legs, which reach down to the rock.
fn spider() -> Mesh {
    let body = Sphere::new(0.6 * RADIUS).mesh().uv(8, 6).scaled_by(Vec3::new(1.0, 0.7, 1.4));
    let legs = [0.5, 1.2, 1.9, 2.6].into_iter().flat_map(|angle| [angle, -angle]).map(|angle| {
        let leg = Mesh::from(Cuboid::new(0.025, 0.025, 2.0 * RADIUS)).translated_by(Vec3::NEG_Z * RADIUS);
        leg.rotated_by(Quat::from_rotation_y(angle) * Quat::from_rotation_x(-0.55))
    });
    joined(body, legs)
}

fn bat() -> Mesh {
    let wings = [1.0, -1.0].map(|side| {
        let wing =
            Mesh::from(Cuboid::new(1.5 * RADIUS, 0.02, 0.8 * RADIUS)).translated_by(Vec3::X * side * RADIUS);
        wing.rotated_by(Quat::from_rotation_z(0.4 * side))
    });
    joined(Sphere::new(0.4 * RADIUS).mesh().uv(8, 6), wings)
}

fn joined(mut body: Mesh, parts: impl IntoIterator<Item = Mesh>) -> Mesh {
    parts.into_iter().for_each(|part| body.merge(&part).expect("primitives have the same attributes"));
    body
}
