//! Breaking into sealed caves.

use std::collections::BTreeSet;

use glam::Vec3;

use super::{Applied, Opened, sculpting::Sculpting};
use crate::{
    field::{Mask, offset_of, row_of, set_bits},
    regions::Access,
    space::{ChunkCoord, FACE_STEPS, GridBox},
    store::{PartId, Store},
};

fn is_sealed(store: &Store, part: PartId) -> bool {
    store.part(part).access < Access::Open
}

/// The parts in the chunks of `samples` that no edit has opened.
pub(super) fn sealed_parts(store: &Store, samples: GridBox) -> BTreeSet<PartId> {
    let parts = samples.chunks().filter_map(|chunk| store.locate(chunk)).flat_map(|(sector, index)| {
        sector.regions.in_chunk(index).iter().map(|&index| PartId { sector: sector.coord, index })
    });
    parts.filter(|&part| part.index != u32::MAX && is_sealed(store, part)).collect()
}

/// Opens each sealed region that the new air touches, nearest to the middle of the brush first.
pub(super) fn break_in(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    let (mut breaches, center) = (breaches(store, sculpting), sculpting.center);
    breaches.sort_by(|(_, a), (_, b)| a.distance_squared(center).total_cmp(&b.distance_squared(center)));
    for (part, breach) in breaches {
        if is_sealed(store, part) {
            let region = store.region_of(part);
            applied.outcome.opened.push(Opened { region: region.id, breach, volume_m3: region.volume_m3 });
            if let Some(record) = &mut applied.record {
                record.note_sealed(store, store.parts_below(part, Access::Open));
            }
            applied.uncovered.push((breach, store.open(part, Access::Open)));
        }
    }
}

/// Each sample of sealed air that is beside new air, in metres, with its part.
fn breaches(store: &Store, sculpting: &Sculpting) -> Vec<(PartId, Vec3)> {
    let mut breaches = Vec::new();
    for chunk in &sculpting.chunks {
        let samples = chunk.coord.samples();
        if sealed_parts(store, chunk.samples.grown(1)).is_empty() {
            continue;
        }
        let (old, new) = (chunk.before.dense().air(), chunk.after.dense().air());
        for row in chunk.samples.rows().map(row_of) {
            for x in set_bits(new[row] & !old[row] & beside_air(old, row)) {
                for step in FACE_STEPS {
                    let sample = samples.min + offset_of(row, x) + step;
                    let was_rock = ChunkCoord::of(sample) == chunk.coord
                        && old[row_of(sample)] >> (sample.x & 31) & 1 == 0;
                    if !was_rock
                        && let Some(part) = store.part_at(sample).filter(|&part| is_sealed(store, part))
                    {
                        breaches.push((part, store.grid.position(sample)));
                    }
                }
            }
        }
    }
    breaches
}

/// The samples of a row that are beside some of `air`, or beside another chunk.
fn beside_air(air: &Mask, row: usize) -> u32 {
    match (row % 32, row / 32) {
        (1..31, 1..31) => {
            air[row] << 1
                | air[row] >> 1
                | 1
                | 1 << 31
                | air[row - 1]
                | air[row + 1]
                | air[row - 32]
                | air[row + 32]
        }
        _ => u32::MAX,
    }
}
