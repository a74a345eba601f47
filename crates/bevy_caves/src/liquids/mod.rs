//! Running liquids by the game's clock, and telling entities when they are in one.

mod flowing;
mod immersion;

use bevy::prelude::*;
pub use flowing::CaveFlow;
pub use immersion::{FeelsLiquid, InLiquid, Submerged, Surfaced};

use crate::{
    cave::{Cave, CaveSystems, LoadedCave, keep_while_loaded},
    changes::publish,
    streaming,
};

pub(crate) fn plugin(app: &mut App) {
    let flow = flowing::flow.run_if(|caves: Query<&LoadedCave>| caves.iter().any(|cave| cave.is_flowing()));
    let feel = immersion::feel.run_if(any_match_filter::<Or<(With<FeelsLiquid>, With<InLiquid>)>>);
    app.register_required_components::<Cave, CaveFlow>()
        .add_systems(PostUpdate, flow.before(streaming::stream).in_set(CaveSystems::Stream))
        .add_systems(PostUpdate, feel.after(publish).in_set(CaveSystems::Show));
    keep_while_loaded::<flowing::TicksDue>(app);
}
