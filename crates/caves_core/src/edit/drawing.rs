//! Drawing a tool on copies of the chunks that it reaches.

use glam::{IVec3, Vec3};

use super::{
    hardness::Resistance,
    sculpting::{Replacement, Sculpting, each, load_round},
    seams, smoothing,
    tool::{Action, Tool, samples_near},
    yields,
};
use crate::{
    field::{Chunk, SOLID, Stroke, offset_of, row_of, set_bits},
    material::{self, Protection},
    recipe::MaterialId,
    sector::Sector,
    space::{ChunkCoord, GridBox, Shape},
    store::Store,
};

/// How far outside its shape a brush paints, in voxels. A wall has the material of a sample behind it.
const PAINT_REACH: f32 = 0.25;

/// Loads what the tool needs, and draws it. `None` if that changes nothing.
pub(super) fn draw(store: &mut Store, tool: &Tool) -> Option<Sculpting> {
    let near = samples_near(store.grid, &tool.shape);
    load_round(store, near);
    let store = &*store;
    let mut sculpting =
        Sculpting::new(middle(&tool.shape), each(near.chunks(), near, |coord| draw_on(store, coord, tool)))?;
    seams::smooth(store, tool, &mut sculpting);
    sculpting.finished()
}

fn middle(shape: &Shape) -> Vec3 {
    let (min, max) = shape.bounds();
    min.midpoint(max)
}

fn draw_on(store: &Store, coord: ChunkCoord, tool: &Tool) -> Option<Replacement> {
    let (sector, index) = store.locate(coord)?;
    // In the level's frame, a brush is as exact at the edge of the world as at its origin.
    let (shape, offset) = (tool.shape.moved(-sector.origin()), sector.offset());
    let mut chunk = Replacement::unchanged(store, coord, sector.field.reach(shape.bounds()).moved(offset))?;
    let laid = match tool.action {
        Action::Paint(material) => {
            painted(store, sector, tool, &chunk).into_iter().map(|at| (at, material)).collect()
        }
        _ => {
            reshape(store, sector, tool, &mut chunk);
            let new_rock = if tool.lays_rock() { new_rock(&chunk) } else { Vec::new() };
            let materials = yields::laid_materials(store, tool, chunk.samples, &new_rock);
            new_rock.into_iter().zip(materials).collect::<Vec<(IVec3, MaterialId)>>()
        }
    };
    if !laid.is_empty() {
        let (old, generated) = (sector.traces.paint(index), material::sole_generated(store, sector.coord));
        let mut paint = old.clone();
        laid.into_iter().for_each(|(sample, material)| {
            paint.set(sample, Some(material).filter(|&it| Some(it) != generated))
        });
        paint.shrink();
        chunk.paint = (paint.rows() != old.rows()).then_some(paint);
    }
    Some(chunk)
}

fn reshape(store: &Store, sector: &Sector, tool: &Tool, chunk: &mut Replacement) {
    let (shape, voxel) = (tool.shape.moved(-sector.origin()), store.grid.voxel_size);
    let (solid, samples) = (shape.rounded_box(), chunk.samples.moved(-sector.offset()));
    let resistance = tool.takes_rock().then(|| Resistance::round(store, tool, chunk.samples)).flatten();
    let limit = tool.limit(1.0);
    // Where the rock resists, it is that which slows the tool.
    let carve = Stroke { fill: false, limit: if resistance.is_some() { u8::MAX } else { limit } };
    let (fill, after) = (Stroke { fill: true, limit }, &mut chunk.after);
    match tool.action {
        Action::Dig => after.sculpt(carve, samples, voxel, &solid.distances()),
        Action::Fill(_) => after.sculpt(fill, samples, voxel, &solid.distances()),
        Action::Flatten(normal) => {
            let middle = middle(&shape);
            for (stroke, normal) in [(carve, -normal), (fill, normal)] {
                after.sculpt(stroke, samples, voxel, &solid.distances_behind(middle, normal));
            }
        }
        Action::Smooth => smoothing::smooth(store, sector, &shape, [carve.limit, fill.limit], samples, after),
        Action::Paint(_) => {}
    }
    if let Some(resistance) = resistance {
        resistance.hold_back(tool, chunk);
    }
    if tool.takes_rock() {
        protect(Protection::new(store, sector), tool, samples, &chunk.before, &mut chunk.after);
    }
}

/// Gives back the protected rock that the tool took, and leaves what it laid.
fn protect(protection: Protection, tool: &Tool, samples: GridBox, before: &Chunk, after: &mut Chunk) {
    if !tool.lays_rock() {
        return protection.restore(before, after, samples);
    }
    let mut protected = Chunk::Air;
    protection.restore(before, &mut protected, samples);
    if protected != Chunk::Air {
        after.update(samples, |sample, value| value.max(protected.get(sample)));
    }
}

/// The samples that were air, and are now rock.
fn new_rock(chunk: &Replacement) -> Vec<IVec3> {
    let (before, after, corner) =
        (chunk.before.dense().air(), chunk.after.dense().air(), chunk.coord.samples().min);
    let rows = chunk.samples.rows().map(row_of);
    rows.flat_map(|row| set_bits(before[row] & !after[row]).map(move |x| corner + offset_of(row, x)))
        .collect()
}

/// The samples of rock in the tool's shape that it is strong enough to paint, and that are not yet its material.
fn painted(store: &Store, sector: &Sector, tool: &Tool, chunk: &Replacement) -> Vec<IVec3> {
    let (solid, grid) = (tool.shape.moved(-sector.origin()).rounded_box(), store.grid);
    let is_inside = |sample: IVec3| {
        solid.distance(grid.position(sample - sector.offset())) <= PAINT_REACH * grid.voxel_size
    };
    let rock: Vec<IVec3> =
        chunk.samples.iter().filter(|&at| chunk.before.get(at) >= SOLID && is_inside(at)).collect();
    let takes_paint =
        |old| tool.action != Action::Paint(old) && !store.generator.materials()[old].resists(tool.power);
    let materials = material::read(store, &rock);
    rock.into_iter()
        .zip(materials)
        .filter(|(_, read)| takes_paint(read.material))
        .map(|(sample, _)| sample)
        .collect()
}
