//! The rock that molten liquid cools to.

use super::{
    Applied, Record, reactions,
    sculpting::{Replacement, Sculpting, load_round},
};
use crate::{
    field::{SOLID, STEPS_PER_VOXEL},
    liquid::Cells,
    material,
    recipe::LiquidId,
    store::Store,
};

/// The wall lies halfway between a sample of crust and the air beside it.
const HALF_VOXEL: u8 = STEPS_PER_VOXEL as u8 / 2;

/// Turns `cells` to rock, and gives how to take that back.
pub(super) fn lay(store: &mut Store, cells: &Cells, liquid: LiquidId) -> Option<Record> {
    let (round, materials) = (cells.grown(), store.generator.materials());
    let named =
        store.generator.liquids()[usize::from(liquid.0)].crust.as_ref().and_then(|name| materials.id(name));
    let reach = round.bounds()?;
    load_round(store, reach);
    let chunks = reach.chunks().filter_map(|coord| {
        let (mut chunk, (sector, index)) =
            (Replacement::unchanged(store, coord, reach)?, store.locate(coord)?);
        let material = named.unwrap_or_else(|| material::host(store, sector.coord));
        let material = Some(material).filter(|&it| Some(it) != material::sole_generated(store, sector.coord));
        let mut paint = sector.traces.paint(index).clone();
        for sample in round.samples().filter(|&sample| chunk.samples.contains(sample)) {
            let least = if cells.has(sample) { SOLID + HALF_VOXEL } else { SOLID - HALF_VOXEL };
            chunk.after.set(sample, chunk.before.get(sample).max(least));
            if cells.has(sample) {
                paint.set(sample, material);
            }
        }
        paint.shrink();
        chunk.paint = (paint.rows() != sector.traces.paint(index).rows()).then_some(paint);
        Some(chunk)
    });
    let sculpting = Sculpting::new(store.grid.position(reach.min), chunks.collect())?.finished()?;
    let mut applied = Applied { record: Some(Record::default()), ..Applied::default() };
    reactions::react(store, &sculpting, &mut applied);
    applied.record
}
