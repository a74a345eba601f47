//! Far views: coarser rock beyond the chunks, made in tasks and swapped in.

mod meshes;
mod parts;
mod updating;

use bevy::prelude::*;
pub use parts::FarRock;
pub use updating::CaveFarView;
pub(super) use updating::follow;

use crate::{
    cave::{CaveSystems, LoadedCave, Viewers, keep_while_loaded},
    changes::publish,
};

pub(super) fn add_meshes(app: &mut App) {
    keep_while_loaded::<CaveFarView>(app);
    app.add_systems(PostUpdate, follow.run_if(is_or_was_on).after(publish).in_set(CaveSystems::Show));
}

fn is_or_was_on(caves: Query<(&LoadedCave, &Viewers, &CaveFarView)>) -> bool {
    caves.iter().any(|(cave, viewers, far)| far.is_on() || viewers.see_far(cave))
}
