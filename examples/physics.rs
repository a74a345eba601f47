//! Balls in a cave. Space throws one, and 1 digs the floor from under them all. WASD and the right
//! mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{
    Brush, Cave, CaveCamera, CaveCollider, CavePhysics, CavePlugin, CaveViewer, Caves, StartAt,
};
use bevy_rapier3d::prelude::*;

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            FreeCameraPlugin,
            RapierPhysicsPlugin::<NoUserData>::default(),
            CavePlugin::default(),
        ))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((
                Cave::new("physics"),
                CavePhysics { friction: Friction::coefficient(1.0), ..default() },
            ));
            commands.spawn((
                CaveCamera::default(),
                FreeCamera::default(),
                CaveViewer::default(),
                StartAt::entrance(),
            ));
        })
        .add_systems(Update, (throw, undermine, hear_rock))
        .run();
}

fn throw(
    mut commands: Commands,
    camera: Single<&Transform, With<Camera3d>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    if keys.just_pressed(KeyCode::Space) {
        commands.spawn((
            (Mesh3d(meshes.add(Sphere::new(0.3))), MeshMaterial3d(materials.add(Color::srgb(0.9, 0.2, 0.1)))),
            Transform::from_translation(camera.translation),
            (
                RigidBody::Dynamic,
                Collider::ball(0.3),
                Velocity::linear(camera.forward() * 8.0),
                ActiveEvents::COLLISION_EVENTS,
            ),
        ));
    }
}

fn undermine(
    mut caves: Caves,
    balls: Query<&Transform, With<Velocity>>,
    keys: Res<ButtonInput<KeyCode>>,
) -> Result {
    for ball in balls.iter().filter(|_| keys.just_pressed(KeyCode::Digit1)) {
        caves.dig(Brush::sphere(ball.translation - Vec3::Y, 1.2))?;
    }
    Ok(())
}

fn hear_rock(mut collisions: MessageReader<CollisionEvent>, rock: Query<&CaveCollider>) {
    for collision in collisions.read() {
        if let CollisionEvent::Started(a, b, _) = *collision
            && rock.iter_many([a, b]).next().is_some()
        {
            info!("a ball hit the rock");
        }
    }
}
