//! The entities that stand for a cave's chunks, veins, props and debris, and those that a game roots in its rock.

mod chunks;
mod debris;
mod fixture_entities;
mod fixtures;
mod roots;

use bevy::prelude::*;
pub use chunks::CaveChunk;
pub(crate) use chunks::{ChunkEntities, spawn_chunks};
#[cfg(any(feature = "rapier", feature = "avian"))]
pub(crate) use debris::{AwaitsBody, Crumbling, Guided, MakeBodies};
pub(crate) use debris::{Cause, Fall, age_debris};
pub use debris::{CaveDebris, Debris, DebrisMotion, Dust, KeepDebris};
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
        age_debris.run_if(any_match_filter::<Or<(With<Debris>, With<Dust>)>>),
    );
    app.add_systems(PostUpdate, follow.after(publish).in_set(CaveSystems::Show))
        .add_plugins(debris::plugin)
        .register_required_components::<Cave, roots::Roots>()
        .add_observer(roots::plant)
        .add_observer(roots::forget)
        .add_observer(roots::uproot_all);
    keep_while_loaded::<ChunkEntities>(app);
    keep_while_loaded::<FixtureEntities>(app);
}
