//! The light at the vertices of chunks.

use bevy::{
    mesh::{MeshVertexAttribute, VertexAttributeValues, VertexFormat},
    prelude::*,
};
use caves_core::{ChunkCoord, LightMap};

use crate::{
    cave::LoadedCave,
    entities::{CaveChunk, ChunkEntities},
    light::{CaveLight, FloodedLight},
};

impl CaveChunk {
    /// The [`color`](caves_core::PackedLight::color) of the light at each vertex of a chunk, for a shader of your
    /// own. A mesh may lack it, and is then dark.
    pub const ATTRIBUTE_LIGHT: MeshVertexAttribute =
        MeshVertexAttribute::new("Cave_Light", 0xCA7E_0003_52D4_9B17, VertexFormat::Unorm8x4);
    /// Its [direction](caves_core::PackedLight::toward), in the chunk's frame. A mesh has both or neither.
    pub const ATTRIBUTE_LIGHT_DIRECTION: MeshVertexAttribute =
        MeshVertexAttribute::new("Cave_LightDirection", 0xCA7E_0004_52D4_9B17, VertexFormat::Snorm8x4);
}

/// Gives a chunk's mesh the light that its cave has now, or takes that away if it is off.
pub(in crate::render) fn paint(mesh: &mut Mesh, chunk: ChunkCoord, cave: &LoadedCave, light: &FloodedLight) {
    match light.map() {
        // A preview is of other rock than was flooded.
        Some(_) if !std::ptr::eq(cave.drawn(chunk), &cave.world) => {
            paint_from(mesh, chunk, Some(&LightMap::default()))
        }
        map => paint_from(mesh, chunk, map),
    }
}

pub(in crate::render) fn paint_from(mesh: &mut Mesh, chunk: ChunkCoord, map: Option<&LightMap>) {
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(VertexAttributeValues::as_float3);
    let Some((map, positions)) = map.zip(positions) else {
        mesh.remove_attribute(CaveChunk::ATTRIBUTE_LIGHT);
        mesh.remove_attribute(CaveChunk::ATTRIBUTE_LIGHT_DIRECTION);
        return;
    };
    let light = map.at_vertices(chunk, positions);
    let (colors, directions) = light.into_iter().map(|light| (light.color, light.toward)).unzip();
    mesh.insert_attribute(CaveChunk::ATTRIBUTE_LIGHT, VertexAttributeValues::Unorm8x4(colors));
    mesh.insert_attribute(CaveChunk::ATTRIBUTE_LIGHT_DIRECTION, VertexAttributeValues::Snorm8x4(directions));
}

pub(in crate::render) fn repaint(
    mut meshes: ResMut<Assets<Mesh>>,
    mut caves: Query<(&LoadedCave, &ChunkEntities, Option<&CaveLight>, &mut FloodedLight)>,
    drawn: Query<&Mesh3d>,
) {
    for (cave, entities, settings, mut light) in &mut caves {
        let mut left = settings.copied().unwrap_or_default().chunks_per_frame.max(1);
        while left > 0
            && let Some(chunk) = light.unpainted.pop_front()
        {
            let handle = entities.get(chunk).and_then(|entity| drawn.get(entity).ok());
            if let Some(mut mesh) = handle.and_then(|handle| meshes.get_mut(handle)) {
                paint(&mut mesh, chunk, cave, &light);
                left -= 1;
            }
        }
    }
}
