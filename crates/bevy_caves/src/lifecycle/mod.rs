//! Making or loading a cave off the frame, and swapping it in.

mod blueprint;
mod generation;
mod job;
mod source;
mod swap;

use bevy::prelude::*;
pub(crate) use blueprint::Blueprint;
pub(crate) use generation::{Generation, Replacement, finish_jobs, start_jobs};
pub(crate) use job::{FirstView, load_first_sector, pool};
pub(crate) use source::Source;

use crate::cave::{Cave, CaveSystems, follow_transform, locate_viewers};

pub(crate) fn plugin(app: &mut App) {
    let steps = (locate_viewers, follow_transform, finish_jobs, start_jobs).chain();
    app.register_required_components::<Cave, Generation>()
        .add_systems(PreUpdate, generation::announce.in_set(CaveSystems::Announce))
        .add_systems(PostUpdate, steps.in_set(CaveSystems::Generate))
        .add_observer(swap::clear);
}
