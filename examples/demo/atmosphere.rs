//! Light and air: the headlamp, fog, the glow of nearby veins, and daylight over terrain.

use bevy::{light::CascadeShadowConfigBuilder, post_process::bloom::Bloom, prelude::*};
use bevy_caves::{CaveVein, Caves, LoadedCave};

/// Veins further than this, in metres, light nothing.
const GLOW_DISTANCE: f32 = 48.0;
const GLOW_LIGHTS: usize = 32;
const GLOOM: Color = Color::srgb(0.06, 0.13, 0.19);
const SKY: Color = Color::srgb(0.56, 0.72, 0.92);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(GLOOM))
        .add_observer(equip_camera)
        .add_systems(Startup, spawn_lights)
        .add_systems(Update, (light_veins, follow_daylight));
}

#[derive(Component)]
struct VeinLight;

fn equip_camera(added: On<Add, Camera3d>, mut commands: Commands) {
    let warm = Color::srgb(1.0, 0.93, 0.84);
    commands.entity(added.entity).insert((
        Bloom::NATURAL,
        DistanceFog { color: GLOOM, falloff: FogFalloff::ExponentialSquared { density: 0.022 }, ..default() },
        children![(
            // Above and beside the eyes, so that the rock casts shadows one can see.
            Transform::from_xyz(0.25, 0.15, 0.0),
            SpotLight {
                color: warm,
                intensity: 2_500_000.0,
                range: 70.0,
                inner_angle: 0.05,
                outer_angle: 0.95,
                shadow_maps_enabled: true,
                ..default()
            },
            Headlamp,
        )],
    ));
}

#[derive(Component)]
struct Headlamp;

fn spawn_lights(mut commands: Commands) {
    commands.spawn_batch(
        (0..GLOW_LIGHTS).map(|_| (VeinLight, PointLight { intensity: 0.0, range: 7.0, ..default() })),
    );
    commands.spawn((
        Sun,
        Visibility::Hidden,
        DirectionalLight {
            illuminance: 9000.0,
            color: Color::srgb(1.0, 0.95, 0.85),
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            maximum_distance: 140.0,
            first_cascade_far_bound: 30.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(0.6, 0.8, 0.35).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// A few lights go round the veins nearest to the camera. They fade with distance, so none pops.
fn light_veins(
    mut lights: Query<(&mut PointLight, &mut Transform), With<VeinLight>>,
    veins: Query<(&CaveVein, &GlobalTransform)>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    cave: Single<&LoadedCave>,
) {
    let near =
        veins.iter().map(|(vein, place)| (place.translation().distance(camera.translation()), vein, place));
    let mut near: Vec<_> = near.filter(|vein| vein.0 < GLOW_DISTANCE).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let edge = near.get(GLOW_LIGHTS).map_or(GLOW_DISTANCE, |vein| vein.0);
    for (number, (mut light, mut transform)) in lights.iter_mut().enumerate() {
        light.intensity = 0.0;
        if let Some(&(distance, vein, place)) = near.get(number)
            && let Some(mineral) = cave.mineral(vein.id)
        {
            light.color = Color::srgb_from_array(mineral.srgb());
            light.intensity =
                70_000.0 * place.scale().x * vein.integrity * (4.0 * (1.0 - distance / edge)).min(1.0);
            transform.translation = place.transform_point(Vec3::Y * 1.0);
        }
    }
}

#[derive(Component)]
struct Sun;

/// Eyes adapt: to daylight by how much sky is overhead, and to the lamp by how near the walls are.
fn follow_daylight(
    caves: Caves,
    camera: Single<(&GlobalTransform, Option<&mut DistanceFog>), With<Camera3d>>,
    mut sun: Single<&mut Visibility, With<Sun>>,
    mut lamp: Single<&mut SpotLight, With<Headlamp>>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut clear: ResMut<ClearColor>,
    mut outdoors: Local<f32>,
    mut last_seen: Local<Vec3>,
    time: Res<Time<Real>>,
) {
    let (camera, fog) = camera.into_inner();
    let has_sky =
        caves.iter().any(|(_, cave)| cave.sectors().any(|sector| sector.survey().sky_percent > 0.0));
    let reach =
        |heading: Vec3| caves.raycast(camera.translation(), heading, 60.0).map_or(60.0, |hit| hit.distance);
    let spread = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
    let sky = spread.iter().filter(|lean| has_sky && reach(Vec3::new(lean.x, 1.0, lean.y)) >= 60.0).count()
        as f32
        / 5.0;
    let nearness: f32 = spread
        .iter()
        .map(|lean| 1.0 / reach(camera.rotation() * (*lean * 0.35).extend(-1.0)).max(1.0))
        .sum::<f32>()
        / 5.0;
    // After a jump there is nothing to ease from.
    let has_jumped =
        std::mem::replace(&mut *last_seen, camera.translation()).distance(camera.translation()) > 3.0;
    let seconds = if has_jumped { 60.0 } else { time.delta_secs() };
    outdoors.smooth_nudge(&sky, 3.0, seconds);
    lamp.intensity.smooth_nudge(
        &((52_000.0 / (nearness * nearness)).min(9e6) * (1.0 - *outdoors)),
        4.0,
        seconds,
    );

    sun.set_if_neq(if has_sky { Visibility::Inherited } else { Visibility::Hidden });
    clear.0 = if has_sky { SKY } else { GLOOM };
    *ambient = GlobalAmbientLight {
        color: Color::srgb(0.5, 0.72, 1.0),
        brightness: 190f32.lerp(500.0, *outdoors),
        ..default()
    };
    if let Some(mut fog) = fog {
        fog.color = GLOOM.mix(&SKY, *outdoors);
        fog.falloff = FogFalloff::ExponentialSquared { density: 0.022f32.lerp(0.012, *outdoors) };
    }
}
