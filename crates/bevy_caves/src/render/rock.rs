//! The meshes and materials of chunks.

use std::collections::BTreeSet;

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::entity::EntityHashMap,
    prelude::*,
};
use caves_core::{CHUNK_SIZE, ChunkCoord, Palette};
use rayon::prelude::*;

use super::{CaveLook, RockExtension, RockLook, RockMaterial, bevy_mesh};
use crate::{
    cave::{CaveView, LoadedCave, Surface},
    changes::{CaveChanged, Change},
    entities::ChunkEntities,
    lifecycle::FirstView,
};

/// Fewer chunks than this are meshed on the spot, since rayon may be busy with a sector.
const WORTH_SHARING: usize = 16;

pub(super) fn rebuild_meshes(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(&LoadedCave, &ChunkEntities, &mut FirstView, &CaveView)>,
) {
    let mut due = EntityHashMap::<BTreeSet<ChunkCoord>>::default();
    for &CaveChanged { cave, change } in changes.read() {
        let (Change::ChunkShown { chunk } | Change::ChunkChanged { chunk }) = change else { continue };
        due.entry(cave).or_default().insert(chunk);
        if let (Change::ChunkChanged { .. }, Ok((_, _, mut first_view, _))) = (change, caves.get_mut(cave)) {
            first_view.surfaces.remove(&chunk);
        }
    }
    for (cave, chunks) in due {
        let Ok((cave, entities, mut first_view, &view)) = caves.get_mut(cave) else { continue };
        let mut ready = std::mem::take(&mut first_view.surfaces);
        let stale =
            chunks.into_iter().filter_map(|chunk| Some((chunk, entities.get(chunk)?, ready.remove(&chunk))));
        let stale = stale.collect::<Vec<_>>().into_par_iter().with_min_len(WORTH_SHARING);
        let built = stale.map(|(chunk, entity, ready)| {
            let Surface { mesh, light } =
                ready.unwrap_or_else(|| Surface::new(cave.drawn(chunk), chunk, view));
            let colors: Vec<[f32; 4]> = light.into_iter().map(|light| [light, light, light, 1.0]).collect();
            (
                entity,
                (!mesh.is_empty())
                    .then(|| bevy_mesh(mesh).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)),
            )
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

/// Held by id, so that the material of a palette no longer used is freed.
pub(super) struct PaletteMaterial {
    palette: Palette,
    material: AssetId<RockMaterial>,
}

pub(super) fn apply_materials(
    mut commands: Commands,
    mut materials: ResMut<Assets<RockMaterial>>,
    mut made: Local<Vec<PaletteMaterial>>,
    mut changes: MessageReader<CaveChanged>,
    caves: Query<(&LoadedCave, &ChunkEntities, &CaveLook)>,
    new_looks: Query<Entity, Changed<CaveLook>>,
) {
    let restyled = new_looks.iter().map(|cave| CaveChanged { cave, change: Change::Restyled });
    let mut due = Vec::new();
    for CaveChanged { cave, change } in changes.read().copied().chain(restyled) {
        let Ok((cave, entities, look)) = caves.get(cave) else { continue };
        match change {
            Change::ChunkShown { chunk } => {
                due.extend(entities.get(chunk).map(|entity| (entity, chunk, cave, look)))
            }
            Change::Restyled => {
                due.extend(entities.iter().map(|(chunk, entity)| (entity, chunk, cave, look)))
            }
            _ => {}
        }
    }
    for (entity, coord, cave, look) in due {
        let material = match &look.rock {
            RockLook::Palette => {
                let palette = cave.generator().recipe().biome_of(cave.grid().sector_of(coord)).palette;
                let known = made
                    .iter()
                    .filter(|made| made.palette == palette)
                    .find_map(|made| materials.get_strong_handle(made.material));
                known.unwrap_or_else(|| {
                    let handle = materials.add(RockExtension::material(&palette));
                    made.retain(|made| materials.contains(made.material));
                    made.push(PaletteMaterial { palette, material: handle.id() });
                    handle
                })
            }
            RockLook::Material(handle) => handle.clone(),
            RockLook::Yours => {
                commands.entity(entity).try_remove::<MeshMaterial3d<RockMaterial>>();
                continue;
            }
        };
        commands.entity(entity).try_insert(MeshMaterial3d(material));
    }
}
