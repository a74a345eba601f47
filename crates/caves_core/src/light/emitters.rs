//! The sources that a cave has of its own, and how bright they are.

use glam::{IVec3, Vec3};

use super::{
    Lamp,
    cell::{CELL_SIZE, Cells, cell_of, cells_of, index_of},
    cube,
    source::Source,
};
use crate::{
    field::{Patch, SOLID},
    liquid::Body,
    material,
    recipe::{MaterialId, linear_color},
    sector::{Vein, VeinId, VeinState},
    space::{ChunkCoord, FACE_STEPS, Grid},
    store::Store,
};

/// The glow beside a whole vein of scale 1, against its mineral's colour.
const CRYSTAL_GLOW: f32 = 1.7;
/// In metres, for that vein.
const CRYSTAL_RANGE: f32 = 7.0;
/// How far from the wall its light comes from, in metres.
const CRYSTAL_HEIGHT: f32 = 0.8;
/// In metres.
const LIQUID_RANGE: f32 = 20.0;
const MATERIAL_RANGE: f32 = 7.0;
/// The light on a wide sheet of something, against the `glow` of its look.
const LIQUID_GLOW: f32 = 3.0;
const MATERIAL_GLOW: f32 = 8.0;
/// A material that glows less only glints, and is not looked for.
const LEAST_GLOW: f32 = 0.05;
/// The share of a material that shines, if nothing digs it: only its joints do.
const JOINTS: f32 = 0.15;
/// The sum of [`Source::falloff`] over a plane through the source, against the square of its range.
const SHEET: f32 = 0.34;

/// The veins in the clear air of a chunk, which has these `cells`.
pub(super) fn crystals(store: &Store, chunk: ChunkCoord, cells: &Cells) -> impl Iterator<Item = Source> {
    store.fixtures_in::<VeinState>(chunk).filter_map(move |(id, vein)| {
        let air = vein.air.as_ivec3() + store.grid.level_offset(id.sector);
        let lamp = crystal_lamp(store, id, vein)?;
        is_clear(cells, air).then(|| Source::new(lamp, air, store.grid))
    })
}

/// The light that a vein gives.
pub(crate) fn crystal_lamp(store: &Store, id: VeinId, vein: &Vein) -> Option<Lamp> {
    let (color, scale) = (linear_color(store.mineral(id)?.srgb()), vein.look(id).scale);
    Some(Lamp {
        position: vein.position + vein.normal * CRYSTAL_HEIGHT,
        color: color * CRYSTAL_GLOW * scale * vein.integrity,
        range: CRYSTAL_RANGE * scale.sqrt(),
    })
}

/// The walls of a chunk that are of a glowing material.
pub(super) fn walls(store: &Store, chunk: ChunkCoord, cells: &Cells) -> Vec<Source> {
    let glow_of = |id: MaterialId| {
        let material = &store.generator.materials()[id];
        let look = material.look.as_ref().filter(|look| look.glow >= LEAST_GLOW)?;
        let share = if material.hardness.is_some() { 1.0 } else { JOINTS };
        Some(linear_color(look.color) * look.glow * share * MATERIAL_GLOW)
    };
    if !material::may_hold(store, chunk, |id| glow_of(id).is_some()) {
        return Vec::new();
    }
    let samples = Patch::of(store, chunk.samples().grown(1));
    // One sample of rock stands for all the wall in a cell.
    let faces = cells.iter().filter_map(|(index, cell)| {
        let at = cells_of(chunk).at(index);
        let clear = (0..8).filter(|number| cell.clear >> number & 1 == 1);
        let mut pairs = clear
            .map(|number| at * CELL_SIZE + cube::corner(number))
            .flat_map(|air| FACE_STEPS.map(|step| (air, air + step)));
        pairs.find(|&(_, behind)| samples[behind] >= SOLID)
    });
    let (air, rock): (Vec<IVec3>, Vec<IVec3>) = faces.unzip();
    let lit = air.into_iter().zip(material::read(store, &rock)).filter_map(|(air, wall)| {
        let glow = glow_of(wall.material)? * (CELL_SIZE * CELL_SIZE) as f32;
        patch(store.grid, cells, air, glow, MATERIAL_RANGE)
    });
    lit.collect()
}

/// The surface of a pool, if it glows. `cells_at` gives the cells of the chunk that holds a sample.
pub(super) fn surface<'a>(
    store: &Store,
    pool: &Body,
    cells_at: impl Fn(IVec3) -> Option<&'a Cells>,
) -> Vec<Source> {
    let look = store.generator.liquids()[usize::from(pool.liquid.0)].look;
    if look.glow == 0.0 {
        return Vec::new();
    }
    let glow = linear_color(look.shallow).midpoint(linear_color(look.deep)) * look.glow * LIQUID_GLOW;
    let top = pool.cells.layers(pool.top(), pool.top()).flat_map(|(key, tile)| tile.samples(key));
    top.filter_map(|air| patch(store.grid, cells_at(air)?, air, glow, LIQUID_RANGE)).collect()
}

/// Whether a sample carries light, given the `cells` of its chunk.
pub(super) fn is_clear(cells: &Cells, sample: IVec3) -> bool {
    cells[index_of(cell_of(sample))].clear & cube::bit_of(sample) != 0
}

/// A square voxel of a glowing sheet, at the sample `air`.
fn patch(grid: Grid, cells: &Cells, air: IVec3, glow: Vec3, range: f32) -> Option<Source> {
    let range_in_voxels = (range / grid.voxel_size).clamp(1.0, Lamp::MAX_RANGE_VOXELS);
    let color = glow / (SHEET * range_in_voxels * range_in_voxels);
    let source = Source::new(Lamp { position: grid.position(air), color, range }, air, grid);
    is_clear(cells, air).then(|| source.by_way_of(gathering_place(cells, source.cell)))
}

/// The one cell that stands for all those of a 2³ block that air joins to `cell`. Sheets are so made of fewer
/// sources, and none is carried through a wall.
fn gathering_place(cells: &Cells, cell: IVec3) -> IVec3 {
    let block = cell & !1;
    let clear = [0, 1, 2, 3, 4, 5, 6, 7].map(|number| cells[index_of(block + cube::corner(number))].clear);
    block + cube::corner(cube::joined(cube::bit_of(cell), clear).ilog2())
}
