//! Rock that no brush can dig.

use fearless_simd::dispatch;
use glam::Vec3;

use crate::{
    field::{BAND, Chunk, Stroke, Voxels},
    sector::Sector,
    simd,
    space::{FACE_STEPS, GridBox, Points, Shape, faces_in, greater, picked},
    store::Store,
};

/// The top, among the faces.
const TOP: usize = 3;

/// What a recipe protects in a sector, and a rim where the cave ends, so that no dig opens onto the void.
/// Points and samples are in the level's frame.
pub(crate) struct Protection<'a> {
    sector: &'a Sector,
    /// The faces that need a rim, a bit each.
    rims: u8,
}

impl<'a> Protection<'a> {
    pub fn new(store: &Store, sector: &'a Sector) -> Self {
        let (bounds, sectors) = (&*sector.bounds, store.generator.sectors());
        // Walls stop at the lowest ground of a terrain, and an endless cave has none where it runs out.
        let needs_rim = |&face: &usize| {
            let has_full_wall = bounds.sky.is_none() && !bounds.neighbors[face];
            face != TOP && !has_full_wall && !sectors.contains(sector.coord.0 + FACE_STEPS[face])
        };
        Self { sector, rims: (0..6).filter(needs_rim).map(|face| 1 << face).sum() }
    }

    /// From `point` to protected rock, in metres. Negative inside it.
    pub fn distance(&self, point: Vec3) -> f32 {
        let bounds = &*self.sector.bounds;
        if self.rims == 0 {
            return bounds.distance(point);
        }
        let rims =
            faces_in(self.rims).map(|(face, _)| bounds.inset(face, point[face / 2]) - bounds.thickness(face));
        rims.fold(bounds.distance(point), f32::min)
    }

    /// The [`distance`](Self::distance) of each of `points`, which are in voxels, or anything over [`BAND`] voxels
    /// if it is that far. `None` if no protected rock comes into the box `near` them.
    pub fn distances(&self, points: &Points, near: GridBox) -> Option<Vec<f32>> {
        let (bounds, grid) = (&*self.sector.bounds, self.sector.field.grid);
        let ((low, high), voxel) = (bounds.hollow(), grid.voxel_size);
        let (min, max) = (grid.position(near.min), grid.position(near.max));
        let has_face = (min.cmplt(low) | max.cmpgt(high)).any()
            && (self.rims != 0 || (0..6).any(|face| bounds.has_wall(face)));
        let has_shape = bounds.shape_distance(min.midpoint(max)) < min.distance(max) / 2.0;
        let mut distances = (has_face || has_shape).then(|| vec![f32::MAX; points.count()])?;
        for solid in bounds.shapes.iter().filter(|_| has_shape).map(Shape::rounded_box) {
            let own = dispatch!(simd::level(), _ => points.map(#[inline(always)] |point| solid.distance(point * voxel)));
            distances.iter_mut().zip(own).for_each(|(nearest, own)| *nearest = -greater(-*nearest, -own));
        }
        if has_face {
            let (middle, half) = (low.midpoint(high), (high - low) / 2.0 - BAND * voxel);
            let beyond = dispatch!(simd::level(), _ => points.map(#[inline(always)] |point| {
                let beyond = (point * voxel - middle).abs() - half;
                greater(beyond.x, greater(beyond.y, beyond.z))
            }));
            for index in picked(points.count(), |index| beyond[index] >= 0.0) {
                distances[index as usize] = self.distance(points.get(index as usize) * voxel);
            }
        }
        Some(distances)
    }

    /// Gives back to `after` whatever protected rock `before` had among `samples`, which lie in that chunk.
    pub fn restore(&self, before: &Chunk, after: &mut Chunk, samples: GridBox) {
        let (bounds, field) = (&*self.sector.bounds, &self.sector.field);
        let (voxel, mut is_filled) = (field.grid.voxel_size, false);
        let mut within = |corners| {
            let part = Some(field.reach(corners).overlap(samples)).filter(|part| part.count() > 0);
            is_filled |= part.is_some();
            part
        };
        for (face, outward) in FACE_STEPS.into_iter().enumerate() {
            let (is_rim, outward) = (self.rims >> face & 1 == 1, outward.as_vec3());
            // A corner of the wall's inner side, and the box from there to the face.
            let corner = [bounds.min, bounds.max][face % 2] - outward * bounds.thickness(face);
            let mut slab = [bounds.min, bounds.max];
            slab[1 - face % 2][face / 2] = corner[face / 2];
            let Some(part) = (is_rim || bounds.has_wall(face)).then(|| within(slab.into())).flatten() else {
                continue;
            };
            if is_rim || bounds.holes.is_empty() && bounds.sky.is_none() {
                after.sculpt(Stroke::FILL, part, voxel, &half_space(corner, outward));
            } else {
                after.sculpt(Stroke::FILL, part, voxel, &|point| bounds.wall_distance(face, point));
            }
        }
        for (shape, part) in bounds.shapes.iter().filter_map(|shape| Some((shape, within(shape.bounds())?))) {
            after.sculpt(Stroke::FILL, part, voxel, &shape.rounded_box().distances());
        }
        if is_filled {
            after.merge_air(before.clone());
        }
    }
}

/// The distance to all that lies `outward` of `corner`.
fn half_space(corner: Vec3, outward: Vec3) -> impl Fn(Vec3) -> f32 {
    #[inline(always)]
    move |point| (corner - point).dot(outward)
}

/// From a point of the cave to the protected rock of its sector, if that is loaded.
pub(crate) fn distance_to_protected(store: &Store, position: Vec3) -> Option<f32> {
    let sector = store.sector(store.grid.sector_at(position))?;
    Some(Protection::new(store, sector).distance(position - sector.origin()))
}

pub(crate) fn is_protected(store: &Store, position: Vec3) -> bool {
    // A rim runs on up through the sky.
    distance_to_protected(store, position).is_some_and(|distance| distance <= 0.0)
        && store.depth(position) >= 0.0
}
