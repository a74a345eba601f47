//! A cave with no end, streamed round the camera. WASD and the right mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{Cave, CaveCamera, CavePlugin, CaveViewer, RecipeAsset, StartAt};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, CavePlugin::default()))
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn(
                Cave::new("endless").with_recipe(assets.load::<RecipeAsset>("caves/endless.cave.ron")),
            );
            commands.spawn((
                CaveCamera::default(),
                FreeCamera::default(),
                CaveViewer { radius: 80.0 },
                StartAt::entrance(),
            ));
        })
        .run();
}
