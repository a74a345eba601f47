//! Telling each triangle which materials meet in it, so that the shader can draw the border.

use caves_core::{Indices, VertexMaterial};

/// The greatest margin, in voxels.
const WIDEST_MARGIN: f32 = 2.0;

/// What [`ATTRIBUTE_MATERIALS`](crate::CaveChunk::ATTRIBUTE_MATERIALS) holds for vertices at no border.
pub(crate) fn corners(materials: &[VertexMaterial], voxel_size: f32) -> Vec<[u8; 4]> {
    let steps_per_metre = 255.0 / (WIDEST_MARGIN * voxel_size);
    let alone = |vertex: &VertexMaterial| {
        let own = vertex.material.0;
        [own, (vertex.margin * steps_per_metre + 0.5) as u8, own, own]
    };
    materials.iter().map(alone).collect()
}

/// A mesh's vertices, and then copies of those at a border.
pub(crate) struct Borders {
    /// For each, as [`ATTRIBUTE_MATERIALS`](crate::CaveChunk::ATTRIBUTE_MATERIALS) describes.
    pub corners: Vec<[u8; 4]>,
    /// The vertex that each copy is of.
    originals: Vec<u32>,
}

impl Borders {
    /// Points each triangle of more than one material at copies of its vertices, which have these [`corners`].
    pub fn split(indices: &mut Indices, corners: Vec<[u8; 4]>) -> Self {
        let mut borders = Self { corners, originals: Vec::new() };
        if borders.corners.windows(2).all(|pair| pair[0][0] == pair[1][0]) {
            return borders;
        }
        let moves = match indices {
            Indices::Short(indices) => borders.copy_vertices(indices),
            Indices::Long(indices) => borders.copy_vertices(indices),
        };
        borders.corners.shrink_to_fit();
        // Some graphics interfaces take the last short index to end a strip.
        if let Indices::Short(short) = indices
            && borders.corners.len() > u16::MAX.into()
        {
            *indices = Indices::Long(short.iter().map(|&index| index.into()).collect());
        }
        match indices {
            Indices::Short(indices) => {
                moves.into_iter().for_each(|(place, copy)| indices[place] = copy as u16)
            }
            Indices::Long(indices) => moves.into_iter().for_each(|(place, copy)| indices[place] = copy),
        }
        borders
    }

    /// Gives each place among `indices` that must point at a copy, with that copy.
    fn copy_vertices(&mut self, indices: &[impl Copy + Into<u32>]) -> Vec<(usize, u32)> {
        // The latest copy of each vertex, which the next triangle along the same border can share.
        let (mut latest, mut moves) = (Vec::from_iter(0..self.corners.len() as u32), Vec::new());
        for (number, triangle) in indices.as_chunks::<3>().0.iter().enumerate() {
            let triangle: [u32; 3] = triangle.map(Into::into);
            let present = triangle.map(|vertex| self.corners[vertex as usize][0]);
            if present[0] == present[1] && present[1] == present[2] {
                continue;
            }
            for (place, vertex) in (3 * number..).zip(triangle) {
                let [own, margin, ..] = self.corners[vertex as usize];
                let others = present.into_iter().filter(|&material| material != own);
                let (low, high) = others.fold((u8::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
                let (corner, copy) = ([own, margin, low, high], &mut latest[vertex as usize]);
                if self.corners[*copy as usize] != corner {
                    *copy = self.corners.len() as u32;
                    self.corners.push(corner);
                    self.originals.push(vertex);
                }
                moves.push((place, *copy));
            }
        }
        moves
    }

    /// A value for each of the mesh's vertices, and then for each copy.
    pub fn with_copies<T: Copy>(&self, mut values: Vec<T>) -> Vec<T> {
        let copies: Vec<T> = self.originals.iter().map(|&original| values[original as usize]).collect();
        values.reserve_exact(copies.len());
        values.extend(copies);
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_indices_are_widened_when_the_copies_outgrow_them() {
        for (count, stays_short) in [(30_000, true), (60_000, false)] {
            let mut indices = Indices::Short((0..count).collect());
            let corners = (0..count).map(|n| (n % 2) as u8).map(|own| [own, 9, own, own]).collect();
            let borders = Borders::split(&mut indices, corners);
            assert_eq!(matches!(indices, Indices::Short(_)), stays_short);
            let indices =
                caves_core::Mesh::from(caves_core::PackedMesh { indices, ..Default::default() }).indices;
            let originals = borders.with_copies((0..count).collect());
            assert!(indices.iter().map(|&index| originals[index as usize]).eq(0..count));
            assert!(
                indices.iter().map(|&index| borders.corners[index as usize]).all(|it| it[2] == 1 - it[0])
            );
        }
    }
}
