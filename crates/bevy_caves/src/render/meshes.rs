//! The meshes of chunks and of fallen pieces.

use std::collections::BTreeSet;

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::entity::EntityHashMap,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat},
    prelude::*,
};
use caves_core::{CHUNK_SIZE, ChunkCoord, PackedMesh};
use rayon::prelude::*;

use super::{ahead::MeshedAhead, borders::Borders, light};
use crate::{
    cave::{CaveView, LoadedCave, Surface},
    changes::{CaveChanged, Change},
    entities::{CaveChunk, ChunkEntities, Debris},
    lifecycle::FirstView,
    light::FloodedLight,
};

/// Fewer chunks than this are meshed on the spot, since rayon may be busy with a sector.
const WORTH_SHARING: usize = 16;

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
    /// Four bytes on each vertex of a chunk or a [`Debris`], for a shader of your own:
    ///
    /// - x is the [`MaterialId`](caves_core::MaterialId) of the vertex.
    /// - y is its margin, the distance to the nearest border, where 255 is two voxels or more. Between
    ///   two vertices the border lies at `y_a / (y_a + y_b)` of the way.
    /// - z and w are the lowest and the highest of the other materials in its triangle, or x again if
    ///   there are none. Vertices at a border are repeated, so that this holds for every triangle.
    pub const ATTRIBUTE_MATERIALS: MeshVertexAttribute =
        MeshVertexAttribute::new("Cave_Materials", 0xCA7E_0000_52D4_9B17, VertexFormat::Uint8x4);
}

pub(super) fn mesh_chunks(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(
        &LoadedCave,
        &ChunkEntities,
        &mut FirstView,
        &CaveView,
        &mut MeshedAhead,
        &FloodedLight,
    )>,
) {
    let mut due = EntityHashMap::<BTreeSet<ChunkCoord>>::default();
    for &CaveChanged { cave, change } in changes.read() {
        let (Change::ChunkShown { chunk } | Change::ChunkChanged { chunk }) = change else { continue };
        due.entry(cave).or_default().insert(chunk);
        if let (Change::ChunkChanged { .. }, Ok((_, _, mut first_view, ..))) = (change, caves.get_mut(cave)) {
            first_view.surfaces.remove(&chunk);
        }
    }
    for (cave, chunks) in due {
        let Ok((cave, entities, mut first_view, &view, mut ahead, flooded)) = caves.get_mut(cave) else {
            continue;
        };
        let mut first = std::mem::take(&mut first_view.surfaces);
        let stale = chunks.into_iter().filter_map(|chunk| {
            Some((chunk, entities.get(chunk)?, first.remove(&chunk), ahead.take(cave, chunk, view, flooded)))
        });
        let stale = stale.collect::<Vec<_>>().into_par_iter().with_min_len(WORTH_SHARING);
        let built = stale.map(|(chunk, entity, first, foreseen)| {
            let afresh = || {
                let world = cave.drawn(chunk);
                let mut mesh =
                    chunk_mesh(world, chunk, first.unwrap_or_else(|| Surface::new(world, chunk, view)))?;
                light::paint(&mut mesh, chunk, cave, flooded);
                Some(mesh)
            };
            (entity, foreseen.unwrap_or_else(afresh))
        });
        // The whole chunk, so that no dig can leave the bounds behind.
        let bounds = Aabb::from_min_max(Vec3::ZERO, Vec3::splat(CHUNK_SIZE as f32 * cave.grid().voxel_size));
        for (entity, mesh) in built.collect::<Vec<_>>() {
            let mut entity = commands.entity(entity);
            match mesh {
                Some(mesh) => entity.try_insert((Mesh3d(meshes.add(mesh)), bounds, NoAutoAabb)),
                None => entity.try_remove::<Mesh3d>(),
            };
        }
    }
}

/// `None` if the chunk has no wall.
pub(super) fn chunk_mesh(world: &caves_core::CaveWorld, chunk: ChunkCoord, surface: Surface) -> Option<Mesh> {
    let (Surface { mut mesh, light, materials, turf, calcite }, grid) = (surface, world.grid());
    if mesh.is_empty() {
        return None;
    }
    let borders = match materials {
        Some(materials) => Borders::split(&mut mesh.indices, &materials, grid.voxel_size),
        None => Borders::none(light.len(), world.host_material(grid.sector_of(chunk)).0),
    };
    let shades =
        light.iter().enumerate().map(|(n, &light)| shade(light, share(&turf, n), share(&calcite, n)));
    Some(rock_mesh(mesh, shades.collect(), borders))
}

fn share(cover: &Option<Vec<f32>>, vertex: usize) -> f32 {
    cover.as_ref().map_or(0.0, |cover| cover[vertex])
}

/// A vertex's [`ATTRIBUTE_SHADE`], from the ambient light that reaches it and what covers it. That is kept in the
/// alpha, so that the colour is a plain grey to any material.
pub(super) fn shade(light: f32, turf: f32, calcite: f32) -> [u8; 4] {
    let (grey, nibble) = ((light * 255.0 + 0.5) as u8, |share: f32| (share * 15.0 + 0.5) as u8);
    [grey, grey, grey, !(nibble(turf) << 4 | nibble(calcite))]
}

pub(super) fn mesh_debris(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    caves: Query<&LoadedCave>,
    fallen: Query<(Entity, &Debris), Added<Debris>>,
) {
    for (entity, Debris { cave, piece, .. }) in &fallen {
        let Some(cave) = caves.get(*cave).ok().filter(|_| !piece.mesh.is_empty()) else { continue };
        let mut mesh = piece.mesh.clone();
        let calcite = cave.calcite(cave.grid().sector_at(piece.center), &mesh);
        let shades = (0..mesh.positions.len()).map(|n| shade(1.0, 0.0, share(&calcite, n))).collect();
        let borders = Borders::split(&mut mesh.indices, &piece.vertex_materials, cave.grid().voxel_size);
        let positions = mesh.positions.iter().map(|&at| piece.center + Vec3::from(at));
        let (positions, normals) =
            (borders.with_copies(positions.collect()), borders.with_copies(mesh.normals.clone()));
        let mesh = rock_mesh(mesh, shades, borders)
            .with_inserted_attribute(ATTRIBUTE_REST_POSITION, positions)
            .with_inserted_attribute(ATTRIBUTE_REST_NORMAL, normals);
        commands.entity(entity).try_insert(Mesh3d(meshes.add(mesh)));
    }
}

pub(super) fn rock_mesh(mut mesh: caves_core::Mesh, shade: Vec<[u8; 4]>, borders: Borders) -> Mesh {
    (mesh.positions, mesh.normals) = (borders.with_copies(mesh.positions), borders.with_copies(mesh.normals));
    let PackedMesh { positions, normals, indices } = mesh.into();
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_indices(match indices {
            caves_core::Indices::Short(indices) => Indices::U16(indices),
            caves_core::Indices::Long(indices) => Indices::U32(indices),
        })
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(ATTRIBUTE_PACKED_NORMAL, VertexAttributeValues::Snorm8x4(normals))
        .with_inserted_attribute(ATTRIBUTE_SHADE, VertexAttributeValues::Unorm8x4(borders.with_copies(shade)))
        .with_inserted_attribute(
            CaveChunk::ATTRIBUTE_MATERIALS,
            VertexAttributeValues::Uint8x4(borders.corners),
        )
}
