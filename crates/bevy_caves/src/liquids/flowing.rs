//! Ticks of flow, as game time passes.

use bevy::prelude::*;
use caves_core::{SectorCoord, TICKS_PER_SECOND};

use crate::{cave::LoadedCave, streaming::Streaming};

/// The most that a frame runs. After a longer pause the rest is dropped.
const MOST_TICKS: f32 = 200.0;

/// How a cave's liquids follow `Time`. Every [`Cave`](crate::Cave) has one.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct CaveFlow {
    /// Seconds of flow for each second of game time. With 0 they stand still.
    pub speed: f32,
}

impl Default for CaveFlow {
    fn default() -> Self {
        Self { speed: 1.0 }
    }
}

/// The part of a tick that is left over.
#[derive(Component, Default)]
pub(super) struct TicksDue(f32);

pub(super) fn flow(
    time: Res<Time>,
    mut caves: Query<(&mut LoadedCave, &CaveFlow, &mut TicksDue, &mut Streaming)>,
) {
    for (mut cave, flow, mut due, mut streaming) in &mut caves {
        if !cave.is_flowing() {
            continue;
        }
        // This takes NaN for 0.
        let passed = (time.delta_secs() * TICKS_PER_SECOND as f32 * flow.speed).max(0.0);
        let ticks = (due.0 + passed).min(MOST_TICKS);
        due.0 = ticks.fract();
        if ticks >= 1.0 {
            cave.world.flow(ticks as u32);
            let mut sectors: Vec<SectorCoord> =
                cave.flowing_sectors().flat_map(|it| it.iter()).map(SectorCoord).collect();
            sectors.sort_unstable();
            sectors.dedup();
            sectors.into_iter().for_each(|sector| streaming.keep(sector));
        }
    }
}
