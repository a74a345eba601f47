//! Turning what a cave and its streaming have noted into messages.

use std::mem::take;

use bevy::prelude::*;
use caves_core::Sector;

use super::{CaveChanged, Change, MapChanged};
use crate::{
    cave::{CaveUnmet, CaveView, LoadedCave, MeshOrders, ShownChunks},
    lifecycle::FirstView,
    streaming::Streaming,
};

/// What readers have been told of the present world.
#[derive(Component, Default)]
pub(crate) struct Published {
    /// `None` until they have heard of this world at all.
    view: Option<CaveView>,
}

/// It may run more than once in a frame, as before each fixed step of physics.
pub(crate) fn publish(
    mut commands: Commands,
    mut messages: MessageWriter<CaveChanged>,
    mut map_messages: MessageWriter<MapChanged>,
    mut caves: Query<(
        Entity,
        &mut LoadedCave,
        &mut Published,
        &mut ShownChunks,
        &mut Streaming,
        &FirstView,
        &CaveView,
        Option<&mut MeshOrders>,
    )>,
) {
    for (entity, mut cave, mut published, mut shown, mut streaming, first_view, &view, orders) in &mut caves {
        let mut tell = |change| _ = messages.write(CaveChanged { cave: entity, change });
        let cave = cave.bypass_change_detection();
        let mut changes = cave.world.take_changes();
        let earlier_view = published.view.replace(view);
        if earlier_view.is_none() {
            tell(Change::Replaced);
            let first = cave.sectors().map(Sector::coord).filter(|sector| !changes.loaded.contains(sector));
            first.for_each(|sector| tell(Change::SectorLoaded { sector }));
        }
        if take(&mut cave.has_new_style) {
            tell(Change::Restyled);
        }
        for sector in changes.loaded {
            streaming.welcome(cave, sector);
            tell(Change::SectorLoaded { sector });
            let unmet = cave.sector(sector).map_or_else(Vec::new, |sector| sector.survey().unmet.clone());
            if !unmet.is_empty() {
                unmet.iter().for_each(|unmet| warn!("cave {entity}, sector {sector}: {unmet}"));
                commands.trigger(CaveUnmet { entity, sector, unmet });
            }
        }

        take(&mut shown.departed).into_iter().for_each(|chunk| tell(Change::ChunkHidden { chunk }));
        take(&mut shown.arrived).into_iter().for_each(|chunk| tell(Change::ChunkShown { chunk }));
        if take(&mut cave.has_new_preview) || earlier_view.unwrap_or(first_view.view) != view {
            changes.meshes.extend(shown.iter());
            changes.fixtures.extend(shown.iter());
            let coming = orders.iter().flat_map(|orders| &orders.coming).map(|order| order.chunk);
            changes.redrawn.extend(shown.iter().chain(coming).map(|chunk| (chunk, chunk.samples())));
        }
        if let Some(mut orders) = orders {
            changes.redrawn.retain(|&chunk, _| shown.contains(chunk) || orders.is_coming(chunk));
            changes.redrawn.into_iter().for_each(|(chunk, cells)| orders.outdate(chunk, cells));
        }
        let is_shown = |chunk: &_| shown.contains(*chunk);
        changes.meshes.into_iter().filter(is_shown).for_each(|chunk| tell(Change::ChunkChanged { chunk }));
        changes
            .fixtures
            .into_iter()
            .filter(is_shown)
            .for_each(|chunk| tell(Change::FixturesChanged { chunk }));
        changes.colliders.into_values().for_each(|cells| tell(Change::Reshaped { cells }));
        changes.map.into_iter().for_each(|chunk| _ = map_messages.write(MapChanged { cave: entity, chunk }));
    }
}
