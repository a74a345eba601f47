//! What a game does with its caves: editing, queries, saving, and putting things in them.

mod caves;
mod editing;
mod from_save;
mod queries;
mod replacing;
mod requests;
mod saving;
mod serving;
mod stand_in;
mod start;
mod writer;

use bevy::prelude::*;
pub use caves::Caves;
pub use from_save::FromSave;
pub use queries::CaveHit;

use crate::{
    cave::CaveSystems,
    changes::publish,
    lifecycle::{finish_jobs, start_jobs},
};

pub(crate) fn plugin(app: &mut App) {
    let serve =
        (serving::serve.after(finish_jobs).before(start_jobs), saving::refresh_stand_ins.after(start_jobs));
    app.init_resource::<requests::Requests>()
        .add_systems(PreUpdate, saving::announce.in_set(CaveSystems::Announce))
        .add_systems(PostUpdate, serve.in_set(CaveSystems::Generate))
        .add_systems(PostUpdate, start::move_to_start.before(publish).in_set(CaveSystems::Show))
        .add_observer(from_save::request_load);
}
