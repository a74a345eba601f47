//! How much of each material a tool takes and lays.
//!
//! The whole is measured on the triangles. It is shared out by how much less or more of the lines between
//! samples lies in rock, each stretch counting for the sample of rock at its end. Ore alone comes out in whole
//! samples, or a player could raise its wall a little, dig that off, and do so for ever.

use fearless_simd::dispatch;
use glam::IVec3;

use super::{
    Outcome,
    sculpting::{Replacement, Sculpting, each},
    tool::{Action, Tool},
};
use crate::{
    field::{Patch, SOLID, row_bits, set_bits},
    material::{self, Tally},
    mesh::{rock_lost, wall_share},
    recipe::MaterialId,
    simd,
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// Lines between samples are measured in this many parts.
const LINE: f32 = 256.0;
/// What a sample deep in rock has: half of each of its six lines.
const VOXEL: f32 = 3.0 * LINE;

/// What a tool took and laid, in parts of a [`LINE`].
#[derive(Default)]
struct Moved {
    lost: Tally,
    gained: Tally,
    /// In samples.
    ore: Tally,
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
    let host = material::host(store, store.grid.sector_of(sculpting.chunks[0].coord));
    let is_ore = |material: MaterialId| store.generator.materials()[material].ore;
    // A sample beside one that changed has a line that changed.
    let near = sculpting.reach.grown(1).overlap(store.generator.samples());
    let is_one_material = match tool.action {
        Action::Dig => material::sole_material(store, near).is_some_and(|sole| !is_ore(sole)),
        action => matches!(action, Action::Fill(_)),
    };
    let chunks = near.chunks().filter(|_| !is_one_material);
    let parts =
        each(chunks, near, |chunk| Some(moved(store, tool, sculpting, near.overlap(chunk.samples()))));
    let Moved { lost, gained, ore } = parts.into_iter().fold(Moved::default(), |all, part| Moved {
        lost: all.lost.merged(part.lost),
        gained: all.gained.merged(part.gained),
        ore: all.ore.merged(part.ore),
    });
    // Rock that went from one place to another. A one-way tool moves none, though a cell that is cut into
    // triangles another way can gain a sliver from a dig.
    let moved = lost.total().min(gained.total()) as f64 / f64::from(VOXEL);
    let (removed, added) = (
        if tool.takes_rock() { net.max(0.0) + moved } else { 0.0 },
        if tool.lays_rock() { (-net).max(0.0) + moved } else { 0.0 },
    );
    let laid = if let Action::Fill(Some(material)) = tool.action { material } else { host };
    let shares = lost.share(cubic_metres(removed), host);
    let ore = ore.iter().map(|(material, samples)| (material, cubic_metres(samples as f64)));
    let by_shares: f32 =
        shares.iter().filter(|&(material, _)| is_ore(material)).map(|(_, volume)| volume).sum();
    let rounding = ore.clone().fold(-by_shares, |sum, (_, volume)| sum + volume);
    outcome.removed_m3 = cubic_metres(removed - added) + rounding;
    outcome.removed = shares.iter().filter(|&(material, _)| !is_ore(material)).chain(ore).collect();
    outcome.added = gained.share(cubic_metres(added), laid);
}

fn repainted(store: &Store, chunk: &Replacement) -> usize {
    let Some(((sector, index), new)) = store.locate(chunk.coord).zip(chunk.paint.as_ref()) else { return 0 };
    chunk.samples.iter().filter(|&sample| sector.traces.paint(index).get(sample) != new.get(sample)).count()
}

/// For each sample but the outermost, how much of its six lines is its own rock. The values are whole numbers,
/// so that a line which has not changed cancels out exactly.
fn rock_lines(samples: &Patch<u8>) -> Vec<f32> {
    let (values, mut lines) = (&samples.values, vec![0.0; samples.values.len()]);
    dispatch!(simd::level(), _ => {
        for step in samples.strides() {
            let neighbors = values.iter().zip(&values[step..]).zip(&values[2 * step..]);
            for (sum, ((&before, &value), &after)) in lines[step..].iter_mut().zip(neighbors) {
                *sum += own_line(value, before) + own_line(value, after);
            }
        }
    });
    lines
}

#[inline(always)]
fn own_line(from: u8, to: u8) -> f32 {
    let to_wall = (wall_share(from.max(SOLID).into(), to.min(SOLID - 1).into()) * LINE).floor();
    let own = if to >= SOLID { LINE / 2.0 } else { to_wall };
    if from >= SOLID { own } else { 0.0 }
}

/// `samples` lie in one chunk.
fn moved(store: &Store, tool: &Tool, sculpting: &Sculpting, samples: GridBox) -> Moved {
    let area = samples.grown(1);
    let (before, after) = (Patch::of(store, area), Patch::of(&sculpting.over(store), area));
    let losses =
        rock_lines(&before).into_iter().zip(rock_lines(&after)).map(|(before, after)| before - after);
    let losses: Vec<f32> = losses.collect();
    let is_taken = |index: usize| (before.values[index] >= SOLID) & (after.values[index] < SOLID);
    // A dig can leave a sample with a little more, when the one beside it has only just turned to air.
    let is_lost = |index: usize| losses[index] >= 0.0 || !tool.lays_rock();
    let [mut lost, mut gained] = <[(Vec<IVec3>, Vec<usize>); 2]>::default();
    for start in samples.rows() {
        let first = area.index(start).expect("the samples lie in the area");
        let changed =
            row_bits(|x| x < samples.size().x as usize && ((losses[first + x] != 0.0) | is_taken(first + x)));
        for (sample, index) in set_bits(changed).map(|x| (start + IVec3::X * x as i32, first + x as usize)) {
            if is_lost(index) { &mut lost } else { &mut gained }.extend([(sample, index)]);
        }
    }
    let mut moved = Moved::default();
    for (index, read) in lost.1.into_iter().zip(material::read(store, &lost.0)) {
        let material = &store.generator.materials()[read.material];
        // Such rock gives up no sample. It only learns where the wall now is.
        if !material.resists(tool.power) {
            moved.lost.add(read.material, losses[index] as i64);
            moved.ore.add(read.material, (material.ore && is_taken(index)).into());
        }
    }
    for (index, material) in gained.1.into_iter().zip(laid_materials(store, tool, samples, &gained.0)) {
        moved.gained.add(material, -losses[index] as i64);
    }
    moved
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
