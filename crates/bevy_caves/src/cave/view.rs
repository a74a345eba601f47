//! What of a cave is drawn.

use bevy::prelude::*;

/// What of a cave is drawn, for tools. It changes neither the cave nor its colliders.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CaveView {
    /// Whether the walls of sealed caves are drawn too.
    pub sealed: bool,
    /// Cuts away everything above this height, in metres in the cave's frame.
    pub cutaway: Option<f32>,
}

/// Present when something will draw the meshes.
#[derive(Resource)]
pub(crate) struct MakeMeshes;
