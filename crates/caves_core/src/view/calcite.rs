//! Telling dripstone from the rock that it grows on. The field does not know, but its shape gives it away.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::Mesh;

/// The radii of a stone that is just starting to count as dripstone, and of one that is all dripstone, in voxels.
const RADII: (f32, f32) = (3.4, 1.7);

/// From 0 to 1 for each vertex, by how tightly the wall curves round an upright axis.
pub(crate) fn calcite_on(mesh: &Mesh, voxel_size: f32) -> Vec<f32> {
    let level = |all: &[[f32; 3]], vertex: u32| Vec3::from(all[vertex as usize]).xz();
    // Over the edges of each vertex's triangles: how far the normal turns along them, and their squared lengths.
    let mut sums = vec![Vec2::ZERO; mesh.positions.len()];
    for &[a, b, c] in mesh.indices.as_chunks::<3>().0 {
        let along = |from, to| {
            let step = level(&mesh.positions, to) - level(&mesh.positions, from);
            Vec2::new(step.dot(level(&mesh.normals, to) - level(&mesh.normals, from)), step.length_squared())
        };
        let sum = along(a, b) + along(b, c) + along(c, a);
        [a, b, c].into_iter().for_each(|vertex| sums[vertex as usize] += sum);
    }
    let (least, most) = (1.0 / (RADII.0 * voxel_size), 1.0 / (RADII.1 * voxel_size));
    sums.into_iter()
        .map(|sum| ((sum.x / sum.y.max(1e-12) - least) / (most - least)).clamp(0.0, 1.0))
        .collect()
}
