//! A mesh in the form that is drawn.

use glam::Vec3;

use super::{
    Mesh, Target,
    march::Triangles,
    vertices::{self, BATCH, Vectors},
};
use crate::pages;

/// The most vertices that [`Indices::Short`] is used for. Some graphics interfaces take index 65,535 to end a strip.
const MOST_FOR_SHORT: usize = u16::MAX as usize;

/// A [`Mesh`] in little over half the memory, as a graphics card takes it. Only its normals are rounded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackedMesh {
    /// In metres from the lowest corner of the mesh's chunk.
    pub positions: Vec<[f32; 3]>,
    /// For each position, x, y and z, where 127 is 1, and then 0. It is true to half a degree.
    pub normals: Vec<[i8; 4]>,
    /// Three for each triangle.
    pub indices: Indices,
}

/// Indices that are no wider than their mesh needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Indices {
    /// Nearly every chunk has these.
    Short(Vec<u16>),
    /// For over 65,535 vertices.
    Long(Vec<u32>),
}

impl Default for Indices {
    fn default() -> Self {
        Self::Short(Vec::new())
    }
}

impl PackedMesh {
    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        match &self.indices {
            Indices::Short(indices) => indices.len() / 3,
            Indices::Long(indices) => indices.len() / 3,
        }
    }
}

#[inline(always)]
fn pack_normal(x: f32, y: f32, z: f32) -> [i8; 4] {
    // In a sum this large, the lowest bits are the nearest whole number. Unlike a cast, this vectorises.
    let byte = |part: f32| (part * 127.0 + (3 << 22) as f32).to_bits() & 255;
    (byte(x) | byte(y) << 8 | byte(z) << 16).to_le_bytes().map(u8::cast_signed)
}

impl From<Mesh> for PackedMesh {
    fn from(Mesh { positions, normals, indices }: Mesh) -> Self {
        let indices = match positions.len() <= MOST_FOR_SHORT {
            true => Indices::Short(indices.iter().map(|&index| index as u16).collect()),
            false => Indices::Long(indices),
        };
        Self { positions, normals: normals.iter().map(|&[x, y, z]| pack_normal(x, y, z)).collect(), indices }
    }
}

impl From<PackedMesh> for Mesh {
    fn from(PackedMesh { positions, normals, indices }: PackedMesh) -> Self {
        let unpack = |&[x, y, z, _]: &[i8; 4]| Vec3::from([x, y, z].map(f32::from)).normalize().into();
        let indices = match indices {
            Indices::Short(indices) => indices.into_iter().map(u32::from).collect(),
            Indices::Long(indices) => indices,
        };
        Self { positions, normals: normals.iter().map(unpack).collect(), indices }
    }
}

impl Target for PackedMesh {
    fn empty(&mut self) {
        self.positions.clear();
        self.normals.clear();
        match &mut self.indices {
            Indices::Short(indices) => indices.clear(),
            Indices::Long(_) => self.indices = Indices::default(),
        }
    }

    #[inline(always)]
    fn start(&mut self, triangles: Triangles, vertices: usize) {
        match &mut self.indices {
            Indices::Short(indices) if vertices <= MOST_FOR_SHORT => {
                pages::reserve(indices, triangles.short.len());
                indices.extend_from_slice(triangles.short);
            }
            _ => {
                let mut indices = Vec::new();
                triangles.widen(&mut indices);
                self.indices = Indices::Long(indices);
            }
        }
        pages::reserve(&mut self.positions, vertices);
        pages::reserve(&mut self.normals, vertices);
    }

    #[inline(always)]
    fn add_vertices(&mut self, positions: &Vectors, [x, y, z]: &Vectors, count: usize) {
        vertices::interleave(positions, count, &mut self.positions);
        let mut normals = [[0; 4]; BATCH];
        for n in 0..BATCH {
            normals[n] = pack_normal(x[n], y[n], z[n]);
        }
        self.normals.extend_from_slice(&normals[..count]);
    }
}
