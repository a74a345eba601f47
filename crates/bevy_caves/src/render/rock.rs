//! The meshes and materials of chunks.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    prelude::*,
};
use caves_core::{CHUNK_SIZE, Palette};
use rayon::prelude::*;

use super::{CaveLook, RockExtension, RockLook, RockMaterial, bevy_mesh};
use crate::{
    CaveChunk, CaveView, LoadedCave,
    chunks::{Shown, Surface},
};

/// Fewer chunks than this are meshed on the spot, since rayon may be busy with a sector.
const WORTH_SHARING: usize = 16;

pub(super) fn rebuild_meshes(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut caves: Query<(&LoadedCave, &mut Shown, &CaveView)>,
) {
    for (cave, mut shown, &view) in &mut caves {
        let stale = std::mem::take(&mut shown.stale).into_par_iter().with_min_len(WORTH_SHARING);
        let built = stale.map(|(chunk, ready)| {
            let Surface(mesh, light) = ready.unwrap_or_else(|| Surface::new(cave, chunk, view));
            let colors: Vec<[f32; 4]> = light.into_iter().map(|light| [light, light, light, 1.0]).collect();
            (
                chunk,
                (!mesh.is_empty())
                    .then(|| bevy_mesh(mesh).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)),
            )
        });
        // The whole chunk, so that no dig can leave the bounds behind.
        let bounds = Aabb::from_min_max(Vec3::ZERO, Vec3::splat(CHUNK_SIZE as f32 * cave.grid().voxel_size));
        for (chunk, mesh) in built.collect::<Vec<_>>() {
            let mut entity = commands.entity(shown.chunks[&chunk].0);
            match mesh {
                Some(mesh) => entity.try_insert((Mesh3d(meshes.add(mesh)), bounds, NoAutoAabb)),
                None => entity.try_remove::<Mesh3d>(),
            };
        }
    }
}

pub(super) fn apply_materials(
    mut commands: Commands,
    mut materials: ResMut<Assets<RockMaterial>>,
    mut made: Local<Vec<(Palette, AssetId<RockMaterial>)>>,
    caves: Query<(&LoadedCave, &Shown, Ref<CaveLook>)>,
    added: Query<(Entity, &CaveChunk, &ChildOf), Added<CaveChunk>>,
) {
    let restyled = caves.iter().filter(|cave| cave.2.is_changed());
    let restyled = restyled.flat_map(|(cave, shown, look)| {
        shown.chunks.iter().map(move |(&coord, chunk)| (chunk.0, coord, cave, look))
    });
    let added = added.iter().filter_map(|(entity, chunk, parent)| {
        caves.get(parent.parent()).ok().map(|(cave, _, look)| (entity, chunk.coord, cave, look))
    });
    for (entity, coord, cave, look) in restyled.chain(added) {
        let material = match &look.rock {
            RockLook::Palette => {
                let palette = cave.generator().recipe().level_of(cave.grid().sector_of(coord)).palette;
                let known = made
                    .iter()
                    .filter(|made| made.0 == palette)
                    .find_map(|made| materials.get_strong_handle(made.1));
                known.unwrap_or_else(|| {
                    let handle = materials.add(RockExtension::material(&palette));
                    made.retain(|made| materials.contains(made.1));
                    made.push((palette, handle.id()));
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
