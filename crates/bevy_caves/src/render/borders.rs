//! Telling each triangle which materials meet in it, so that the shader can draw the border.

use caves_core::VertexMaterial;

/// The greatest margin, in voxels.
const WIDEST_MARGIN: f32 = 2.0;

/// A mesh's vertices, and then copies of those at a border.
pub(super) struct Borders {
    /// For each, as [`ATTRIBUTE_MATERIALS`](crate::CaveChunk::ATTRIBUTE_MATERIALS) describes.
    pub corners: Vec<[u8; 4]>,
    /// The vertex that each copy is of.
    originals: Vec<u32>,
}

impl Borders {
    /// Points each triangle of more than one material at copies of its vertices.
    pub fn split(indices: &mut [u32], materials: &[VertexMaterial], voxel_size: f32) -> Self {
        let steps_per_metre = 255.0 / (WIDEST_MARGIN * voxel_size);
        let alone = |vertex: &VertexMaterial| {
            let own = vertex.material.0;
            [own, (vertex.margin * steps_per_metre + 0.5) as u8, own, own]
        };
        let mut borders = Self { corners: materials.iter().map(alone).collect(), originals: Vec::new() };
        // The latest copy of each vertex, which the next triangle along the same border can share.
        let mut latest: Vec<u32> = (0..materials.len() as u32).collect();
        for triangle in indices.as_chunks_mut::<3>().0 {
            let present = triangle.map(|vertex| borders.corners[vertex as usize][0]);
            if present[0] == present[1] && present[1] == present[2] {
                continue;
            }
            for vertex in triangle {
                let [own, margin, ..] = borders.corners[*vertex as usize];
                let others = present.into_iter().filter(|&material| material != own);
                let (low, high) = others.fold((u8::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
                let (corner, copy) = ([own, margin, low, high], &mut latest[*vertex as usize]);
                if borders.corners[*copy as usize] != corner {
                    *copy = borders.corners.len() as u32;
                    borders.corners.push(corner);
                    borders.originals.push(*vertex);
                }
                *vertex = *copy;
            }
        }
        borders
    }

    /// For a mesh whose `vertices` are all of one material.
    pub fn none(vertices: usize, material: u8) -> Self {
        Self { corners: vec![[material, u8::MAX, material, material]; vertices], originals: Vec::new() }
    }

    /// A value for each of the mesh's vertices, and then for each copy.
    pub fn with_copies<T: Copy>(&self, mut values: Vec<T>) -> Vec<T> {
        values.reserve_exact(self.originals.len());
        self.originals.iter().for_each(|&original| values.push(values[original as usize]));
        values
    }
}
