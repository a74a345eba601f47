//! Making or loading a cave off the frame, and swapping it in.

mod blueprint;
mod generation;
mod job;
mod revision;
mod source;
mod swap;

use bevy::prelude::*;
pub(crate) use blueprint::Blueprint;
pub(crate) use generation::{Generation, Replacement, finish_jobs, start_jobs};
pub(crate) use job::{FirstView, load_first_sector};
pub(crate) use revision::Revision;
pub(crate) use source::Source;

use crate::cave::{Cave, CaveSystems, locate};

pub(crate) fn plugin(app: &mut App) {
    let steps = (locate, finish_jobs.run_if(generation::is_working), start_jobs).chain();
    app.register_required_components::<Cave, Generation>()
        .add_systems(
            PreUpdate,
            generation::announce.run_if(generation::has_news).in_set(CaveSystems::Announce),
        )
        .add_systems(PostUpdate, steps.run_if(any_with_component::<Cave>).in_set(CaveSystems::Generate))
        .add_observer(swap::clear);
}
