//! Lets the player see far where there is something to see: over hills, and down a geography's landmarks.

use bevy::prelude::*;
use bevy_caves::{CaveViewer, LoadedCave};

/// In metres.
const FAR: f32 = 1000.0;

/// Whether the player sees far in a cave with landmarks, as well as over hills.
#[derive(Resource)]
pub struct FarUnderground(pub bool);

pub fn plugin(app: &mut App) {
    app.insert_resource(FarUnderground(true)).add_systems(Update, choose_radius);
}

fn choose_radius(
    cave: Single<&LoadedCave>,
    mut viewer: Single<&mut CaveViewer>,
    underground: Res<FarUnderground>,
) {
    let recipe = cave.generator().recipe();
    let has_landmarks = recipe.geography.as_ref().is_some_and(|it| !it.landmarks.is_empty());
    let is_far = recipe.levels[0].terrain.is_some() || has_landmarks && underground.0;
    viewer.radius = if is_far { FAR } else { CaveViewer::default().radius };
}
