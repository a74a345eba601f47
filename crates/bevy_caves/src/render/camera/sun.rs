//! A sun over a cave with open sky, for an app that has none.

use bevy::{light::CascadeShadowConfigBuilder, prelude::*};

use super::{Adapted, CaveCamera};

#[derive(Component)]
pub(super) struct Sun;

pub(super) fn shine(
    mut commands: Commands,
    cameras: Query<(&CaveCamera, &Adapted)>,
    ours: Query<Entity, With<Sun>>,
    theirs: Query<(), (With<DirectionalLight>, Without<Sun>)>,
) {
    let is_under_sky =
        cameras.iter().any(|(camera, adapted)| camera.sun && adapted.to.is_some_and(|it| it.has_sky));
    if !is_under_sky || !theirs.is_empty() {
        ours.iter().for_each(|sun| commands.entity(sun).try_despawn());
    } else if ours.is_empty() {
        let light = DirectionalLight {
            illuminance: 9000.0,
            color: Color::srgb(1.0, 0.95, 0.85),
            shadow_maps_enabled: true,
            ..default()
        };
        let shadows = CascadeShadowConfigBuilder {
            // WebGL2 has only one.
            num_cascades: CascadeShadowConfigBuilder::default().num_cascades.min(2),
            maximum_distance: 140.0,
            first_cascade_far_bound: 30.0,
            ..default()
        };
        commands.spawn((
            Sun,
            light,
            shadows.build(),
            Transform::from_xyz(0.6, 0.8, 0.35).looking_at(Vec3::ZERO, Vec3::Y),
        ));
    }
}
