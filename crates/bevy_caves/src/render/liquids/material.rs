//! The material of every liquid, and of the rock that it wets.

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};
use caves_core::Liquid;

use super::CaveLiquid;
use crate::{
    cave::LoadedCave,
    changes::{CaveChanged, Change},
    render::anchoring::Anchored,
};

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub(super) struct LiquidMaterial {
    #[uniform(0)]
    shallow: LinearRgba,
    #[uniform(0)]
    deep: LinearRgba,
    #[uniform(0)]
    clarity: f32,
    #[uniform(0)]
    glow: f32,
    /// How fast its patterns move, against 1 for water.
    #[uniform(0)]
    pace: f32,
    /// 1 for a shore, and otherwise 0.
    #[uniform(0)]
    is_shore: f32,
    #[uniform(0)]
    cave_from_world: Mat4,
}

impl LiquidMaterial {
    fn new(Liquid { look, flow, .. }: &Liquid, is_shore: bool) -> Self {
        Self {
            shallow: Color::srgb_from_array(look.shallow.into()).into(),
            deep: Color::srgb_from_array(look.deep.into()).into(),
            clarity: look.clarity,
            glow: look.glow,
            pace: flow.sqrt(),
            is_shore: is_shore.into(),
            cave_from_world: Mat4::IDENTITY,
        }
    }
}

impl Material for LiquidMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_caves/render/liquids/liquid.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// A shore is part of the rock, so it is drawn before whatever is seen through.
    fn depth_bias(&self) -> f32 {
        -1000.0 * self.is_shore
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

/// Those that have been made for a cave.
#[derive(Component, Default)]
pub(super) struct LiquidMaterials(HashMap<CaveLiquid, Handle<LiquidMaterial>>);

impl Anchored for LiquidMaterials {
    type Material = LiquidMaterial;

    fn materials(&self) -> impl Iterator<Item = &Handle<LiquidMaterial>> {
        self.0.values()
    }

    fn cave_from_world(material: &mut LiquidMaterial) -> &mut Mat4 {
        &mut material.cave_from_world
    }
}

pub(super) fn dress(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    mut assets: ResMut<Assets<LiquidMaterial>>,
    mut caves: Query<(&LoadedCave, &mut LiquidMaterials)>,
    fresh: Query<(Entity, &CaveLiquid, &ChildOf), Added<CaveLiquid>>,
) {
    let material = |cave: &LoadedCave, part: &CaveLiquid| {
        LiquidMaterial::new(&cave.liquids()[usize::from(part.liquid.0)], part.is_shore)
    };
    let restyled = changes.read().filter(|changed| changed.change == Change::Restyled);
    for (cave, made) in caves.iter_many(restyled.map(|changed| changed.cave)) {
        for (part, handle) in &made.0 {
            assets.insert(handle, material(cave, part)).expect("a strong handle is never stale");
        }
    }
    for (entity, part, parent) in &fresh {
        let Ok((cave, mut made)) = caves.get_mut(parent.parent()) else { continue };
        let handle = made.0.entry(*part).or_insert_with(|| assets.add(material(cave, part)));
        commands.entity(entity).try_insert(MeshMaterial3d(handle.clone()));
    }
}
