//! The shortest ways over the drawn rock, found with none of the product's navigation.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use caves_core::{
    CaveWorld, GridBox, View,
    glam::{IVec3, Vec3},
};

/// How far apart two points may be to be joined by a straight line, in metres.
const HOP: f32 = 1.1;

/// The wall's vertices, moved out by a crawler's radius, and the length of the way from each to a target.
pub struct Surface {
    points: Vec<Vec3>,
    cells: HashMap<IVec3, Vec<usize>>,
    lengths: Vec<f32>,
}

impl Surface {
    pub fn new(cave: &CaveWorld, radius: f32, target: Vec3) -> Self {
        let mut surface = Self { points: Vec::new(), cells: HashMap::new(), lengths: Vec::new() };
        // No agent is sure to find a gap that it only just fits.
        let (roomy, mut outer) = (radius + cave.grid().voxel_size, Vec::new());
        let is_roomy = |point: Vec3| cave.distance_to_wall(point, roomy) > 0.8 * roomy;
        for (chunk, mesh) in cave.meshes(View::Open) {
            for (&at, &normal) in mesh.positions.iter().zip(&mesh.normals) {
                let out = |by: f32| {
                    cave.grid().position(chunk.samples().min) + Vec3::from(at) + Vec3::from(normal) * by
                };
                let point = out(radius);
                if is_roomy(out(roomy)) {
                    outer.push(out(roomy));
                    surface
                        .cells
                        .entry((point / HOP).floor().as_ivec3())
                        .or_default()
                        .push(surface.points.len());
                    surface.points.push(point);
                }
            }
        }
        let mut lengths = vec![f32::INFINITY; surface.points.len()];
        let mut open: BinaryHeap<_> =
            surface.near(target).map(|(n, gap)| Reverse((gap.to_bits(), n))).collect();
        let mut offers = lengths.clone();
        while let Some(Reverse((length, n))) = open.pop() {
            if lengths[n].is_infinite() {
                lengths[n] = f32::from_bits(length);
                for (next, gap) in surface.near(surface.points[n]) {
                    if lengths[n] + gap < offers[next]
                        && [0.33, 0.67].into_iter().all(|share| is_roomy(outer[n].lerp(outer[next], share)))
                    {
                        offers[next] = lengths[n] + gap;
                        open.push(Reverse((offers[next].to_bits(), next)));
                    }
                }
            }
        }
        Self { lengths, ..surface }
    }

    fn near(&self, point: Vec3) -> impl Iterator<Item = (usize, f32)> {
        let cells = GridBox::sized((point / HOP).floor().as_ivec3() - 1, IVec3::splat(3)).iter();
        let points = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        points.map(move |&n| (n, self.points[n].distance(point))).filter(|&(_, gap)| gap <= HOP)
    }

    /// In metres.
    pub fn length_from(&self, point: Vec3) -> f32 {
        self.near(point).map(|(n, gap)| self.lengths[n] + gap).fold(f32::INFINITY, f32::min)
    }
}
