//! What bends the noise to the rest of the recipe: beds of rock, the ground, and a hall at the entrance.

use glam::{FloatExt, Vec3, Vec3Swizzles};

use super::excess::{closing, ease};
use crate::{Draft, FlatFloors, fbm::Lattice, generate::Bounds};

/// What a bed of full strength adds to the noise just above it, and takes away just below.
const BED_DEPTH: f32 = 0.4;
/// How far an entrance hall is pushed into air, and its floor into rock.
const HALL_EXCESS: f32 = 0.3;

/// What flat floors add to the noise at `height` metres in the cave's frame: a saw whose steep edge
/// squeezes the bottom of each cavern into a few voxels.
pub(super) fn bedding(floors: Option<FlatFloors>, height: f32, voxel_size: f32) -> f32 {
    let Some(floors) = floors else { return 0.0 };
    let (spacing, edge) = (floors.spacing.max(8.0 * voxel_size), 4.0 * voxel_size);
    let above = height + edge / 2.0;
    let above = above - libm::floorf(above / spacing) * spacing;
    let saw = if above < edge { ease(above / edge) } else { (spacing - above) / (spacing - edge) };
    (2.0 * saw - 1.0) * BED_DEPTH * floors.strength
}

/// The biases that vary along every axis.
pub(super) struct Landmarks {
    /// The middle of the floor of each entrance hall.
    halls: Vec<Vec3>,
    hall_radius: f32,
    voxel_size: f32,
}

impl Landmarks {
    pub fn new(draft: &Draft) -> Self {
        let radius = draft.level().caverns.entrance_hall;
        let (min, max) = draft.bounds.hollow();
        let radius = radius.min((max - min).xz().min_element() / 3.0);
        let halls = draft.ways_in().filter(|_| radius > 0.0).map(|anchor| {
            // The player arrives near one side, with the hall ahead.
            let ahead = (min.midpoint(max) - anchor.position).with_y(0.0).clamp_length_max(0.4 * radius);
            anchor.position + ahead - Vec3::Y * anchor.radius.max(draft.recipe.player.height / 2.0)
        });
        Self { halls: halls.collect(), hall_radius: radius, voxel_size: draft.recipe.voxel_size }
    }

    /// How much of `excess` at `point` is kept, and what is added to it, for one hall.
    fn hall(&self, floor: Vec3, point: Vec3) -> (f32, f32) {
        let from = point - floor;
        let squashed = from.with_y(from.y * if from.y > 0.0 { 1.5 } else { 2.5 });
        let weight = 0.85 * ease(1.8 * (1.0 - squashed.length() / self.hall_radius));
        (1.0 - weight, weight * HALL_EXCESS * (from.y / (2.0 * self.voxel_size)).clamp(-1.0, 1.0))
    }

    /// Biases one value. `interior` is 0 on a shared face, where no hall may show.
    pub fn at(&self, bounds: &Bounds, point: Vec3, interior: f32, excess: f32) -> f32 {
        let excess = self.halls.iter().fold(excess, |excess, &floor| {
            let (kept, added) = self.hall(floor, point);
            excess.lerp(excess * kept + added, interior)
        });
        excess - under_ground(bounds, point)
    }

    /// As [`at`](Self::at) for a whole lattice, visiting only the points that can change.
    pub fn apply(&self, bounds: &Bounds, lattice: &mut Lattice, interior: impl Fn(glam::IVec3) -> f32) {
        let (area, step) = (lattice.area, lattice.stride.as_vec3() * self.voxel_size);
        let within = |min: Vec3, max: Vec3| {
            area.overlap(crate::GridBox {
                min: (min / step).as_ivec3() - 1,
                max: (max / step).as_ivec3() + 1,
            })
        };
        let mut visit = |part: crate::GridBox, change: &dyn Fn(glam::IVec3, &mut [f32])| {
            for first in part.rows().filter(|_| part.count() > 0) {
                let start = area.index(first).expect("the part lies in the lattice");
                change(first, &mut lattice.values[start..][..part.size().x as usize]);
            }
        };
        for &floor in &self.halls {
            let reach = Vec3::splat(self.hall_radius);
            let part = within(floor - reach.with_y(reach.y / 2.5), floor + reach.with_y(reach.y / 1.5));
            visit(part, &|first, row| {
                for (x, value) in (first.x..).zip(row) {
                    let (kept, added) = self.hall(floor, first.with_x(x).as_vec3() * step);
                    if kept < 1.0 {
                        *value = value.lerp(*value * kept + added, interior(first.with_x(x)));
                    }
                }
            });
        }
        if bounds.sky.is_some() {
            visit(area, &|first, row| {
                for (x, value) in (first.x..).zip(row) {
                    *value -= under_ground(bounds, first.with_x(x).as_vec3() * step);
                }
            });
        }
    }
}

/// Closes the caverns beneath the ground's cover.
#[inline(always)]
fn under_ground(bounds: &Bounds, point: Vec3) -> f32 {
    bounds.sky.as_ref().map_or(0.0, |sky| closing(sky.room(point) / super::excess::TAPER))
}
