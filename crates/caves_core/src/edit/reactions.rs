//! What follows a brush.

use super::{
    Applied,
    breach::break_in,
    fixtures::{dislodge_veins, unsupport_props},
    sculpting::Sculpting,
};
use crate::{mesh::rock_lost, space::SectorCoord, store::Store};

/// In the order they run. Those before [`replace_chunks`] see the store as it was.
pub(super) const REACTIONS: [fn(&mut Store, &Sculpting, &mut Applied); 6] =
    [measure, break_in, replace_chunks, keep_sectors, dislodge_veins, unsupport_props];

fn measure(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    let cells = sculpting.reach.cells_touching().overlap(store.generator.cells());
    let lost = rock_lost(&*store, &sculpting.over(store), cells);
    // A cell can be cut into triangles another way, and so gain a sliver from a dig.
    let lost = if sculpting.stroke.fill { lost.min(0.0) } else { lost.max(0.0) };
    let voxel = f64::from(store.grid.voxel_size);
    applied.outcome.removed_m3 = (lost * voxel * voxel * voxel) as f32;
}

/// Puts the new chunks in their sectors, and relabels the air.
fn replace_chunks(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    let (grid, mut reshaped) = (store.grid, Vec::new());
    let mut sectors: Vec<SectorCoord> =
        sculpting.chunks.iter().map(|chunk| grid.sector_of(chunk.coord)).collect();
    sectors.sort_unstable();
    sectors.dedup();
    for coord in sectors {
        let (sector, mut relabel) = (store.sector_mut(coord), Vec::new());
        for chunk in &sculpting.chunks {
            let Some(index) = sector.chunk_index(chunk.coord) else { continue };
            sector.field.chunks[index] = chunk.after.clone();
            if chunk.before.dense().air() != chunk.after.dense().air() {
                relabel.push((index, &chunk.before));
            }
        }
        if !relabel.is_empty() {
            sector.regions.update(&sector.field, &relabel);
            reshaped.push(coord);
        }
    }
    store.rejoin(&reshaped);
    store.mark_edited(sculpting.reach);
    applied.changed = sculpting.chunks.iter().map(|chunk| chunk.coord).collect();
    applied.reach = Some(sculpting.reach);
}

/// A neighbour is kept too if the face between may have changed: its air may have been open only by way of
/// that face, and a save must not take the change for another generator's work.
fn keep_sectors(store: &mut Store, sculpting: &Sculpting, _: &mut Applied) {
    store.grid.sectors_over(sculpting.reach.grown(1)).iter().for_each(|coord| store.keep(SectorCoord(coord)));
}
