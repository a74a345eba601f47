//! A good cave, with no asset files.

use bevy::prelude::*;
use bevy_caves::{Cave, CaveCamera, CavePlugin, CaveViewer, StartAt};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CavePlugin::default()))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Cave::default());
            commands.spawn((CaveCamera::default(), CaveViewer::default(), StartAt::entrance()));
        })
        .run();
}
