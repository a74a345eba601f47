//! The rock along a pool's edge, to be drawn again as wet.

use glam::Vec3;

use super::{LiquidMesh, shallows::with_shallows};
use crate::{
    liquid::Body,
    mesh::Mesh,
    space::GridBox,
    view::{Scene, View},
};

/// How many layers of cells it covers above the pool's top layer, and beneath it.
const BAND: i32 = 2;
/// How far it stands off the rock, so that the two never flicker. In voxels.
const LIFT: f32 = 0.03;

pub(crate) fn shore(scene: Scene, body: &Body) -> LiquidMesh {
    let (grid, top, covered) = (scene.store.grid, body.top(), with_shallows(scene.store, body));
    let round = covered.bounds().expect("a pool has a top layer").grown(2);
    let near = covered.grown();
    let (mut shore, mut rock) = (LiquidMesh::at(grid.position(body.bounds.min)), Mesh::default());
    let cells = GridBox { min: round.min.with_y(top - BAND), max: round.max.with_y(top + BAND) };
    let level = (body.surface() - body.bounds.min.y as f32) * grid.voxel_size;
    for chunk in cells.chunks() {
        scene.mesh_into(chunk, cells, View::Everything, &mut rock);
        let corner = grid.position(chunk.samples().min - body.bounds.min);
        let vertex =
            |n: u32| (corner + Vec3::from(rock.positions[n as usize]), Vec3::from(rock.normals[n as usize]));
        let faces_pool = |n: u32| {
            let (position, normal) = vertex(n);
            let air = body.bounds.min + grid.cell(position + (0.6 * normal + 0.5) * grid.voxel_size);
            if air.y < top { body.cells.has(air) } else { near.has(air.with_y(top)) }
        };
        let is_wet: Vec<bool> = (0..rock.positions.len() as u32).map(faces_pool).collect();
        let mut copies = vec![None; is_wet.len()];
        for triangle in rock.indices.chunks(3).filter(|triangle| triangle.iter().any(|&n| is_wet[n as usize]))
        {
            for &n in triangle {
                let (position, normal) = vertex(n);
                // A corner that is away from the pool counts as high above it, so that the wet fades out.
                let depth = if is_wet[n as usize] {
                    level - position.y
                } else {
                    (level - position.y).min(0.0) - grid.voxel_size
                };
                let lifted = position + normal * LIFT * grid.voxel_size;
                let copy =
                    *copies[n as usize].get_or_insert_with(|| shore.push(lifted, normal, depth, Vec3::ZERO));
                shore.mesh.indices.push(copy);
            }
        }
    }
    shore
}
