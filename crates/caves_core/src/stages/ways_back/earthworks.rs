//! Writes heaps and gullies into the field, a column at a time, as far as the site allows. Lengths are in voxels.

use caves_seed::Seed;
use fearless_simd::dispatch;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use noise::{NoiseFn, Perlin};
use rayon::prelude::*;

use super::{
    gully::{self, Cut, Gully},
    places::Places,
    scree::{self, Heap, Layer},
    site::Site,
};
use crate::{
    field::{BAND, Field, SOLID, STEPS_PER_VOXEL, Voxels, row_of},
    simd,
    space::{ChunkCoord, GridBox},
};

/// The height of the lumps in scree.
const LUMPS: f32 = 0.3;
/// How many heights of a column are measured at once.
const LANES: usize = 8;
/// Fewer rows of columns are not worth handing to another thread.
const ROWS_A_TASK: usize = 6;

pub(super) struct Earthworks {
    noise: Perlin,
}

impl Earthworks {
    pub fn new(seed: Seed) -> Self {
        Self { noise: Perlin::new(seed.0 as u32) }
    }

    /// From -1 to 1. Each `channel` is a different noise.
    fn noise(&self, point: Vec2, wavelength: f32, channel: f32) -> f32 {
        self.noise.get((point / wavelength + 17.3 * channel).as_dvec2().to_array()) as f32
    }

    /// Adds `heaps` to the air of `part`, and then wears `gully` through them and through the rock.
    pub fn build(
        &self,
        field: &mut Field,
        places: &mut Places,
        site: &mut Site,
        part: u32,
        heaps: &[Heap],
        gully: &Gully,
    ) {
        let measures = site.measures;
        let reach = |heap: &Heap| heap.reach.max(gully::widest(&measures)) + BAND;
        let min = heaps.iter().map(|heap| heap.summit - reach(heap)).fold(Vec3::MAX, Vec3::min);
        let max = heaps.iter().map(|heap| heap.summit + reach(heap)).fold(Vec3::MIN, Vec3::max);
        let samples = field.sample_box();
        let map = GridBox { min: min.as_ivec3().with_y(-1), max: max.as_ivec3().with_y(-1) }.overlap(samples);
        let is_shared = site.is_foreign(GridBox { min: map.min.with_y(samples.min.y), ..map }.grown(1), part);
        let mend = Mend { earthworks: self, field, site, part, is_shared, heaps, gully };
        let rows = (map.min.z..map.max.z + 1).into_par_iter().with_min_len(ROWS_A_TASK);
        let rows = rows.map(|z| GridBox { min: map.min.with_z(z), max: map.max.with_z(z) });
        let changes: Vec<Vec<Change>> =
            rows.map(|row| dispatch!(simd::level(), _ => mend.changes(row))).collect();
        for column in changes.iter().flat_map(|row| row.chunk_by(|a, b| a.sample.x == b.sample.x)) {
            for run in column.chunk_by(|a, b| a.sample.y >> 5 == b.sample.y >> 5) {
                let chunk = ChunkCoord::of(run[0].sample);
                let index = field.chunk_box().index(chunk.0).expect("the column lies in the field");
                let dense = field.chunks[index].dense_mut();
                for &Change { sample, old, new } in run {
                    dense.set(row_of(sample), 1 << (sample.x & 31), new);
                    if new < SOLID && old >= SOLID {
                        site.claim(sample, part);
                    }
                }
            }
            places.spoil(GridBox { min: column[0].sample, max: column[column.len() - 1].sample });
        }
    }
}

/// What is to be built. What it does to one column never depends on what it does to another.
struct Mend<'a> {
    earthworks: &'a Earthworks,
    field: &'a Field,
    site: &'a Site,
    part: u32,
    /// Whether another part has air near it.
    is_shared: bool,
    heaps: &'a [Heap],
    gully: &'a Gully,
}

#[derive(Clone, Copy)]
struct Change {
    sample: IVec3,
    old: u8,
    new: u8,
}

impl Mend<'_> {
    /// What it does to a `row` of columns along x, each from the bottom up.
    #[inline(always)]
    fn changes(&self, row: GridBox) -> Vec<Change> {
        let &Self { earthworks, field, site, part, is_shared, gully, .. } = self;
        let (measures, z) = (site.measures, row.min.z as f32);
        let (upright, tallest) =
            (1.0 / (1.0 + measures.repose * measures.repose).sqrt(), gully::tallest(&measures));
        let is_near = |heap: &Heap| (heap.summit.z - z).abs() <= heap.reach + BAND + 1.0;
        let heaps: Vec<Heap> = self.heaps.iter().copied().filter(is_near).collect();
        let (mut layers, mut cuts, mut lanes, mut changes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for column in (row.min.x..row.max.x + 1).map(|x| row.min.with_x(x)) {
            let point = column.xz().as_vec2();
            let lumps = || LUMPS * earthworks.noise(point, 1.6 * measures.half_width, 1.0);
            scree::layers(&heaps, point, measures.repose, lumps, &mut layers);
            gully.cuts(point, &mut cuts);
            let ranges =
                layers.iter().map(|layer| Vec2::new(layer.under - BAND / 0.67, layer.top + BAND / upright));
            let ranges =
                ranges.chain(cuts.iter().map(|cut| Vec2::new(cut.floor - BAND, cut.floor + tallest + BAND)));
            let Some(range) = ranges.reduce(|a, b| Vec2::new(a.x.min(b.x), a.y.max(b.y))) else { continue };
            let (lowest, end) = ((range.x as i32).max(field.sample_box().min.y), (range.y as i32).min(0));
            let wear =
                |channel| (0.5 + earthworks.noise(point, 2.0 * measures.half_width, channel)).clamp(0.0, 1.0);
            let wear = if cuts.is_empty() { Vec2::ZERO } else { Vec2::new(wear(2.0), wear(3.0)) };
            // Many columns are left as they are, and then the site need not be asked.
            let mut is_cramped = None;
            for first in (lowest..end).step_by(LANES) {
                let (rock, air) = self.measure(first, &layers, upright, &cuts, wear);
                for (sample, (rock, air)) in
                    (first..end).map(|y| column.with_y(y)).zip(rock.into_iter().zip(air))
                {
                    let (y, old) = (sample.y as f32, field.value(sample));
                    if encode(rock) <= old && encode(air) >= old {
                        continue;
                    }
                    let is_cramped = *is_cramped.get_or_insert_with(|| {
                        site.lanes.near(point, &mut lanes);
                        let middle = column.as_vec3().with_y(range.x.midpoint(range.y));
                        site.room(middle) < (range.y - range.x) / 2.0 + BAND
                    });
                    let room = if is_cramped { site.room(sample.as_vec3()) } else { f32::MAX };
                    let rock = lanes.iter().map(|lane| lane.air_distance(y)).fold(rock.min(room), f32::min);
                    let air = lanes.iter().map(|lane| -lane.bed_distance(y)).fold(air.max(-room), f32::max);
                    let new = old.max(encode(rock)).min(encode(air));
                    // Another part's air keeps its shape, and the rock next to it stays.
                    let is_foreign = || site.is_foreign(GridBox { min: sample, max: sample }.grown(1), part);
                    if !(new == old || room <= 0.0 || is_shared && is_foreign()) {
                        changes.push(Change { sample, old, new });
                    }
                }
            }
        }
        changes
    }

    /// For the heights of a column from `first` up, the depth in its `layers` and the distance to its `cuts`.
    #[inline(always)]
    fn measure(
        &self,
        first: i32,
        layers: &[Layer],
        upright: f32,
        cuts: &[Cut],
        wear: Vec2,
    ) -> ([f32; LANES], [f32; LANES]) {
        let (mut rock, mut air) = ([f32::MIN; LANES], [f32::MAX; LANES]);
        let heights: [f32; LANES] = std::array::from_fn(|n| (first + n as i32) as f32);
        for layer in layers {
            for (rock, &y) in rock.iter_mut().zip(&heights) {
                *rock = rock.max(layer.depth(y, upright));
            }
        }
        for &cut in cuts {
            for (air, &y) in air.iter_mut().zip(&heights) {
                *air = air.min(self.gully.distance(cut, y, wear));
            }
        }
        (rock, air)
    }
}

#[inline(always)]
fn encode(depth: f32) -> u8 {
    (f32::from(SOLID) + depth * STEPS_PER_VOXEL) as u8
}
