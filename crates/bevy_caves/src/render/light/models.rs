//! Lighting things that move. Each carries its light in a `MeshTag`, so that they can still share materials.

use bevy::{
    mesh::MeshTag,
    pbr::{ExtendedMaterial, MaterialExtension},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use caves_core::PackedLight;

use crate::{
    cave::LoadedCave,
    entities::Debris,
    light::{CaveLight, FloodedLight, brightest_at},
    render::RockMaterial,
};

const SHADER: &str = "embedded://bevy_caves/render/light/lit.wgsl";

/// Lights this entity's meshes, and those of its descendants, by the cave's light at its origin.
///
/// While it is there, each `StandardMaterial` is swapped for a [`LitMaterial`] that follows its changes, and
/// the plugin sets the `MeshTag` of those meshes.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct CaveLit;

/// What a mesh under [`CaveLit`] wears.
pub type LitMaterial = ExtendedMaterial<StandardMaterial, LitExtension>;

/// What [`LitMaterial`] adds: the light in the mesh's tag.
#[derive(Asset, AsBindGroup, Reflect, Clone, Debug, Default)]
pub struct LitExtension {}

impl MaterialExtension for LitExtension {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn deferred_fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

/// What a mesh wore before.
#[derive(Component)]
pub(super) struct Original(MeshMaterial3d<StandardMaterial>);

fn family(root: Entity, children: &Query<&Children>) -> impl Iterator<Item = Entity> {
    [root].into_iter().chain(children.iter_descendants(root))
}

pub(super) fn dress(
    mut commands: Commands,
    // Held by id, so that a copy goes with its last wearer.
    mut copies: Local<HashMap<AssetId<StandardMaterial>, AssetId<LitMaterial>>>,
    mut events: MessageReader<AssetEvent<StandardMaterial>>,
    mut lit: ResMut<Assets<LitMaterial>>,
    plain: Res<Assets<StandardMaterial>>,
    roots: Query<Entity, With<CaveLit>>,
    children: Query<&Children>,
    worn: Query<&MeshMaterial3d<StandardMaterial>>,
) {
    copies.retain(|_, &mut copy| lit.contains(copy));
    for event in events.read() {
        if let AssetEvent::Modified { id } = *event
            && let Some((original, &copy)) = plain.get(id).zip(copies.get(&id))
            && let Some(mut copy) = lit.get_mut(copy)
        {
            copy.base = original.clone();
        }
    }
    for entity in roots.iter().flat_map(|root| family(root, &children)) {
        let Some((own, base)) = worn.get(entity).ok().and_then(|own| Some((own, plain.get(own)?))) else {
            continue;
        };
        let copy = copies.get(&own.id()).and_then(|&copy| lit.get_strong_handle(copy));
        let copy = copy.unwrap_or_else(|| lit.add(LitMaterial { base: base.clone(), extension: default() }));
        copies.insert(own.id(), copy.id());
        commands
            .entity(entity)
            .try_remove::<MeshMaterial3d<StandardMaterial>>()
            .try_insert((MeshMaterial3d(copy), Original(own.clone())));
    }
}

pub(super) fn undress(
    removed: On<Remove, CaveLit>,
    mut commands: Commands,
    children: Query<&Children>,
    originals: Query<(Entity, &Original)>,
) {
    for (entity, Original(own)) in originals.iter_many(family(removed.entity, &children)) {
        commands
            .entity(entity)
            .try_remove::<(Original, MeshTag, MeshMaterial3d<LitMaterial>)>()
            .try_insert(own.clone());
    }
}

pub(super) fn tag(
    mut commands: Commands,
    caves: Query<(&LoadedCave, &FloodedLight, &CaveLight)>,
    roots: Query<Entity, Or<(With<CaveLit>, With<Debris>)>>,
    children: Query<&Children>,
    mut tags: Query<
        Option<&mut MeshTag>,
        Or<(With<MeshMaterial3d<LitMaterial>>, (With<Debris>, With<MeshMaterial3d<RockMaterial>>))>,
    >,
    transforms: TransformHelper,
) {
    for root in &roots {
        let place = transforms.compute_global_transform(root).ok();
        let found = place.and_then(|place| brightest_at(caves.iter(), place.translation()));
        let color = found.map_or(Vec3::ZERO, |(light, settings)| settings.color(&light).to_vec3());
        let tag = MeshTag(u32::from_le_bytes(PackedLight::color_of(color, 0.0)));
        for entity in family(root, &children) {
            match tags.get_mut(entity) {
                Ok(Some(mut old)) => _ = old.set_if_neq(tag.clone()),
                Ok(None) => _ = commands.entity(entity).try_insert(tag.clone()),
                Err(_) => {}
            }
        }
    }
}
