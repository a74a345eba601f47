//! A cave's light: keeping it up to date, and reading it.

use std::sync::Arc;

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};
use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Lamp, Light, PackedLight,
    cell::{SIDE, air_at, cell_of, cells_of, chunk_of, chunks_over},
    reading::{Spots, read},
    survey::Survey,
    tile::{MARGIN, Tile},
};
use crate::{
    mesh::ROUNDING,
    simd,
    space::{CHUNK_SIZE, ChunkCoord, FACE_STEPS, LANES, Points},
    view::Scene,
};

/// How far from a newly dug wall the old air is looked for, in cells.
const BORROWING_DISTANCES: [i32; 8] = [0, 1, 2, 3, 4, 6, 9, 13];

/// The light of a cave's loaded sectors. It starts dark, and [`update_light`](crate::CaveWorld::update_light)
/// brings it up to date. It is in no save, hash or message.
///
/// A clone shares its storage, so it is cheap to update one on another thread.
///
/// ```
/// use caves_core::{CaveWorld, Lamp, LightMap, Recipe, glam::Vec3};
///
/// let cave = CaveWorld::generate(&Recipe::default(), "moria")?;
/// let position = cave.entrance().expect("the default recipe has one");
/// let mut light = LightMap::default();
/// cave.update_light(&mut light, [Lamp { position, color: Vec3::ONE, range: 10.0 }]);
/// assert!(light.at(position).level() > 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct LightMap {
    survey: Arc<Survey>,
    tiles: Arc<FxHashMap<ChunkCoord, Arc<Tile>>>,
    /// The chunks to flood, each with the round in which it fell due.
    due: Arc<FxHashMap<ChunkCoord, u64>>,
    /// The loaded chunks that are left dark.
    unwanted: Arc<FxHashSet<ChunkCoord>>,
    /// Counts the calls of `flood`.
    round: u64,
}

/// Two are equal if they give the same light everywhere.
impl PartialEq for LightMap {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl LightMap {
    pub(crate) fn survey(&mut self, scene: Scene, lamps: impl Iterator<Item = Lamp>) {
        let survey = Survey::new(scene, lamps, &self.survey);
        let (due, is_loaded) = (Arc::make_mut(&mut self.due), |chunk| scene.store.locate(chunk).is_some());
        let was_loaded = |chunk| self.survey.store.as_ref().is_some_and(|old| old.locate(chunk).is_some());
        let changed = survey.changes(&self.survey).into_iter().flat_map(|it| chunks_over(it.grown(MARGIN)));
        // Even a chunk of solid rock may have walls on its faces.
        for chunk in changed.chain(scene.store.chunks().filter(|&chunk| !was_loaded(chunk))) {
            due.entry(chunk).or_insert(self.round);
        }
        Arc::make_mut(&mut self.unwanted).retain(|&chunk| is_loaded(chunk));
        due.retain(|&chunk, _| is_loaded(chunk) && !self.unwanted.contains(&chunk));
        Arc::make_mut(&mut self.tiles).retain(|&chunk, _| is_loaded(chunk));
        self.survey = Arc::new(survey);
    }

    /// Spares the time and memory of the surveyed chunks that `is_wanted` refuses. They are dark until a later call
    /// wants them, and then wait for a [`flood`](Self::flood). Their lamps and crystals still light the rest.
    pub fn keep_only(&mut self, is_wanted: impl Fn(ChunkCoord) -> bool) {
        let Some(store) = &self.survey.store else { return };
        let unwanted: FxHashSet<_> = store.chunks().filter(|&chunk| !is_wanted(chunk)).collect();
        let due = Arc::make_mut(&mut self.due);
        due.extend(self.unwanted.difference(&unwanted).map(|&chunk| (chunk, self.round)));
        due.retain(|chunk, _| !unwanted.contains(chunk));
        Arc::make_mut(&mut self.tiles).retain(|chunk, _| !unwanted.contains(chunk));
        self.unwanted = Arc::new(unwanted);
    }

    /// Whether `chunk` was not left dark by [`keep_only`](Self::keep_only).
    pub fn keeps(&self, chunk: ChunkCoord) -> bool {
        !self.unwanted.contains(&chunk)
    }

    /// Floods up to `count` of the chunks that [`survey_light`](crate::CaveWorld::survey_light) left waiting,
    /// and gives those whose light changed. It starts near `eyes`, which are in metres, but no chunk waits for ever.
    pub fn flood(&mut self, count: usize, eyes: &[Vec3]) -> Vec<ChunkCoord> {
        let Some(store) = &self.survey.store else { return Vec::new() };
        let (due, tiles) = (Arc::make_mut(&mut self.due), Arc::make_mut(&mut self.tiles));
        let mut order: Vec<_> = due.iter().map(|(&chunk, &round)| (chunk, round)).collect();
        order.sort_by_cached_key(|&(chunk, round)| {
            let metres = eyes.iter().map(|&eye| store.grid.distance_to(eye, chunk.samples()) as u32).min();
            let chunks = metres.unwrap_or(0) as f32 / (CHUNK_SIZE as f32 * store.grid.voxel_size);
            // Of two chunks, one that is a chunk nearer goes first unless the other has waited 16 rounds longer.
            (round.saturating_add((16.0 * chunks) as u64), chunk)
        });
        self.round += 1;
        let flooded = order.into_iter().take(count).map(|(chunk, _)| chunk).filter(|&chunk| {
            due.remove(&chunk);
            let (old, new) = (tiles.remove(&chunk), Tile::flood(&self.survey, chunk).map(Arc::new));
            let has_changed = old != new;
            tiles.extend(if has_changed { new } else { old }.map(|tile| (chunk, tile)));
            has_changed
        });
        flooded.collect()
    }

    /// Whether `chunk` has not been flooded to a new light since `snapshot` was cloned from this map.
    pub fn lights_like(&self, snapshot: &Self, chunk: ChunkCoord) -> bool {
        self.tiles.get(&chunk).map(Arc::as_ptr) == snapshot.tiles.get(&chunk).map(Arc::as_ptr)
    }

    /// How many chunks wait for a [`flood`](Self::flood). They keep their old light until then.
    pub fn waiting(&self) -> usize {
        self.due.len()
    }

    /// The light at `position`, in metres, in the air or on a wall. There is none in rock, in a sealed cave, or
    /// in a sector that is not loaded. Above terrain there is daylight.
    pub fn at(&self, position: Vec3) -> Light {
        let Some(store) = self.survey.store.as_ref().filter(|_| position.is_finite()) else {
            return Light::default();
        };
        let (grid, top) = (store.grid, store.extent().1.y);
        let within = position.with_y(position.y.min(top));
        let chunk = ChunkCoord::of(grid.cell(within));
        let mut light = Light::default();
        if let Some((tile, air)) = self.tiles.get(&chunk).zip(air_at(store, within)) {
            let corner = chunk.samples().min;
            let (point, air) = (within / grid.voxel_size - corner.as_vec3(), air - corner);
            dispatch!(simd::level(), simd => {
                let points = point.to_array().map(|at| f32x16::splat(simd, at));
                let samples = [air.to_array().map(|at| i32x16::splat(simd, at)); 2];
                read(simd, &**tile, Spots { points, samples }, 1, |_, found| light = found.unwrap_or_default().unpack());
            });
        }
        if position.y > top { Light { daylight: light.daylight, ..Light::default() } } else { light }
    }

    /// The light at each of the `positions` of a chunk's [mesh](crate::CaveWorld::mesh). A wall that was dug
    /// since the last flood borrows that of the nearest old air, so it does not flash dark.
    pub fn at_vertices(&self, chunk: ChunkCoord, positions: &[[f32; 3]]) -> Vec<PackedLight> {
        let Some(store) = self.survey.store.as_ref().filter(|store| store.locate(chunk).is_some()) else {
            return vec![PackedLight::default(); positions.len()];
        };
        let per_metre = 1.0 / store.grid.voxel_size;
        let points = Points::new(positions.len(), |n| positions[n].into());
        let (mut light, mut buried) = (vec![PackedLight::default(); positions.len()], Vec::new());
        match &self.tiles.get(&chunk).map(|tile| tile.spread()) {
            None => buried.extend(0..positions.len()),
            Some(tile) => dispatch!(simd::level(), simd => {
                for (first, light) in (0..).step_by(LANES).zip(light.chunks_mut(LANES)) {
                    let spots = on_edges(simd, &points, first, per_metre);
                    read(simd, tile, spots, light.len(), #[inline(always)] |n, found| match found {
                        Some(found) => light[n] = found,
                        None => buried.push(first + n),
                    });
                }
            }),
        }
        let mut borrowed = FxHashMap::default();
        for n in buried {
            let point = (points.get(n) * per_metre).max(Vec3::ZERO).min(Vec3::splat(CHUNK_SIZE as f32));
            let cell = cells_of(chunk).min + cell_of((point + ROUNDING).as_ivec3());
            light[n] = *borrowed.entry(cell).or_insert_with(|| self.in_air_near(cell));
        }
        light
    }

    fn in_air_near(&self, cell: IVec3) -> PackedLight {
        let near = BORROWING_DISTANCES.into_iter().flat_map(|far| FACE_STEPS.map(|step| cell + step * far));
        let mut found = near.filter_map(|cell| self.tiles.get(&chunk_of(cell))?.in_cell(cell & (SIDE - 1)));
        found.next().unwrap_or_default()
    }
}

/// A vector of vertices, from the `first`. Each lies on an edge between two samples, one of which is air.
#[inline(always)]
fn on_edges<S: Simd>(simd: S, vertices: &Points, first: usize, per_metre: f32) -> Spots<S> {
    let zero = f32x16::splat(simd, 0.0);
    let mut spots = Spots { points: [zero; 3], samples: [[i32x16::splat(simd, 0); 3]; 2] };
    for (axis, values) in vertices.axes().into_iter().enumerate() {
        let point = f32x16::from_slice(simd, &values[first..][..LANES]) * per_metre;
        // NaN fails the test.
        let point = point.simd_gt(zero).select(point, zero).min(CHUNK_SIZE as f32);
        spots.points[axis] = point;
        spots.samples[0][axis] = (point + ROUNDING).to_int();
        spots.samples[1][axis] = (point + (1.0 - ROUNDING)).to_int();
    }
    spots
}
