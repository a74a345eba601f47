//! Loading sectors and showing chunks as viewers, bodies and edits need them, and letting them go again.

mod leases;
mod loading;
mod sectors;

use std::collections::BTreeSet;

use bevy::prelude::*;
use caves_core::SectorCoord;
pub(crate) use sectors::{Streaming, stream};

use crate::cave::{Cave, CaveSystems, ShownChunks, keep_while_loaded};

/// Sectors that are wanted wherever the viewers are.
#[derive(Component, Default)]
pub(crate) struct HeldSectors {
    pub levels: BTreeSet<SectorCoord>,
    pub near_bodies: BTreeSet<SectorCoord>,
}

pub(crate) fn plugin(app: &mut App) {
    app.register_required_components::<Cave, HeldSectors>().add_systems(
        PostUpdate,
        sectors::stream.run_if(any_with_component::<Streaming>).in_set(CaveSystems::Stream),
    );
    keep_while_loaded::<Streaming>(app);
    keep_while_loaded::<ShownChunks>(app);
}
