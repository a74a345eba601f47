//! A cave with no end, streamed round the camera. WASD and the right mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{Cave, CavePlugin, CaveViewer, RecipeAsset, StartAt};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, CavePlugin::default()))
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn(
                Cave::new("endless").with_recipe(assets.load::<RecipeAsset>("caves/endless.cave.ron")),
            );
            let viewer = CaveViewer { radius: 80.0 };
            // The fog closes in just before the cave stops being drawn.
            let fog = DistanceFog {
                color: Color::BLACK,
                falloff: FogFalloff::Linear { start: 20.0, end: viewer.radius - 5.0 },
                ..default()
            };
            commands.spawn((
                Camera3d::default(),
                PointLight::default(),
                FreeCamera::default(),
                fog,
                viewer,
                StartAt::entrance(),
            ));
        })
        .run();
}
