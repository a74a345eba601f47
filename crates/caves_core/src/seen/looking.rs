//! Marking what an eye sees: one ray to each point of open air in range that the map does not have yet.

use glam::{IVec3, Vec3};

use super::{
    SeenMap,
    tile::{ROWS, SPACING, Tile, points_in, sample_of},
};
use crate::{
    field::set_bits,
    query::Lines,
    regions::{Access, OpenAir},
    space::{ChunkCoord, Grid, GridBox},
    store::Store,
};

/// The furthest that an eye sees, in voxels.
const MAX_SIGHT: f32 = 256.0;
/// Effort is counted and not timed, so the same calls give the same map. One is a ray's step across a voxel.
pub(crate) const EFFORT_PER_FRAME: u64 = 12_000;
/// The effort of a ray, beside its steps.
const RAY_EFFORT: u64 = 24;
/// How many voxels beyond the wall that stopped the last ray a point's line is probed for solid rock.
const PROBES: [f32; 3] = [2.0, 4.0, 8.0];

/// How far [`explore_some`](crate::CaveWorld::explore_some) has got in looking all round. Keep one for each eye.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    /// The chunks that were in range when it began. `None` between sweeps.
    chunks: Option<GridBox>,
    /// Rows of points so far, counting through those chunks in order.
    rows_done: usize,
}

/// Goes on with `sweep` until `effort` is spent, and gives whether it is finished.
pub(crate) fn look(
    map: &mut SeenMap,
    store: &mut Store,
    sweep: &mut Sweep,
    eye: Vec3,
    radius: f32,
    effort: u64,
) -> bool {
    let Some(mut sight) = Sight::new(store, eye, radius) else {
        *sweep = Sweep::default();
        return true;
    };
    let (chunks, mut found) = (*sweep.chunks.get_or_insert_with(|| sight.chunks()), Vec::new());
    let rows = chunks.count() * ROWS;
    while sweep.rows_done < rows && sight.effort < effort {
        let (chunk, first) = (ChunkCoord(chunks.at(sweep.rows_done / ROWS)), sweep.rows_done % ROWS);
        let Some(air) = sight.air_in_range(store, chunk) else {
            sweep.rows_done += ROWS - first;
            continue;
        };
        let mut tile = map.tile(chunk).unwrap_or(&Tile::EMPTY).clone();
        for row in first..ROWS {
            tile.0[row] |= sight.seen_among(chunk, row, points_in(&air, row) & !tile.0[row]);
            sweep.rows_done += 1;
            if sight.effort >= effort {
                break;
            }
        }
        found.push((chunk, tile));
    }
    found.into_iter().for_each(|(chunk, tile)| map.set(store, chunk, tile));
    let is_finished = sweep.rows_done >= rows;
    if is_finished {
        *sweep = Sweep::default();
    }
    is_finished
}

/// Whether one of the eight points round `position` has been seen, with no loaded rock between the two.
pub(crate) fn has_seen(map: &SeenMap, store: &Store, position: Vec3) -> bool {
    let (grid, lines) = (store.grid, Lines::new(store));
    let position = lines.off_wall(position);
    let is_loaded = |sample| store.locate(ChunkCoord::of(sample)).is_some();
    GridBox::sized(grid.cell(position) >> 1, IVec3::splat(2)).iter().any(|point| {
        let sample = point * SPACING;
        map.tile(ChunkCoord::of(sample)).is_some_and(|tile| tile.has(point))
            && (!is_loaded(sample) || lines.is_clear(grid.position(sample), position))
    })
}

/// One eye at work. Lengths are in metres.
struct Sight<'a> {
    lines: Lines<'a>,
    grid: Grid,
    eye: Vec3,
    radius: f32,
    /// How far from the eye the last ray to be stopped was.
    last_wall: f32,
    effort: u64,
}

impl<'a> Sight<'a> {
    /// `None` unless the eye is in open air and the radius is a length.
    fn new(store: &'a Store, eye: Vec3, radius: f32) -> Option<Self> {
        let (lines, grid) = (Lines::new(store), store.grid);
        let is_open = store.part(store.part_near(eye)?).access > Access::Sealed;
        (is_open && radius >= 0.0).then(|| {
            let radius = radius.min(MAX_SIGHT * grid.voxel_size);
            Self { lines, grid, eye, radius, last_wall: 0.0, effort: 0 }
        })
    }

    fn chunks(&self) -> GridBox {
        let samples = self.grid.samples_around(self.eye - self.radius, self.eye + self.radius);
        GridBox { min: ChunkCoord::of(samples.min).0, max: ChunkCoord::of(samples.max).0 }
    }

    /// The open air of a chunk, if it has any and is in range.
    fn air_in_range(&mut self, store: &'a Store, chunk: ChunkCoord) -> Option<OpenAir<'a>> {
        self.effort += 2;
        let is_in_range = self.grid.distance_to(self.eye, chunk.samples()) <= self.radius;
        let (sector, index) = store.locate(chunk).filter(|_| is_in_range)?;
        let regions = &sector.regions;
        let is_open = |&part: &u32| regions.access(part) > Access::Sealed;
        let air = OpenAir::new(regions, &sector.field.chunks[index], index, Access::Entered);
        regions.in_chunk(index).iter().any(is_open).then_some(air)
    }

    /// Those of a row's `points` that the eye sees.
    fn seen_among(&mut self, chunk: ChunkCoord, row: usize, points: u16) -> u16 {
        let (grid, corner) = (self.grid, chunk.samples().min);
        self.effort += 1 + u64::from(points.count_ones()) / 2;
        let seen = set_bits(points.into()).filter(|&x| self.sees(grid.position(corner + sample_of(row, x))));
        seen.fold(0, |bits, x| bits | 1 << x)
    }

    fn sees(&mut self, point: Vec3) -> bool {
        let (distance, voxel) = (self.eye.distance(point), self.grid.voxel_size);
        if distance > self.radius {
            return false;
        }
        // Neighbours are mostly hidden by the same rock, and a look inside that saves the ray.
        for along in PROBES.map(|depth| self.last_wall + depth * voxel) {
            self.effort += 2;
            if along < distance && self.lines.is_buried(self.eye.lerp(point, along / distance)) {
                return false;
            }
        }
        let wall = self.lines.first_rock(self.eye, point);
        self.effort += RAY_EFFORT + (wall.unwrap_or(distance) / voxel) as u64;
        self.last_wall = wall.unwrap_or(self.last_wall);
        wall.is_none()
    }
}
