//! Crystals on veins. All veins share a few meshes, and a material for each colour.

use bevy::{
    asset::RenderAssetUsages,
    light::NotShadowCaster,
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use caves_core::tools::Cluster;

use super::{CaveLook, GLOW, bevy_mesh};
use crate::{
    cave::LoadedCave,
    changes::{CaveChanged, Change},
    entities::{CaveVein, FixtureEntities},
};

/// Materials are held by id, so that those of a colour no longer used are freed.
#[derive(Default)]
pub(super) struct Shared {
    meshes: HashMap<Cluster, Handle<Mesh>>,
    materials: HashMap<[u32; 3], AssetId<StandardMaterial>>,
    ramp: Option<Handle<Image>>,
}

/// On veins that have the built-in crystals.
#[derive(Component)]
pub(super) struct Crystals;

pub(super) fn grow(
    mut commands: Commands,
    mut shared: Local<Shared>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
    mut changes: MessageReader<CaveChanged>,
    caves: Query<(&LoadedCave, &FixtureEntities, &CaveLook)>,
    new_looks: Query<Entity, Changed<CaveLook>>,
    veins: Query<(Ref<CaveVein>, Has<Crystals>)>,
) {
    let restyled = new_looks.iter().map(|cave| CaveChanged { cave, change: Change::Restyled });
    let mut due = Vec::new();
    for CaveChanged { cave, change } in changes.read().copied().chain(restyled) {
        let Ok((cave, fixtures, look)) = caves.get(cave) else { continue };
        match change {
            Change::ChunkShown { chunk } | Change::FixturesChanged { chunk } => {
                let is_new = |entity: &Entity| veins.get(*entity).is_ok_and(|(vein, _)| vein.is_changed());
                due.extend(fixtures.in_chunk(chunk).filter(is_new).map(|entity| (entity, cave, look)));
            }
            Change::Restyled => due.extend(fixtures.iter().map(|entity| (entity, cave, look))),
            _ => {}
        }
    }
    for (entity, cave, look) in due {
        let Ok((vein, has_crystals)) = veins.get(entity) else { continue };
        let Some((data, mineral)) = cave.vein(vein.id).zip(cave.mineral(vein.id)) else { continue };
        let mut entity = commands.entity(entity);
        if !look.crystals {
            if has_crystals {
                entity.try_remove::<(Crystals, Mesh3d, MeshMaterial3d<StandardMaterial>)>();
            }
            continue;
        }
        let cluster = data.look(vein.id).cluster;
        let mesh =
            shared.meshes.entry(cluster).or_insert_with(|| meshes.add(crystal_mesh(cluster.mesh()))).clone();
        let key = mineral.srgb().map(f32::to_bits);
        let material =
            shared.materials.get(&key).and_then(|&id| materials.get_strong_handle(id)).unwrap_or_else(|| {
                let ramp = shared.ramp.get_or_insert_with(|| images.add(ramp())).clone();
                let handle = materials.add(material(Color::srgb_from_array(mineral.srgb()), ramp));
                shared.materials.retain(|_, &mut id| materials.contains(id));
                shared.materials.insert(key, handle.id());
                handle
            });
        entity.try_insert((Crystals, Mesh3d(mesh), MeshMaterial3d(material), NotShadowCaster));
    }
}

/// A vertex's glow is its place along the [`ramp`].
pub(super) fn crystal_mesh((mesh, glow): (caves_core::Mesh, Vec<f32>)) -> Mesh {
    bevy_mesh(mesh).with_inserted_attribute(
        Mesh::ATTRIBUTE_UV_0,
        glow.into_iter().map(|glow| [glow, 0.5]).collect::<Vec<_>>(),
    )
}

/// From nearly dark to white.
fn ramp() -> Image {
    let texels = (0..32u8).map(|n| 24 + n * 7).flat_map(|grey| [grey, grey, grey, u8::MAX]).collect();
    let size = Extent3d { width: 32, height: 1, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        texels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

fn material(color: Color, ramp: Handle<Image>) -> StandardMaterial {
    StandardMaterial {
        base_color: color.mix(&Color::BLACK, 0.6),
        emissive: color.to_linear() * GLOW,
        emissive_texture: Some(ramp),
        perceptual_roughness: 0.15,
        reflectance: 0.8,
        ..default()
    }
}
