//! Hollows out the rock with a 3D cellular automaton.
//!
//! Cells are drawn in the cave's frame, with a margin for every round, so sectors agree where they
//! meet. The wall is where half of 27 cells are rock, interpolated as the caverns' noise is.

mod cells;

use cells::{Cells, Count};
use glam::IVec3;

use super::caverns::{Hollow, hollow};
use crate::{
    draft::Draft,
    noise::{Lattice, Spare},
    recipe::Bounds,
    space::{CHUNK_SIZE, GridBox},
};

/// Cells beyond the sector that interpolation and the last count read.
const MARGIN: i32 = 5;

pub(crate) fn automaton(draft: &mut Draft) {
    let Some(rule) = draft.biome(|biome| biome.automaton) else { return };
    let stride = rule.cell_voxels as i32;
    let origin = draft.coord.0 * draft.field.grid.sector_chunks * CHUNK_SIZE / stride;
    let samples = draft.field.sample_box();
    let area = GridBox::sized(origin + samples.min / stride, samples.size() / stride);
    let shared = (0..6).any(|face| draft.bounds.is_shared(face));
    let seed = if shared { draft.world_seed } else { draft.seed() };
    let mut cells = Cells::random(seed, area.grown(MARGIN + rule.rounds as i32), rule.fill);
    let walls = walls(draft, &cells, origin, stride);
    for round in 0..=rule.rounds {
        if round > 0 {
            cells.round(&rule);
        }
        cells.bits.iter_mut().zip(&walls).for_each(|(bits, wall)| *bits |= wall);
    }
    hollow(&mut draft.field, &Sponge { counts: cells.counts(), cells, origin, stride });
}

/// The cells that are always rock, so that chambers close of themselves wherever the automaton stops.
fn walls(draft: &Draft, cells: &Cells, origin: IVec3, stride: i32) -> Vec<u64> {
    let (grid, own) = (draft.field.grid, &draft.bounds);
    let sides = |bounds: &Bounds| [0, 1, 4, 5].map(|face| bounds.walls[face]);
    let fits = |bounds: &Bounds, axis: usize, sample: i32| {
        let (min, max) = bounds.hollow();
        let at = sample as f32 * grid.voxel_size;
        (bounds.is_shared(2 * axis) || at >= min[axis]) && (bounds.is_shared(2 * axis + 1) || at <= max[axis])
    };
    // Layers beyond the sector are judged as their own sectors will judge them.
    let reach = |cell: i32, axis: usize| {
        (cell - origin[axis]) * stride - stride / 2..=(cell - origin[axis]) * stride + stride / 2
    };
    let height = grid.sector_chunks.y * CHUNK_SIZE;
    let layer_is_free = |cell: i32| {
        [*reach(cell, 1).start(), *reach(cell, 1).end()].into_iter().all(|sample| {
            let above = sample.div_euclid(height) + 1;
            let bounds = draft.read(move |recipe, own| {
                let coord = own + IVec3::Y * above;
                let carries_on = recipe.has_sector(coord)
                    && recipe.biome_of(coord).automaton == recipe.biome_of(own).automaton;
                carries_on.then(|| Bounds::new(recipe, coord))
            });
            bounds.is_some_and(|bounds| {
                sides(&bounds) == sides(own) && fits(&bounds, 1, sample - above * height)
            })
        })
    };
    let is_free = |cell, axis| {
        [*reach(cell, axis).start(), *reach(cell, axis).end()].iter().all(|&at| fits(own, axis, at))
    };
    let GridBox { min, max } = cells.words;
    let xs: Vec<u64> = (min.x..=max.x)
        .map(|word| (0..64).map(|bit| u64::from(!is_free(word * 64 + bit, 0)) << bit).sum())
        .collect();
    let ys: Vec<bool> = (min.y..=max.y).map(layer_is_free).collect();
    let zs: Vec<bool> = (min.z..=max.z).map(|cell| is_free(cell, 2)).collect();
    let words = cells.words.iter().map(|word| (word - min).as_usizevec3());
    words.map(|at| if ys[at.y] && zs[at.z] { xs[at.x] } else { u64::MAX }).collect()
}

struct Sponge {
    cells: Cells,
    counts: Vec<Count>,
    /// The cell at the corner of the level's frame.
    origin: IVec3,
    stride: i32,
}

impl Hollow for Sponge {
    fn stride(&self) -> IVec3 {
        IVec3::splat(self.stride)
    }

    fn least_slope(&self) -> f32 {
        0.5 / self.stride as f32
    }

    fn lattice(&self, samples: GridBox, spare: &mut Spare) -> Lattice {
        let mut lattice = Lattice::zeroed(samples, self.stride(), spare);
        let area = lattice.area.moved(self.origin);
        for (first, row) in area.rows().zip(lattice.values.chunks_exact_mut(area.size().x as usize)) {
            let start = self.cells.index(first);
            for (x, value) in (first.x as usize & 63..).zip(row) {
                let count = &self.counts[start + x / 64];
                *value =
                    13.5 - (0..5).map(|place| (count[place] >> (x % 64) & 1) << place).sum::<u64>() as f32;
            }
        }
        lattice
    }
}
