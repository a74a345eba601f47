//! Seeded points on the walls, and keeping them apart.

use caves_seed::Rng;
use fearless_simd::dispatch;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::{
    field::{Chunk, Field, Mask, SOLID, Voxels, offset_of, set_bits},
    navigate::no_wall_within,
    recipe::{Placement, Surface},
    simd,
    space::{FACE_STEPS, split},
};

/// Where the wall crosses from a sample of air to the rock beside it, in the field's frame.
pub(crate) struct WallPoint {
    pub position: Vec3,
    pub air: IVec3,
}

impl WallPoint {
    /// The direction of the air. `None` on a sliver, where there is no clear side.
    pub fn normal(&self, field: &Field) -> Option<Vec3> {
        let normal = field.normal(self.position);
        let step = normal * (0.25 * field.grid.voxel_size);
        let margin = 0.05 * field.grid.voxel_size;
        (field.depth(self.position - step) > margin && field.depth(self.position + step) < -margin)
            .then_some(normal)
    }

    /// Its normal, if it has the depth, facing and clearance that `place` asks for.
    pub fn suits(&self, field: &Field, place: &Placement) -> Option<Vec3> {
        /// Of 35°.
        const SIN_COS: (f32, f32) = (0.5736, 0.8192);
        let depth = -self.position.y / field.grid.sector_size().y;
        (place.depth.0..=place.depth.1).contains(&depth).then_some(())?;
        let normal = self.normal(field)?;
        let faces = match place.on {
            Surface::Floor => normal.y >= SIN_COS.1,
            Surface::Wall => normal.y.abs() <= SIN_COS.0,
            Surface::Ceiling => normal.y <= -SIN_COS.1,
            Surface::Any => true,
        };
        // The ball stands a little off, or any hollow in the wall would be too tight for it.
        let center = self.position + normal * (place.clearance + 0.4 * field.grid.voxel_size);
        (faces && (place.clearance == 0.0 || no_wall_within(field, center, place.clearance)))
            .then_some(normal)
    }
}

/// Random points on the walls of one chunk, about `per_square_metre` of them, in storage order.
pub(crate) fn wall_points(
    field: &Field,
    index: usize,
    per_square_metre: f32,
    rng: &mut Rng,
) -> Vec<WallPoint> {
    let mut points = Vec::new();
    if per_square_metre <= 0.0 || matches!(field.chunks[index], Chunk::Rock) {
        return points;
    }
    let corner = field.coord(index).samples().min;
    let mean_gap = 1.0 / (per_square_metre * field.grid.voxel_size * field.grid.voxel_size);
    let gap = |rng: &mut Rng| (-libm::logf(1.0 - rng.unit()) * mean_gap).min(1e9) as u32;
    dispatch!(simd::level(), _ => {
        let beside_rock = beside_rock(field, index);
        let mut skip = gap(rng);
        for (slice, rows) in beside_rock.as_chunks::<32>().0.iter().enumerate() {
            let count: u32 = rows.iter().map(|row| row.count_ones()).sum();
            let (mut y, mut before) = (0, 0);
            while skip < count {
                while before + rows[y].count_ones() <= skip {
                    (y, before) = (y + 1, before + rows[y].count_ones());
                }
                let x = set_bits(rows[y]).nth((skip - before) as usize).expect("the row has that many");
                points.extend(crossing(field, corner + offset_of(slice * 32 + y, x)));
                skip += gap(rng) + 1;
            }
            skip -= count;
        }
    });
    points
}

/// The air of a chunk that has rock on one of its six sides. Beyond the field there is none.
#[inline(always)]
fn beside_rock(field: &Field, index: usize) -> Mask {
    let air = field.chunks[index].dense().air();
    let [west, east, below, above, north, south] = FACE_STEPS.map(|step| {
        field.neighbor(index, step).map_or(&Chunk::Air, |next| &field.chunks[next]).dense().air()
    });
    let mut result = [0; _];
    for z in 0..32 {
        let start = z * 32;
        let mut column = [0; 34];
        column[1..33].copy_from_slice(&air[start..start + 32]);
        (column[0], column[33]) = (below[start + 31], above[start]);
        let behind = if z == 0 { &north[992..] } else { &air[start - 32..start] };
        let ahead = if z == 31 { &south[..32] } else { &air[start + 32..start + 64] };
        for y in 0..32 {
            let (row, own) = (start + y, column[y + 1]);
            let sides = (own << 1 | west[row] >> 31) & (own >> 1 | east[row] << 31);
            result[row] = own & !(sides & column[y] & column[y + 2] & behind[y] & ahead[y]);
        }
    }
    result
}

/// The wall between `air` and the deepest rock beside it.
fn crossing(field: &Field, air: IVec3) -> Option<WallPoint> {
    let beside = FACE_STEPS.into_iter().filter_map(|step| {
        let chunk = field.chunk(crate::space::ChunkCoord::of(air + step))?;
        Some((step, chunk.get(air + step)))
    });
    let (step, rock) = beside.max_by_key(|&(_, value)| value).filter(|&(_, value)| value >= SOLID)?;
    let start = f32::from(field.value(air));
    let share = (127.5 - start) / (f32::from(rock) - start);
    Some(WallPoint { position: (air.as_vec3() + step.as_vec3() * share) * field.grid.voxel_size, air })
}

/// Points that keep a least distance from each other.
pub(crate) struct Spacing {
    distance: f32,
    /// The last point put in each cell. Cells are twice the distance wide, so a test reads eight.
    last: FxHashMap<IVec3, u32>,
    /// Each point, with the one put in its cell before it.
    points: Vec<(Vec3, Option<u32>)>,
}

impl Spacing {
    pub fn new(distance: f32) -> Self {
        Self { distance: distance.max(1e-3), last: FxHashMap::default(), points: Vec::new() }
    }

    /// Whether no point already taken is too near.
    pub fn is_free(&self, point: Vec3) -> bool {
        let corner = split(point / (2.0 * self.distance) - 0.5).0;
        for n in 0..8 {
            let mut next = self.last.get(&(corner + IVec3::new(n & 1, n >> 1 & 1, n >> 2))).copied();
            while let Some((other, earlier)) = next.map(|index| self.points[index as usize]) {
                if other.distance_squared(point) < self.distance * self.distance {
                    return false;
                }
                next = earlier;
            }
        }
        true
    }

    /// Takes `point` if it is free.
    pub fn claim(&mut self, point: Vec3) -> bool {
        if !self.is_free(point) {
            return false;
        }
        let scaled = point / (2.0 * self.distance);
        let earlier = self.last.insert(split(scaled).0, self.points.len() as u32);
        self.points.push((point, earlier));
        true
    }
}
