//! How much of each material a tool takes and lays.
//!
//! The whole is measured on the triangles, and shared out by how much of a voxel each sample gave up or gained.

use glam::IVec3;

use super::{
    Outcome,
    sculpting::{Replacement, Sculpting, each},
    tool::{Action, Tool},
};
use crate::{
    field::{Patch, SOLID, STEPS_PER_VOXEL, offset_of, row_bits, row_of, set_bits},
    material::{self, Tally},
    mesh::rock_lost,
    recipe::MaterialId,
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// How much of its voxel is rock, in steps.
fn fullness(sample: u8) -> u8 {
    const HALF: u8 = STEPS_PER_VOXEL as u8 / 2;
    sample.clamp(SOLID - HALF, SOLID + HALF) - (SOLID - HALF)
}

/// The store must be as it was before the tool.
pub(super) fn measure(store: &Store, tool: &Tool, sculpting: &Sculpting, outcome: &mut Outcome) {
    let voxel = f64::from(store.grid.voxel_size);
    let cubic_metres = |voxels: f64| (voxels * voxel * voxel * voxel) as f32;
    if let Action::Paint(_) = tool.action {
        outcome.painted_m3 =
            cubic_metres(sculpting.chunks.iter().map(|chunk| repainted(store, chunk)).sum::<usize>() as f64);
        return;
    }
    let cells = sculpting.reach.cells_touching().overlap(store.generator.cells());
    let net = rock_lost(store, &sculpting.over(store), cells);
    let is_two_way = tool.takes_rock() && tool.lays_rock();
    let host = material::host(store, store.grid.sector_of(sculpting.chunks[0].coord));
    let is_plain = !is_two_way && material::sole_material(store, sculpting.reach.grown(1)).is_some();
    let tally = |count: fn(&Store, &Tool, &Replacement) -> Tally, is_wanted: bool| {
        let chunks = sculpting.chunks.iter().filter(|_| is_wanted && !is_plain);
        let tallies = each(chunks, sculpting.reach, |chunk| Some(count(store, tool, chunk)));
        tallies.into_iter().fold(Tally::default(), Tally::merged)
    };
    let (lost, gained) = (tally(lost, tool.takes_rock()), tally(gained, tool.lays_rock()));
    // Rock that was only moved. A one-way tool moves none, though a cell that is cut into triangles
    // another way can gain a sliver from a dig.
    let moved = lost.total().min(gained.total()) as f64 / f64::from(STEPS_PER_VOXEL);
    let (removed, added) = (
        if tool.takes_rock() { net.max(0.0) + moved } else { 0.0 },
        if tool.lays_rock() { (-net).max(0.0) + moved } else { 0.0 },
    );
    let laid = if let Action::Fill(Some(material)) = tool.action { material } else { host };
    outcome.removed_m3 = cubic_metres(removed - added);
    outcome.removed = lost.share(cubic_metres(removed), host);
    outcome.added = gained.share(cubic_metres(added), laid);
}

fn repainted(store: &Store, chunk: &Replacement) -> usize {
    let Some(((sector, index), new)) = store.locate(chunk.coord).zip(chunk.paint.as_ref()) else { return 0 };
    chunk.samples.iter().filter(|&sample| sector.traces.paint(index).get(sample) != new.get(sample)).count()
}

/// Each sample of a chunk for which `change` of its fullness before and after is not zero, with that change.
fn changes(chunk: &Replacement, change: impl Fn(u8, u8) -> u8) -> (Vec<IVec3>, Vec<u8>) {
    let (before, after) = (chunk.before.dense().samples(), chunk.after.dense().samples());
    let (corner, mut found) = (chunk.coord.samples().min, (Vec::new(), Vec::new()));
    for row in chunk.samples.rows().map(row_of) {
        let steps: [u8; 32] =
            std::array::from_fn(|x| change(fullness(before[row][x]), fullness(after[row][x])));
        found.extend(
            set_bits(row_bits(|x| steps[x] > 0)).map(|x| (corner + offset_of(row, x), steps[x as usize])),
        );
    }
    found
}

fn lost(store: &Store, tool: &Tool, chunk: &Replacement) -> Tally {
    let (samples, steps) = changes(chunk, u8::saturating_sub);
    let before = Patch::of(store, chunk.samples.grown(1));
    let (rock, steps): (Vec<IVec3>, Vec<u8>) = samples
        .into_iter()
        .zip(steps)
        .filter_map(|(sample, steps)| Some((before.rock_by(sample)?, steps)))
        .unzip();
    let mut tally = Tally::default();
    for (read, steps) in material::read(store, &rock).into_iter().zip(steps) {
        // Such rock gives up no sample. It only learns that the wall has come nearer.
        if !store.generator.materials()[read.material].resists(tool.power) {
            tally.add(read.material, steps.into());
        }
    }
    tally
}

fn gained(store: &Store, tool: &Tool, chunk: &Replacement) -> Tally {
    let (samples, steps) = changes(chunk, |before, after| after.saturating_sub(before));
    let mut tally = Tally::default();
    let materials = laid_materials(store, tool, chunk.samples, &samples);
    materials.into_iter().zip(steps).for_each(|(material, steps)| tally.add(material, steps.into()));
    tally
}

/// What a tool lays at each of `samples`, which lie `within` a box in one chunk. Smoothing and flattening spread
/// the rock beside each, but never make more of an ore, or of what they could not dig.
pub(super) fn laid_materials(
    store: &Store,
    tool: &Tool,
    within: GridBox,
    samples: &[IVec3],
) -> Vec<MaterialId> {
    if samples.is_empty() {
        return Vec::new();
    }
    let host = material::host(store, store.grid.sector_of(ChunkCoord::of(within.min)));
    if let Action::Fill(material) = tool.action {
        return vec![material.unwrap_or(host); samples.len()];
    }
    let before = Patch::of(store, within.grown(1));
    let beside: Vec<Option<IVec3>> = samples.iter().map(|&sample| before.rock_by(sample)).collect();
    let mut materials =
        material::read(store, &beside.iter().flatten().copied().collect::<Vec<_>>()).into_iter();
    let spreads = |id: &MaterialId| {
        let material = &store.generator.materials()[*id];
        !material.ore && !material.resists(tool.power)
    };
    let spread = beside.into_iter().map(|rock| rock.and_then(|_| materials.next()).map(|read| read.material));
    spread.map(|material| material.filter(spreads).unwrap_or(host)).collect()
}
