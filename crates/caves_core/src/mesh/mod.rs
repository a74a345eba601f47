//! Marching cubes: indexed, smooth, and seamless between any boxes of cells.

mod block;
mod cases;
mod cell;
mod march;
mod packed;
mod ray;
mod thickness;
mod vertices;
mod volume;
mod walk;

use std::cell::RefCell;

use block::Block;
pub(crate) use block::Neighborhood;
pub(crate) use cell::{Cell, has_wall_within, is_rock};
use fearless_simd::dispatch;
use glam::Vec3;
use march::{Marcher, Triangles};
pub use packed::{Indices, PackedMesh};
pub use ray::Hit;
pub(crate) use ray::{raycast, span_inside};
pub(crate) use thickness::rock_along;
use vertices::Vectors;
pub(crate) use vertices::wall_share;
pub(crate) use volume::rock_lost;

use crate::{pages, simd, space::GridBox};

/// Less than any vertex lies from the end of its edge, and more than rounding moves it. In voxels.
pub(crate) const ROUNDING: f32 = 1e-3;

/// Triangles that face the air, wound anticlockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// In metres from the lowest corner of the mesh's chunk.
    pub positions: Vec<[f32; 3]>,
    /// A unit vector for each position.
    pub normals: Vec<[f32; 3]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// Whether it has no triangles.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.positions.clear();
        self.normals.clear();
        self.indices.clear();
    }

    /// Adds a flat, convex face. Its corners go anticlockwise.
    pub(crate) fn add_face(&mut self, corners: &[Vec3]) {
        let first = self.positions.len() as u32;
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
        self.positions.extend(corners.iter().map(Vec3::to_array));
        self.normals.extend(corners.iter().map(|_| normal.to_array()));
        self.indices.extend((2..corners.len() as u32).flat_map(|n| [first, first + n - 1, first + n]));
    }
}

/// A form of mesh that the mesher can fill.
pub(crate) trait Target {
    fn empty(&mut self);

    /// Takes the triangles, and makes room for the `vertices` that will follow.
    fn start(&mut self, triangles: Triangles, vertices: usize);

    /// Takes the first `count` of a batch.
    fn add_vertices(&mut self, positions: &Vectors, normals: &Vectors, count: usize);
}

impl Target for Mesh {
    fn empty(&mut self) {
        self.clear();
    }

    #[inline(always)]
    fn start(&mut self, triangles: Triangles, vertices: usize) {
        triangles.widen(&mut self.indices);
        pages::reserve(&mut self.positions, vertices);
        pages::reserve(&mut self.normals, vertices);
    }

    #[inline(always)]
    fn add_vertices(&mut self, positions: &Vectors, normals: &Vectors, count: usize) {
        vertices::interleave(positions, count, &mut self.positions);
        vertices::interleave(normals, count, &mut self.normals);
    }
}

thread_local! {
    static SCRATCH: RefCell<(Block, Marcher)> = RefCell::new((Block::new(), Marcher::new()));
}

/// Pages that are never written cost no memory, so buffers can be sized for the worst case.
fn zeroed<T: Copy + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

/// Fills the empty `mesh` with the wall in `cells`, which are counted from the chunk's corner.
pub(crate) fn mesh_cells(around: &Neighborhood, cells: GridBox, voxel_size: f32, mesh: &mut impl Target) {
    SCRATCH.with_borrow_mut(|(block, marcher)| {
        dispatch!(simd::level(), simd => {
            if block.read(simd, around, cells) {
                let (crossings, triangles) = marcher.march(simd, block, cells);
                mesh.start(triangles, crossings.len());
                vertices::place(block, crossings, voxel_size, mesh);
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use glam::{IVec3, Vec3};

    use super::*;
    use crate::{
        field::{Chunk, row_of},
        regions::OpenAir,
    };

    fn mesh_of(value: impl Fn(IVec3) -> u8, size: i32) -> Mesh {
        meshed(value, size)
    }

    fn meshed<T: Target + Default>(value: impl Fn(IVec3) -> u8, size: i32) -> T {
        let mut chunk = Chunk::Rock;
        let dense = chunk.dense_mut();
        for at in GridBox::sized(IVec3::ZERO, IVec3::splat(size)).iter() {
            dense.set(row_of(at), 1 << at.x, value(at));
        }
        let mut around = Neighborhood { samples: [None; 27], air: [OpenAir::all(&Chunk::Rock); 8] };
        (around.samples[13], around.air[0]) = (Some(chunk.dense()), OpenAir::all(&chunk));
        let mut mesh = T::default();
        mesh_cells(&around, GridBox::sized(IVec3::ZERO, IVec3::splat(size - 1)), 1.0, &mut mesh);
        mesh
    }

    fn facets(mesh: &Mesh) -> impl Iterator<Item = (Vec3, Vec3)> {
        mesh.indices.chunks(3).map(|corners| {
            let [a, b, c] = [0, 1, 2].map(|n| Vec3::from(mesh.positions[corners[n] as usize]));
            (a, (b - a).cross(c - a))
        })
    }

    fn assert_closed_and_sound(mesh: &Mesh) {
        let sides = mesh.indices.chunks(3).flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])]);
        let unique: std::collections::BTreeSet<_> = sides.collect();
        assert_eq!(unique.len(), mesh.indices.len(), "a side is used twice");
        assert!(unique.iter().all(|&(a, b)| unique.contains(&(b, a))), "the mesh has a hole");
        assert!(facets(mesh).all(|(_, area)| area.length() > 0.0));
        assert!(mesh.normals.iter().all(|&normal| Vec3::from(normal).is_normalized()));
    }

    #[test]
    fn one_sample_of_air_is_eight_triangles_facing_it() {
        let mesh = mesh_of(|at| if at == IVec3::ONE { 127 } else { 128 }, 3);
        assert_eq!(mesh.indices.len(), 24);
        assert_closed_and_sound(&mesh);
        assert!(facets(&mesh).all(|(corner, facing)| facing.dot(Vec3::ONE - corner) > 0.0));
    }

    #[test]
    fn every_pattern_of_two_cells_is_watertight_along_every_axis() {
        for axis in IVec3::AXES {
            let pair = GridBox::sized(IVec3::ONE, axis + 2);
            for pattern in 0..4096 {
                let is_air = |at| pair.index(at).is_some_and(|bit| pattern >> bit & 1 == 1);
                assert_closed_and_sound(&mesh_of(|at| if is_air(at) { 127 } else { 128 }, 5));
            }
        }
    }

    #[test]
    fn a_packed_mesh_has_the_same_triangles_however_many_vertices_there_are() {
        for (size, is_short) in [(12, true), (32, false)] {
            // A checkerboard, in which nearly every edge is crossed.
            let value = |at: IVec3| {
                let is_air = at.min_element() > 0 && at.max_element() < size - 1 && at.element_sum() % 2 == 0;
                (at.dot(IVec3::new(7, 29, 53)) % 128) as u8 + if is_air { 0 } else { 128 }
            };
            let (plain, packed) = (mesh_of(value, size), meshed::<PackedMesh>(value, size));
            assert_closed_and_sound(&plain);
            assert!(plain.indices.as_chunks::<3>().0.iter().all(|corners| {
                let [a, b, c] = corners.map(|index| Vec3::from(plain.positions[index as usize]));
                (a.max(b).max(c) - a.min(b).min(c)).max_element() <= 1.0
            }));
            assert_eq!(matches!(packed.indices, Indices::Short(_)), is_short);
            assert!(packed == plain.clone().into());
            let unpacked = Mesh::from(packed);
            assert!(unpacked.positions == plain.positions && unpacked.indices == plain.indices);
            let mut normals = unpacked.normals.into_iter().zip(plain.normals);
            assert!(normals.all(|(a, b)| Vec3::from(a).distance(b.into()) < 0.5f32.to_radians()));
        }
    }

    #[test]
    fn a_gentle_slope_has_no_terraces() {
        let up = Vec3::new(libm::sinf(10f32.to_radians()), libm::cosf(10f32.to_radians()), 0.0);
        let mesh = mesh_of(|at| (128.0 + 64.0 * (12.0 - at.as_vec3().dot(up))) as u8, 24);
        assert!(mesh.positions.iter().all(|&at| (Vec3::from(at).dot(up) - 12.0).abs() < 0.01));
        let large = facets(&mesh).filter(|(_, area)| area.length() > 0.3);
        assert!(large.map(|(_, area)| area.angle_between(up).to_degrees()).fold(0.0, f32::max) < 3.0);
    }
}
