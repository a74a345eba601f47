//! The glow of nearby veins.

use bevy::prelude::*;
use bevy_caves::{CaveVein, LoadedCave};

/// Veins further than this, in metres, light nothing.
const GLOW_DISTANCE: f32 = 48.0;
const GLOW_LIGHTS: usize = 32;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_lights).add_systems(Update, light_veins);
}

#[derive(Component)]
struct VeinLight;

fn spawn_lights(mut commands: Commands) {
    commands.spawn_batch(
        (0..GLOW_LIGHTS).map(|_| (VeinLight, PointLight { intensity: 0.0, range: 7.0, ..default() })),
    );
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
