//! The entities that stand for a cave's chunks, veins and props.

mod chunks;
mod fixture_entities;
mod fixtures;

use bevy::prelude::*;
pub use chunks::CaveChunk;
pub(crate) use chunks::{ChunkEntities, spawn_chunks};
pub(crate) use fixture_entities::{FixtureEntities, spawn_fixtures};
pub(crate) use fixtures::FixtureId;
pub use fixtures::{CaveProp, CaveVein};

use crate::{
    cave::{CaveSystems, keep_while_loaded},
    changes::publish,
};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (spawn_chunks, spawn_fixtures).after(publish).in_set(CaveSystems::Show));
    keep_while_loaded::<ChunkEntities>(app);
    keep_while_loaded::<FixtureEntities>(app);
}
