//! A 3D minimap of what the player has seen. WASD and the right mouse button fly, and Space digs.

use bevy::{
    camera::{Viewport, visibility::RenderLayers},
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{
    Brush, Cave, CaveCamera, CaveExplorer, CaveMinimap, CavePlugin, CaveViewer, Caves, StartAt,
};

/// Only the map's camera sees this layer.
const MAP: RenderLayers = RenderLayers::layer(1);

#[derive(Component)]
struct MapCamera;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, CavePlugin::default()))
        .add_systems(Startup, set_up)
        .add_systems(Update, (follow_player, dig))
        .run();
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let cave = commands.spawn(Cave::new("minimap")).id();
    let minimap = CaveMinimap::new(cave, materials.add(Color::srgb(0.3, 0.6, 0.8)));
    commands.spawn((minimap, MAP, ChildOf(cave)));

    let arrow = (
        Mesh3d(meshes.add(Cone::new(1.0, 3.0))),
        MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..Color::srgb(1.0, 0.4, 0.1).into() })),
        Transform::from_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::NEG_Z)),
        MAP,
    );
    commands.spawn((
        CaveCamera::default(),
        FreeCamera::default(),
        CaveViewer::default(),
        CaveExplorer { radius: 40.0 },
        StartAt::entrance(),
        children![arrow],
    ));

    let camera = Camera { order: 1, clear_color: ClearColorConfig::None, ..default() };
    commands.spawn((MapCamera, Camera3d::default(), camera, MAP));
    let light = DirectionalLight { illuminance: 2500.0, ..default() };
    commands.spawn((light, Transform::default().looking_to(Vec3::new(1.0, -1.0, 0.4), Vec3::Y), MAP));
}

/// Keeps the map in the top right corner, looking down over the player's shoulder.
fn follow_player(
    window: Single<&Window>,
    player: Single<&Transform, With<CaveExplorer>>,
    map: Single<(&mut Camera, &mut Transform), (With<MapCamera>, Without<CaveExplorer>)>,
) {
    let (mut camera, mut transform) = map.into_inner();
    let side = (window.physical_size().min_element() / 2).max(1);
    let physical_position = UVec2::new(window.physical_width().saturating_sub(side), 0);
    camera.viewport = Some(Viewport { physical_position, physical_size: UVec2::splat(side), ..default() });
    let behind = player.right().cross(Vec3::Y);
    *transform = Transform::from_translation(player.translation + behind * 30.0 + Vec3::Y * 50.0)
        .looking_at(player.translation, Vec3::Y);
}

fn dig(
    mut caves: Caves,
    player: Single<&Transform, With<CaveExplorer>>,
    keys: Res<ButtonInput<KeyCode>>,
) -> Result {
    if keys.just_pressed(KeyCode::Space)
        && let Some(hit) = caves.raycast(player.translation, player.forward(), 30.0)
    {
        caves.dig(Brush::sphere(hit.position, 2.0))?;
    }
    Ok(())
}
