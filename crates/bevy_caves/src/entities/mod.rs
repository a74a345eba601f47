//! The entities that stand for a cave's chunks, veins and props, and those that a game roots in its rock.

mod chunks;
mod fixture_entities;
mod fixtures;
mod roots;

use bevy::prelude::*;
pub use chunks::CaveChunk;
pub(crate) use chunks::{ChunkEntities, spawn_chunks};
pub(crate) use fixture_entities::{FixtureEntities, spawn_fixtures};
pub(crate) use fixtures::FixtureId;
pub use fixtures::{CaveProp, CaveVein};
pub use roots::{Rooted, Uprooted};

use crate::{
    cave::{Cave, CaveSystems, keep_while_loaded},
    changes::{CaveChanged, publish},
};

pub(crate) fn plugin(app: &mut App) {
    let follow = (
        (spawn_chunks, spawn_fixtures).run_if(on_message::<CaveChanged>),
        roots::check.run_if(any_with_component::<Rooted>),
    );
    app.add_systems(PostUpdate, follow.after(publish).in_set(CaveSystems::Show))
        .register_required_components::<Cave, roots::Roots>()
        .add_observer(roots::plant)
        .add_observer(roots::forget)
        .add_observer(roots::uproot_all);
    keep_while_loaded::<ChunkEntities>(app);
    keep_while_loaded::<FixtureEntities>(app);
}
