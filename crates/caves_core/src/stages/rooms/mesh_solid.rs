//! The distance to a room's mesh, at each sample round it.

use glam::{IVec3, Vec3, Vec3Swizzles};

use crate::{
    field::{BAND, STEPS_PER_VOXEL},
    recipe::RoomMesh,
    space::{Crossing, Grid, GridBox, Pose, Triangle},
};

pub(super) struct MeshSolid {
    grid: Grid,
    samples: GridBox,
    /// In metres, negative inside, and no further than a sample can hold.
    distances: Vec<f32>,
}

impl MeshSolid {
    pub fn new(mesh: &RoomMesh, pose: Pose, grid: Grid, samples: GridBox) -> Self {
        let axes = pose.axes();
        let faces =
            mesh.outward_faces().map(|face| Triangle(face.0.map(|corner| axes * corner + pose.position)));
        let faces: Vec<Triangle> = faces.collect();
        let mut solid = Self { grid, samples, distances: vec![BAND * grid.voxel_size; samples.count()] };
        if samples.count() > 0 {
            solid.measure(samples, &faces.iter().collect::<Vec<_>>());
            solid.sign(&faces);
            solid.forget_false_walls();
        }
        solid
    }

    /// At the sample nearest to `point`.
    #[inline(always)]
    pub fn distance(&self, point: Vec3) -> f32 {
        let sample = self.grid.cell(point + 0.5 * self.grid.voxel_size);
        self.samples.index(sample).map_or(f32::MAX, |index| self.distances[index])
    }

    /// Halves `part` again and again, and keeps for each half only the faces that could be nearest in it.
    fn measure(&mut self, part: GridBox, faces: &[&Triangle]) {
        let (min, max) = (self.grid.position(part.min), self.grid.position(part.max));
        let (middle, radius) = (min.midpoint(max), min.distance(max) / 2.0);
        let gaps: Vec<f32> = faces.iter().map(|face| face.distance(middle)).collect();
        let nearest = gaps.iter().copied().fold(f32::MAX, f32::min);
        let furthest = (nearest + radius).min(BAND * self.grid.voxel_size) + radius;
        if nearest > furthest {
            return;
        } else if part.min == part.max {
            self.distances[self.samples.index(part.min).expect("the part lies in the whole")] = nearest;
            return;
        }
        let near: Vec<&Triangle> =
            faces.iter().zip(gaps).filter(|(_, gap)| *gap <= furthest).map(|(&face, _)| face).collect();
        let (axis, mut low, mut high) = (part.size().max_position(), part, part);
        low.max[axis] = part.min[axis] + part.size()[axis] / 2 - 1;
        high.min[axis] = low.max[axis] + 1;
        self.measure(low, &near);
        self.measure(high, &near);
    }

    /// Makes the inside negative, by counting the faces that each row of samples goes in and out by.
    fn sign(&mut self, faces: &[Triangle]) {
        let (grid, samples, width) = (self.grid, self.samples, self.samples.size().x as usize);
        let mut rows: Vec<Vec<Crossing>> = vec![Vec::new(); samples.count() / width];
        for face in faces {
            let [a, b, c] = face.0;
            let mut near = grid.samples_around(a.min(b).min(c), a.max(b).max(c)).grown(1).overlap(samples);
            (near.min.x, near.max.x) = (samples.min.x, samples.min.x);
            for first in near.iter() {
                let row = samples.index(first).expect("it was clipped") / width;
                rows[row].extend(face.crossing(grid.position(first).yz()));
            }
        }
        // A sample that lies on a face must still be air.
        let least = 0.5 * grid.voxel_size / STEPS_PER_VOXEL;
        for (mut crossings, row) in rows.into_iter().zip(self.distances.chunks_exact_mut(width)) {
            crossings.sort_by(|a, b| a.x.total_cmp(&b.x));
            let (mut crossings, mut depth) = (crossings.into_iter().peekable(), 0);
            for (x, distance) in (samples.min.x..).zip(row) {
                while let Some(crossing) = crossings.next_if(|it| it.x <= x as f32 * grid.voxel_size) {
                    depth += crossing.inwards;
                }
                if depth > 0 {
                    *distance = -distance.max(least);
                }
            }
        }
    }

    /// Where parts overlap, there are faces with air on both sides, or rock. They are not walls.
    fn forget_false_walls(&mut self) {
        let voxel = self.grid.voxel_size;
        for index in 0..self.distances.len() {
            let own = self.distances[index];
            if own.abs() < voxel {
                let mut around =
                    GridBox::sized(self.samples.at(index) - 1, IVec3::splat(3)).overlap(self.samples).iter();
                let is_inside = |sample| self.samples.index(sample).is_some_and(|n| self.distances[n] < 0.0);
                if around.all(|sample| is_inside(sample) == (own < 0.0)) {
                    self.distances[index] = voxel.copysign(own);
                }
            }
        }
    }
}
