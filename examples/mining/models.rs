//! The camera, and a shape for each thing in the cave.

use bevy::{color::palettes::css, light::NotShadowCaster, prelude::*};
use bevy_caves::{CaveCamera, CaveLamp, CaveProp, CaveReady, Caves, PropUnsupported};

use crate::game::{
    Screen, Underground,
    player::{Player, Steering},
    vault::{SPIDER_RADIUS, Spider},
};

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::BLACK))
        .init_resource::<SpiderLook>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(CaveCamera::default()))
        .add_systems(Update, hold_camera.after(Steering))
        .add_systems(OnExit(Screen::Playing), put_camera_down)
        .add_observer(|added: On<Add, Spider>, mut commands: Commands, look: Res<SpiderLook>| {
            commands.entity(added.entity).insert(look.0.clone());
        })
        .add_observer(dress_prop)
        .add_observer(drop_lock)
        .add_observer(mark_exit);
}

/// There is one camera throughout, since it draws the menu too.
fn hold_camera(
    mut commands: Commands,
    camera: Single<(Entity, &mut Transform, Has<ChildOf>), With<Camera>>,
    player: Single<(Entity, &Player)>,
    screen: Res<State<Screen>>,
) {
    let (camera, mut place, is_held) = camera.into_inner();
    if *screen == Screen::Playing {
        *place = player.1.eyes(&Transform::IDENTITY);
        if !is_held {
            commands.entity(player.0).insert(Visibility::default()).add_child(camera);
        }
    }
}

fn put_camera_down(mut commands: Commands, camera: Single<Entity, With<Camera>>) {
    commands.entity(*camera).remove_parent_in_place();
}

#[derive(Resource)]
struct SpiderLook((Mesh3d, MeshMaterial3d<StandardMaterial>));

impl FromWorld for SpiderLook {
    fn from_world(world: &mut World) -> Self {
        let mut mesh = Sphere::new(0.6 * SPIDER_RADIUS).mesh().uv(8, 6);
        for turn in [0.7, 1.3, 1.9, 2.5, -0.7, -1.3, -1.9, -2.5] {
            let leg = Mesh::from(Cuboid::new(0.03, 0.03, 2.0 * SPIDER_RADIUS))
                .translated_by(Vec3::NEG_Z * SPIDER_RADIUS);
            let leg = leg.rotated_by(Quat::from_euler(EulerRot::YXZ, turn, -0.5, 0.0));
            mesh.merge(&leg).expect("primitives have the same attributes");
        }
        Self((Mesh3d(world.add_asset(mesh)), MeshMaterial3d(world.add_asset(glowing(css::CRIMSON, 0.4)))))
    }
}

fn glowing(color: Srgba, brightness: f32) -> StandardMaterial {
    StandardMaterial { emissive: LinearRgba::from(color) * brightness, ..Color::from(color).into() }
}

/// A shape that lights the rock round it.
fn beacon(assets: &AssetServer, mesh: impl Into<Mesh>, color: Srgba) -> impl Bundle {
    let lamp = CaveLamp { color: color.into(), ..default() };
    (Mesh3d(assets.add(mesh.into())), MeshMaterial3d(assets.add(glowing(color, 6.0))), NotShadowCaster, lamp)
}

/// The only props are the key and its lock.
fn dress_prop(added: On<Add, CaveProp>, mut commands: Commands, assets: Res<AssetServer>) {
    let ring = beacon(&assets, Torus::new(0.15, 0.3), css::DEEP_SKY_BLUE);
    commands.entity(added.entity).with_child((ring, Transform::from_xyz(0.0, 0.2, 0.0)));
}

fn drop_lock(loose: On<PropUnsupported>, mut commands: Commands, props: Query<&CaveProp>) {
    if let Some(lock) =
        loose.prop_entity.filter(|&prop| props.get(prop).is_ok_and(|it| it.name.ends_with("lock")))
    {
        commands.entity(lock).despawn();
    }
}

fn mark_exit(_: On<CaveReady>, mut commands: Commands, caves: Caves, assets: Res<AssetServer>) {
    if let Some(exit) = caves.anchor("exit") {
        let rope = beacon(&assets, Cylinder::new(0.05, 12.0), css::WHITE);
        commands.spawn((rope, Transform::from_translation(exit), DespawnOnExit(Underground)));
    }
}
