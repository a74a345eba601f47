//! A surface as a Bevy mesh, and back.

use bevy::{
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues as Values, VertexFormat},
    prelude::*,
};
use caves_core::PackedMesh;

use crate::{
    entities::CaveChunk,
    surface::{Coats, Earlier, Lit, Surface},
};

/// Shaders read it as they do any normal, and it takes a third of the room.
const ATTRIBUTE_PACKED_NORMAL: MeshVertexAttribute =
    MeshVertexAttribute { format: VertexFormat::Snorm8x4, ..Mesh::ATTRIBUTE_NORMAL };

/// Shaders read it as they do any vertex colour, and it takes a quarter of the room.
pub(super) const ATTRIBUTE_SHADE: MeshVertexAttribute =
    MeshVertexAttribute { format: VertexFormat::Unorm8x4, ..Mesh::ATTRIBUTE_COLOR };

/// Where in the cave a vertex of a fallen piece was in the wall. Its pattern is drawn from there.
pub(super) const ATTRIBUTE_REST_POSITION: MeshVertexAttribute =
    MeshVertexAttribute::new("Cave_RestPosition", 0xCA7E_0001_52D4_9B17, VertexFormat::Float32x3);
/// Which way it faced there.
pub(super) const ATTRIBUTE_REST_NORMAL: MeshVertexAttribute =
    MeshVertexAttribute::new("Cave_RestNormal", 0xCA7E_0002_52D4_9B17, VertexFormat::Float32x3);

impl CaveChunk {
    /// Four bytes on each vertex of a chunk or a [`Debris`](crate::Debris), for a shader of your own:
    ///
    /// - x is the [`MaterialId`](caves_core::MaterialId) of the vertex.
    /// - y is its margin, the distance to the nearest border, where 255 is two voxels or more. Between
    ///   two vertices the border lies at `y_a / (y_a + y_b)` of the way.
    /// - z and w are the lowest and the highest of the other materials in its triangle, or x again if
    ///   there are none. Vertices at a border are repeated, so that this holds for every triangle.
    pub const ATTRIBUTE_MATERIALS: MeshVertexAttribute =
        MeshVertexAttribute::new("Cave_Materials", 0xCA7E_0000_52D4_9B17, VertexFormat::Uint8x4);
    /// The [`color`](caves_core::PackedLight::color) of the light at each vertex of a chunk, for a shader of your
    /// own. A mesh may lack it, and is then dark.
    pub const ATTRIBUTE_LIGHT: MeshVertexAttribute =
        MeshVertexAttribute::new("Cave_Light", 0xCA7E_0003_52D4_9B17, VertexFormat::Unorm8x4);
    /// Its [direction](caves_core::PackedLight::toward), in the chunk's frame. A mesh has both or neither.
    pub const ATTRIBUTE_LIGHT_DIRECTION: MeshVertexAttribute =
        MeshVertexAttribute::new("Cave_LightDirection", 0xCA7E_0004_52D4_9B17, VertexFormat::Snorm8x4);
}

pub(super) fn rock_mesh(surface: Surface) -> Mesh {
    let (PackedMesh { positions, normals, indices }, Coats { shades, corners, light }) =
        (surface.mesh, surface.coats);
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_indices(match indices {
            caves_core::Indices::Short(indices) => Indices::U16(indices),
            caves_core::Indices::Long(indices) => Indices::U32(indices),
        })
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(ATTRIBUTE_PACKED_NORMAL, Values::Snorm8x4(normals))
        .with_inserted_attribute(ATTRIBUTE_SHADE, Values::Unorm8x4(shades))
        .with_inserted_attribute(CaveChunk::ATTRIBUTE_MATERIALS, Values::Uint8x4(corners));
    set_light(&mut mesh, light);
    mesh
}

pub(super) fn set_light(mesh: &mut Mesh, light: Option<Lit>) {
    if let Some(Lit { colors, directions }) = light {
        mesh.insert_attribute(CaveChunk::ATTRIBUTE_LIGHT, Values::Unorm8x4(colors));
        mesh.insert_attribute(CaveChunk::ATTRIBUTE_LIGHT_DIRECTION, Values::Snorm8x4(directions));
    } else {
        mesh.remove_attribute(CaveChunk::ATTRIBUTE_LIGHT);
        mesh.remove_attribute(CaveChunk::ATTRIBUTE_LIGHT_DIRECTION);
    }
}

pub(super) fn positions_of(mesh: &Mesh) -> Option<&[[f32; 3]]> {
    mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()
}

/// `None` if a game has given it other attributes than [`rock_mesh`] did.
pub(super) fn vertices_of(mesh: &Mesh) -> Option<Earlier<'_>> {
    let positions = positions_of(mesh)?;
    let read = |attribute| mesh.attribute(attribute).filter(|values| values.len() == positions.len());
    let (Values::Unorm8x4(shades), Values::Uint8x4(corners)) =
        (read(ATTRIBUTE_SHADE)?, read(CaveChunk::ATTRIBUTE_MATERIALS)?)
    else {
        return None;
    };
    let light = match (read(CaveChunk::ATTRIBUTE_LIGHT), read(CaveChunk::ATTRIBUTE_LIGHT_DIRECTION)) {
        (Some(Values::Unorm8x4(colors)), Some(Values::Snorm8x4(directions))) => {
            Some((&colors[..], &directions[..]))
        }
        _ => None,
    };
    Some(Earlier { positions, shades, corners, light })
}
