//! What of a cave is drawn, and the mesh that this gives a chunk.

use bevy::prelude::*;
use caves_core::{CaveWorld, ChunkCoord, VertexMaterial, View};

/// What of a cave is drawn, for tools. It changes neither the cave nor its colliders.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CaveView {
    /// Whether the walls of sealed caves are drawn too.
    pub sealed: bool,
    /// Cuts away everything above this height, in metres in the cave's frame.
    pub cutaway: Option<f32>,
}

/// Present when something will draw the meshes.
#[derive(Resource)]
pub(crate) struct MakeMeshes;

/// The walls of a chunk.
#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(crate) struct Surface {
    pub mesh: caves_core::Mesh,
    /// The ambient light at each vertex.
    pub light: Vec<f32>,
    /// `None` if it is all the level's own rock.
    pub materials: Option<Vec<VertexMaterial>>,
    /// How much grass covers each vertex. `None` underground.
    pub turf: Option<Vec<f32>>,
    /// How much each is dripstone. `None` where none grows.
    pub calcite: Option<Vec<f32>>,
}

impl Surface {
    pub fn new(world: &CaveWorld, chunk: ChunkCoord, view: CaveView) -> Self {
        let (mut cells, mut mesh) = (chunk.samples(), caves_core::Mesh::default());
        cells.max.y = view.cutaway.map_or(cells.max.y, |y| world.grid().cell(Vec3::Y * y).y - 1);
        world.mesh_into(chunk, cells, if view.sealed { View::Everything } else { View::Drawn }, &mut mesh);
        let light = world.ambient_light(chunk, &mesh);
        let materials = world.vertex_materials(chunk, &mesh);
        let (turf, calcite) = (world.turf(chunk, &mesh), world.calcite(world.grid().sector_of(chunk), &mesh));
        Self { mesh, light, materials, turf, calcite }
    }
}
