//! A walker and a bat chase the camera. Press 1 to bore a tunnel to each, and they take it at once.
//! WASD and the right mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{
    Brush, Cave, CaveDug, CavePlugin, CaveReady, CaveViewer, Caves, StartAt,
    caves_core::navigate::{Agent, Budget, NoPath},
};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, CavePlugin::default()))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Cave::new("creatures"));
            commands.spawn((
                Camera3d::default(),
                PointLight::default(),
                FreeCamera::default(),
                CaveViewer::default(),
                StartAt::entrance(),
            ));
        })
        .add_systems(Update, (bore, plan, follow).chain())
        .add_observer(spawn_creatures)
        // Paths come from the rock as it is, so there is nothing to rebuild: only think again.
        .add_observer(|_: On<CaveDug>, mut creatures: Query<&mut Creature>| {
            creatures.iter_mut().for_each(|mut creature| creature.think_in = 0.0)
        })
        .run();
}

#[derive(Component)]
struct Creature {
    agent: Agent,
    color: Color,
    /// What is left of its way, with the next point last.
    way: Vec<Vec3>,
    /// In seconds.
    think_in: f32,
}

fn spawn_creatures(
    _: On<CaveReady>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let kinds = [
        (Agent::default(), Mesh::from(Capsule3d::new(0.4, 1.0)), Color::srgb(1.0, 0.3, 0.2)),
        (Agent::Flyer { radius: 0.3 }, Mesh::from(Sphere::new(0.25)), Color::srgb(0.3, 1.0, 0.4)),
    ];
    for (agent, mesh, color) in kinds {
        let material = materials.add(StandardMaterial { emissive: color.to_linear(), ..default() });
        let creature = Creature { agent, color, way: Vec::new(), think_in: 0.0 };
        commands.spawn((
            creature,
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(material),
            StartAt::anchor("hall"),
        ));
    }
}

fn bore(
    mut caves: Caves,
    camera: Single<&Transform, With<Camera3d>>,
    creatures: Query<&Transform, With<Creature>>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    for creature in creatures.iter().filter(|_| keys.just_pressed(KeyCode::Digit1)) {
        if let Err(error) = caves.dig(Brush::capsule(
            camera.translation + Vec3::Y * 0.4,
            creature.translation + Vec3::Y * 0.5,
            1.4,
        )) {
            info!("too far to bore: {error}");
        }
    }
}

fn plan(
    caves: Caves,
    camera: Single<&Transform, With<Camera3d>>,
    mut creatures: Query<(&mut Creature, &Transform), Without<StartAt>>,
    time: Res<Time>,
) {
    for (mut creature, transform) in &mut creatures {
        creature.think_in -= time.delta_secs();
        if creature.think_in > 0.0 {
            continue;
        }
        // A walker makes for the floor under the camera.
        let floor = caves
            .raycast(camera.translation, Vec3::NEG_Y, 50.0)
            .filter(|_| matches!(creature.agent, Agent::Walker { .. }));
        let goal = floor.map_or(camera.translation, |floor| floor.position + Vec3::Y);
        let way_to = |goal| caves.find_path(transform.translation, goal, &creature.agent, Budget::default());
        let path = way_to(goal).or_else(|reason| match reason {
            NoPath::Unreachable { nearest } | NoPath::OverBudget { nearest } => way_to(nearest),
            other => Err(other),
        });
        creature.way = path.map_or_else(|_| Vec::new(), |path| path.points.into_iter().rev().collect());
        creature.think_in = 0.5;
    }
}

fn follow(
    mut gizmos: Gizmos,
    mut creatures: Query<(&mut Creature, &mut Transform)>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    time: Res<Time>,
) {
    for (mut creature, mut transform) in &mut creatures {
        let mut stride = if transform.translation.distance(camera.translation()) > 3.0 {
            3.0 * time.delta_secs()
        } else {
            0.0
        };
        while let Some(&next) = creature.way.last().filter(|_| stride > 0.0) {
            let gap = transform.translation.distance(next);
            transform.translation = transform.translation.move_towards(next, stride);
            creature.way.pop_if(|_| gap <= stride);
            stride -= gap;
        }
        gizmos.linestrip(creature.way.iter().copied().chain([transform.translation]), creature.color);
    }
}
