//! Writes heaps and gullies into the field, a column at a time, as far as the site allows. Lengths are in voxels.

use caves_seed::Seed;
use glam::{Vec2, Vec3, Vec3Swizzles};
use noise::{NoiseFn, Perlin};

use super::{
    gully::{self, Gully},
    places::Places,
    scree::{self, Heap},
    site::Site,
};
use crate::{
    field::{BAND, Field, SOLID, STEPS_PER_VOXEL, row_of},
    space::GridBox,
};

/// The height of the lumps in scree.
const LUMPS: f32 = 0.3;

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
        let (upright, tallest) =
            (1.0 / (1.0 + measures.repose * measures.repose).sqrt(), gully::tallest(&measures));
        let reach = |heap: &Heap| heap.reach.max(gully::widest(&measures)) + BAND;
        let min = heaps.iter().map(|heap| heap.summit - reach(heap)).fold(Vec3::MAX, Vec3::min);
        let max = heaps.iter().map(|heap| heap.summit + reach(heap)).fold(Vec3::MIN, Vec3::max);
        let samples = field.sample_box();
        let map = GridBox { min: min.as_ivec3().with_y(-1), max: max.as_ivec3().with_y(-1) }.overlap(samples);
        let is_shared = site.is_foreign(GridBox { min: map.min.with_y(samples.min.y), ..map }.grown(1), part);
        let (mut layers, mut cuts, mut lanes) = (Vec::new(), Vec::new(), Vec::new());
        for column in map.iter() {
            let point = column.xz().as_vec2();
            let lumps = || LUMPS * self.noise(point, 1.6 * measures.half_width, 1.0);
            scree::layers(heaps, point, measures.repose, lumps, &mut layers);
            gully.cuts(point, &mut cuts);
            let ranges =
                layers.iter().map(|layer| Vec2::new(layer.under - BAND / 0.67, layer.top + BAND / upright));
            let ranges =
                ranges.chain(cuts.iter().map(|cut| Vec2::new(cut.floor - BAND, cut.floor + tallest + BAND)));
            let Some(range) = ranges.reduce(|a, b| Vec2::new(a.x.min(b.x), a.y.max(b.y))) else { continue };
            let heights =
                GridBox { min: column.with_y(range.x as i32), max: column.with_y(range.y as i32 - 1) };
            let heights = heights.overlap(samples);
            let wear =
                |channel| (0.5 + self.noise(point, 2.0 * measures.half_width, channel)).clamp(0.0, 1.0);
            let wear = if cuts.is_empty() { Vec2::ZERO } else { Vec2::new(wear(2.0), wear(3.0)) };
            site.lanes.near(point, &mut lanes);
            let middle = column.as_vec3().with_y(range.x.midpoint(range.y));
            let is_cramped = site.room(middle) < (range.y - range.x) / 2.0 + BAND;
            let mut changed: Option<GridBox> = None;
            for chunk in heights.chunks() {
                let index = field.chunk_box().index(chunk.0).expect("the column lies in the field");
                let (inside, chunk) = (heights.overlap(chunk.samples()), &mut field.chunks[index]);
                for sample in (inside.min.y..inside.max.y + 1).map(|y| column.with_y(y)) {
                    let (y, old, alone) =
                        (sample.y as f32, chunk.get(sample), GridBox { min: sample, max: sample });
                    let rock = layers.iter().map(|layer| layer.depth(y, upright)).fold(f32::MIN, f32::max);
                    let air = cuts.iter().map(|&cut| gully.distance(cut, y, wear)).fold(f32::MAX, f32::min);
                    if encode(rock) <= old && encode(air) >= old {
                        continue;
                    }
                    let room = if is_cramped { site.room(sample.as_vec3()) } else { f32::MAX };
                    let rock = lanes.iter().map(|lane| lane.air_distance(y)).fold(rock.min(room), f32::min);
                    let air = lanes.iter().map(|lane| -lane.bed_distance(y)).fold(air.max(-room), f32::max);
                    let new = old.max(encode(rock)).min(encode(air));
                    // Another part's air keeps its shape, and the rock next to it stays.
                    if new == old || room <= 0.0 || is_shared && site.is_foreign(alone.grown(1), part) {
                        continue;
                    }
                    chunk.dense_mut().set(row_of(sample), 1 << (sample.x & 31), new);
                    changed = Some(changed.map_or(alone, |known| known.union(alone)));
                    if new < SOLID && old >= SOLID {
                        site.claim(sample, part);
                    }
                }
            }
            changed.into_iter().for_each(|changed| places.spoil(changed));
        }
    }
}

#[inline(always)]
fn encode(depth: f32) -> u8 {
    (f32::from(SOLID) + depth * STEPS_PER_VOXEL) as u8
}
