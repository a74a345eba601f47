//! The triangles that bodies meet: the walls, and the outside of the rock where the cave ends.

use bevy::prelude::*;
use caves_core::{CaveWorld, ChunkCoord, GridBox, Mesh, View, tools::SOLID};

/// Replaces `mesh` with the surface in those `cells` that lie in `chunk`, in metres from the chunk's
/// lowest corner. Normals are not kept in step with the positions.
pub(super) fn mesh_surface(world: &CaveWorld, chunk: ChunkCoord, cells: GridBox, mesh: &mut Mesh) {
    // Sealed caves have floors too, for a body that a game puts in one.
    world.mesh_into(chunk, cells, View::Everything, mesh);
    let samples = world.generator().samples();
    let cells = cells.overlap(chunk.samples()).overlap(world.generator().cells());
    if cells.count() == 0 {
        return;
    }
    for axis in 0..3 {
        let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
        let layer = |depth: i32| {
            let mut layer = cells;
            (layer.min[axis], layer.max[axis]) = (depth, depth);
            layer
        };
        if cells.min[axis] == samples.min[axis] {
            add_outer_face(world, chunk, layer(samples.min[axis]), [v, u], mesh);
        }
        if cells.max[axis] + 1 == samples.max[axis] {
            add_outer_face(world, chunk, layer(samples.max[axis]), [u, v], mesh);
        }
    }
}

/// Adds the rock of the squares that start at the samples of `face`. It faces along `u × v`.
fn add_outer_face(world: &CaveWorld, chunk: ChunkCoord, face: GridBox, [u, v]: [IVec3; 2], mesh: &mut Mesh) {
    let mut add_square = |start: IVec3, size: IVec3| {
        let corners = [IVec3::ZERO, u, u + v, v].map(|step| start + step * size);
        let depths = corners.map(|corner| f32::from(world.sample(corner)) - (f32::from(SOLID) - 0.5));
        let positions = corners.map(|corner| world.grid().position(corner - chunk.samples().min));
        let first = mesh.positions.len() as u32;
        for (here, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            if depths[here] > 0.0 {
                mesh.positions.push(positions[here].into());
            }
            if depths[here] * depths[next] < 0.0 {
                let share = depths[here] / (depths[here] - depths[next]);
                mesh.positions.push(positions[here].lerp(positions[next], share).into());
            }
        }
        mesh.indices.extend((first + 2..mesh.positions.len() as u32).flat_map(|n| [first, n - 1, n]));
    };
    if (GridBox { max: face.max + u + v, ..face }).iter().all(|sample| world.sample(sample) >= SOLID) {
        add_square(face.min, face.size());
    } else {
        face.iter().for_each(|start| add_square(start, IVec3::ONE));
    }
}

/// Whether any triangle in `cells` passes `test`, which is given its corners in the cave's frame.
pub(super) fn any_triangle(
    world: &CaveWorld,
    cells: GridBox,
    mut test: impl FnMut([Vec3; 3]) -> bool,
) -> bool {
    let mut mesh = Mesh::default();
    cells.overlap(world.generator().cells()).chunks().any(|chunk| {
        mesh_surface(world, chunk, cells, &mut mesh);
        let corner = world.grid().position(chunk.samples().min);
        let position = |index: u32| corner + Vec3::from(mesh.positions[index as usize]);
        mesh.indices.as_chunks::<3>().0.iter().any(|triangle| test(triangle.map(position)))
    })
}
