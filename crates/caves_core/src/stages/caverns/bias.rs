//! What bends the noise to the rest of the recipe: walls, beds of rock, the ground, rooms, and a hall at the entrance.

use glam::{FloatExt, IVec3, Vec3, Vec3Swizzles};

use crate::{
    draft::Draft,
    geography::ease,
    noise::Lattice,
    recipe::{Bounds, FlatFloors},
    space::{GridBox, RoundedBox},
};

/// Metres over which the interior fades into a shared face.
const BLEND: f32 = 8.0;
/// Metres over which caverns close up before a wall, so that it never shows as a flat face.
const TAPER: f32 = 4.0;
/// What a bed of full strength adds to the noise just above it, and takes away just below.
const BED_DEPTH: f32 = 0.4;
/// How far an entrance hall is pushed into air, and its floor into rock.
const HALL_EXCESS: f32 = 0.3;
/// Each hall is a pass over much of the level, so only the first few ways in get one.
const MOST_HALLS: usize = 16;
/// A hall's radius over how far it reaches above its floor, and below.
const HALL_SQUASH: (f32, f32) = (1.3, 2.5);

/// From 0 on `face`, if it is shared, to 1 well inside it. `metres` is a coordinate on its axis.
pub(super) fn interior(bounds: &Bounds, face: usize, metres: f32) -> f32 {
    let width = BLEND.min((bounds.max - bounds.min)[face / 2] / 4.0);
    if bounds.is_shared(face) { ease(bounds.inset(face, metres) / width) } else { 1.0 }
}

/// What is taken from the noise near `face`, unless it is shared. `metres` is a coordinate on its axis.
pub(super) fn wall_closing(bounds: &Bounds, face: usize, metres: f32) -> f32 {
    let (room, size) = (bounds.inset(face, metres) - bounds.walls[face], (bounds.max - bounds.min)[face / 2]);
    if bounds.is_shared(face) { 0.0 } else { closing(room / TAPER.min(size / 4.0)) }
}

/// What is taken from the noise at `room` tapers from where the caverns must have closed.
#[inline(always)]
fn closing(room: f32) -> f32 {
    let near = (1.0 - room).max(0.0);
    0.7 * near * near
}

/// What flat floors add to the noise at `height` metres in the cave's frame: a saw whose steep edge
/// squeezes the bottom of each cavern into a few voxels.
pub(super) fn bedding(floors: Option<FlatFloors>, height: f32, voxel_size: f32) -> f32 {
    let Some(floors) = floors else { return 0.0 };
    let (spacing, edge) = (floors.spacing_at(voxel_size), 4.0 * voxel_size);
    let above = height + edge / 2.0;
    let above = above - libm::floorf(above / spacing) * spacing;
    let saw = if above < edge { ease(above / edge) } else { (spacing - above) / (spacing - edge) };
    (2.0 * saw - 1.0) * BED_DEPTH * floors.strength
}

/// The biases that vary along every axis.
pub(super) struct Biases {
    /// The middle of the floor of each entrance hall.
    halls: Vec<Vec3>,
    hall_radius: f32,
    /// Caverns close up round rooms, so that the outside of a wall never shows as a flat face.
    rooms: Vec<RoundedBox>,
    voxel_size: f32,
}

impl Biases {
    pub fn new(draft: &Draft) -> Self {
        let radius = draft.biome(|biome| biome.caverns.entrance_hall);
        let (min, max) = draft.bounds.hollow();
        let radius = radius.min((max - min).xz().min_element() / 3.0);
        let halls = draft.ways_in().take(if radius > 0.0 { MOST_HALLS } else { 0 }).map(|anchor| {
            // The player arrives near one side, with the hall ahead.
            let ahead = (min.midpoint(max) - anchor.position).with_y(0.0).clamp_length_max(0.4 * radius);
            // A walkway's landing fills the bottom of the anchor's ball.
            let drop = anchor.radius * if draft.walkable { 0.6 } else { 1.0 };
            anchor.position + ahead - Vec3::Y * drop.max(draft.player.height / 2.0)
        });
        let rooms = draft.rooms.hulls.clone();
        Self { halls: halls.collect(), hall_radius: radius, rooms, voxel_size: draft.voxel_size }
    }

    /// What one hall makes of `excess`, at `from` its floor.
    #[inline(always)]
    fn hall(&self, from: Vec3, interior: f32, excess: f32) -> f32 {
        let squashed = from.with_y(from.y * if from.y > 0.0 { HALL_SQUASH.0 } else { HALL_SQUASH.1 });
        let weight = 0.75 * interior * ease(1.8 * (1.0 - squashed.length() / self.hall_radius));
        excess.lerp(HALL_EXCESS * (from.y / (2.0 * self.voxel_size)).clamp(-1.0, 1.0), weight)
    }

    /// Biases one value. `interior` is 0 on a shared face, where no hall may show.
    pub fn at(&self, bounds: &Bounds, point: Vec3, interior: f32, excess: f32) -> f32 {
        let excess =
            self.halls.iter().fold(excess, |excess, &floor| self.hall(point - floor, interior, excess));
        let excess =
            self.rooms.iter().fold(excess, |excess, hull| beside_room(hull, point, interior, excess));
        excess - bounds.sky.as_ref().map_or(0.0, |sky| closing(sky.room(point) / TAPER))
    }

    /// As [`at`](Self::at) for a whole lattice. From a point of it on along x, `interior` gives a factor
    /// for each point and one for all.
    #[inline(always)]
    pub fn apply<'a>(
        &self,
        bounds: &Bounds,
        lattice: &mut Lattice,
        interior: impl Fn(IVec3) -> (&'a [f32], f32),
    ) {
        let (area, step) = (lattice.area, lattice.stride.as_vec3() * self.voxel_size);
        let reach = self.hall_radius / Vec3::new(1.0, HALL_SQUASH.0, 1.0);
        for &floor in &self.halls {
            let part = (floor - reach.with_y(self.hall_radius / HALL_SQUASH.1), floor + reach);
            self.bend(
                lattice,
                part,
                floor,
                &interior,
                #[inline(always)]
                |from, interior, excess| self.hall(from, interior, excess),
            );
        }
        for hull in &self.rooms {
            self.bend(
                lattice,
                hull.grown(TAPER).bounds(),
                Vec3::ZERO,
                &interior,
                #[inline(always)]
                |point, interior, excess| beside_room(hull, point, interior, excess),
            );
        }
        let Some(sky) = &bounds.sky else { return };
        let width = area.size().x as usize;
        let slices = lattice.values.chunks_exact_mut(width * area.size().y as usize);
        for (z, slice) in (area.min.z..area.max.z + 1).zip(slices) {
            // The room in a column is linear in its height.
            let room = |y: f32| {
                let places =
                    (area.min.x..area.max.x + 1).map(|x| (IVec3::new(x, 0, z).as_vec3() * step).with_y(y));
                places.map(|place| sky.room(place) / TAPER).collect::<Vec<f32>>()
            };
            let (at_top, a_step_up) = (room(0.0), room(step.y));
            for (y, row) in (area.min.y..).zip(slice.chunks_exact_mut(width)) {
                for ((value, top), up) in row.iter_mut().zip(&at_top).zip(&a_step_up) {
                    *value -= closing(top + (up - top) * y as f32);
                }
            }
        }
    }

    /// Changes each value between two corners. `bias` is given its offset from `origin`, and its interior.
    #[inline(always)]
    fn bend<'a>(
        &self,
        lattice: &mut Lattice,
        (min, max): (Vec3, Vec3),
        origin: Vec3,
        interior: &impl Fn(IVec3) -> (&'a [f32], f32),
        bias: impl Fn(Vec3, f32, f32) -> f32,
    ) {
        let (area, step) = (lattice.area, lattice.stride.as_vec3() * self.voxel_size);
        let part =
            area.overlap(GridBox { min: (min / step).as_ivec3() - 1, max: (max / step).as_ivec3() + 1 });
        let xs: Vec<f32> = (part.min.x..=part.max.x).map(|x| x as f32 * step.x - origin.x).collect();
        for first in part.rows().filter(|_| part.count() > 0) {
            let start = area.index(first).expect("the part lies in the lattice");
            let (along, across) = interior(first);
            let (row, from) = (&mut lattice.values[start..][..xs.len()], first.as_vec3() * step - origin);
            for ((value, &x), along) in row.iter_mut().zip(&xs).zip(along) {
                *value = bias(from.with_x(x), along * across, *value);
            }
        }
    }
}

/// What one room makes of `excess` at `point`.
#[inline(always)]
fn beside_room(hull: &RoundedBox, point: Vec3, interior: f32, excess: f32) -> f32 {
    excess - interior * closing(hull.distance(point).max(0.0) / TAPER)
}
