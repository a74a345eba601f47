//! Paths through sectors that are not loaded yet.

use std::collections::BTreeSet;

use glam::Vec3;

use super::{Medium, find_path};
use crate::{
    navigate::{Agent, Budget, NoPath, Path},
    space::{GridBox, SectorCoord},
    store::Store,
};

/// The most chunks that one search loads: about 300 MB.
const MOST_CHUNKS: usize = 8192;
/// How many sectors to either side of the straight line it tries, one after another.
const DETOURS: [i32; 3] = [0, 1, 2];

/// It loads what it needs into `store`, which is a snapshot.
pub(crate) fn find_far_path(
    mut store: Store,
    ends: [Vec3; 2],
    agent: &Agent,
    medium: Medium,
    budget: Budget,
) -> Result<Path, NoPath> {
    let (grid, mut found) = (store.grid, find_path(&store, ends, agent, medium, budget));
    let mut room = MOST_CHUNKS / grid.sector_chunks.element_product() as usize;
    for detour in DETOURS {
        if matches!(found, Ok(_) | Err(NoPath::NotFinite { .. } | NoPath::BadAgent(_))) {
            break;
        }
        let [from, to] = ends.map(|end| end.clamp(store.extent().0, store.extent().1));
        let steps = (2.0 * from.distance(to) / grid.sector_size().min_element()) as usize + 1;
        let mut missing = BTreeSet::new();
        for step in 0..=steps {
            let stretch = [step.saturating_sub(1), step]
                .map(|n| grid.sector_at(from.lerp(to, n as f32 / steps as f32)).0);
            let round = GridBox { min: stretch[0].min(stretch[1]), max: stretch[0].max(stretch[1]) };
            let sectors = round.grown(detour).overlap(store.generator.sectors()).iter().map(SectorCoord);
            missing.extend(sectors.filter(|&coord| store.sector(coord).is_none()));
            // One sector may always be loaded, however large.
            if missing.len() > room.max(1) {
                return if detour == 0 { Err(NoPath::TooFar) } else { found };
            }
        }
        if !missing.is_empty() {
            room = room.saturating_sub(missing.len());
            missing.into_iter().for_each(|SectorCoord(at)| store.load_within(GridBox { min: at, max: at }));
            found = find_path(&store, ends, agent, medium, budget);
        }
    }
    found
}
