//! What follows when rock changes.

use super::{
    Applied,
    breach::break_in,
    fixtures::{dislodge_veins, unsupport_props},
    sculpting::{Replacement, Sculpting},
};
use crate::{field::row_bits, space::SectorCoord, store::Store};

/// In the order they run. Those before [`replace`] see the store as it was.
const REACTIONS: [fn(&mut Store, &Sculpting, &mut Applied); 6] =
    [record, break_in, replace, keep_sectors, dislodge_veins, unsupport_props];

pub(super) fn react(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    REACTIONS.iter().for_each(|react| react(store, sculpting, applied));
}

fn record(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    if let Some(record) = &mut applied.record {
        record.note_sculpting(store, sculpting);
    }
}

fn replace(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    let reshaped = replace_chunks(store, &sculpting.chunks, applied);
    store.rejoin(&reshaped);
}

/// Puts new chunks in their sectors, and relabels the air. It gives the sectors that must then be rejoined.
pub(super) fn replace_chunks(
    store: &mut Store,
    chunks: &[Replacement],
    applied: &mut Applied,
) -> Vec<SectorCoord> {
    let (grid, mut reshaped) = (store.grid, Vec::new());
    let mut sectors: Vec<SectorCoord> = chunks.iter().map(|chunk| grid.sector_of(chunk.coord)).collect();
    sectors.sort_unstable();
    sectors.dedup();
    for coord in sectors {
        let (sector, mut relabel) = (store.sector_mut(coord), Vec::new());
        for chunk in chunks {
            let Some(index) = sector.chunk_index(chunk.coord) else { continue };
            sector.field.chunks[index] = chunk.after.clone();
            chunk.paint.iter().for_each(|paint| sector.traces.set_paint(index, paint.clone()));
            if chunk.before.dense().air() != chunk.after.dense().air() {
                sector.traces.note_edit(index, &chunk.before, &chunk.after);
                relabel.push((index, &chunk.before));
                applied.reshaped.push((chunk.coord, chunk.before.clone()));
            }
        }
        if !relabel.is_empty() {
            sector.regions.update(&sector.field, &relabel);
            reshaped.push(coord);
        }
    }
    for chunk in chunks {
        let (before, after) = (chunk.before.dense(), chunk.after.dense());
        let changed =
            chunk.box_round(|row| row_bits(|x| before.samples()[row][x] != after.samples()[row][x]));
        changed.inspect(|&samples| store.mark_edited(samples));
        chunk
            .box_round(|row| before.air()[row] ^ after.air()[row])
            .inspect(|&samples| store.mark_turned(samples));
        chunk.paint.iter().for_each(|_| store.mark_painted(chunk.samples));
        applied.changed.push(chunk.coord);
        applied.reach = Some(applied.reach.map_or(chunk.samples, |reach| reach.union(chunk.samples)));
    }
    applied.outcome.sectors = applied.reach.map(|reach| grid.sectors_over(reach));
    reshaped
}

/// A neighbour is kept too if the face between may have changed: its air may have been open only by way of
/// that face, and a save must not take the change for another generator's work.
fn keep_sectors(store: &mut Store, sculpting: &Sculpting, _: &mut Applied) {
    for chunk in &sculpting.chunks {
        store
            .grid
            .sectors_over(chunk.samples.grown(1))
            .iter()
            .for_each(|coord| store.keep(SectorCoord(coord)));
    }
}
