//! What a game does with its caves: editing, queries, saving, and putting things in them.

mod authors;
mod brushes;
mod caves;
mod directing;
mod edit_events;
mod editing;
mod from_save;
mod geography;
mod keys;
mod light;
mod liquids;
mod maps;
mod materials;
mod mission;
mod predicting;
mod queries;
mod replacing;
mod requests;
mod saving;
mod serving;
mod stand_in;
mod start;
mod writer;

pub use authors::Authored;
use bevy::prelude::*;
pub use caves::Caves;
pub use from_save::FromSave;
pub use geography::CaveLandmark;
pub use keys::{KeyCarrier, KeyNeeded};
pub use materials::CaveFind;
pub use queries::CaveHit;
use requests::Requests;

use crate::{
    cave::{CaveSystems, StartAt},
    changes::publish,
    lifecycle::{finish_jobs, start_jobs},
};

pub(crate) fn plugin(app: &mut App) {
    let serve =
        (serving::serve.after(finish_jobs).before(start_jobs), saving::refresh_stand_ins.after(start_jobs))
            .run_if(serving::is_needed);
    let announce = saving::announce.run_if(|requests: Res<Requests>| !requests.writer.unannounced.is_empty());
    let start = start::move_to_start.run_if(any_with_component::<StartAt>);
    let carry = keys::carry.run_if(any_with_component::<KeyCarrier>);
    app.init_resource::<Requests>()
        .init_resource::<edit_events::EditEvents>()
        .add_systems(PreUpdate, announce.in_set(CaveSystems::Announce))
        .add_systems(PostUpdate, serve.in_set(CaveSystems::Generate))
        .add_systems(PostUpdate, start.before(publish).in_set(CaveSystems::Show))
        .add_systems(PostUpdate, carry.after(start_jobs).in_set(CaveSystems::Generate))
        .add_observer(from_save::request_load);
}
