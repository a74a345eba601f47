//! The rock material.

use bevy::{
    asset::uuid_handle,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{
        ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline, MeshPipelineKey,
    },
    prelude::*,
    render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};
use caves_core::Palette;

use super::{
    MaterialLooks,
    attributes::{ATTRIBUTE_REST_NORMAL, ATTRIBUTE_REST_POSITION},
    details::ATTRIBUTE_DETAIL,
};
use crate::{entities::CaveChunk, light::CaveLight};

const SHADER: &str = "embedded://bevy_caves/render/rock.wgsl";
/// Only for meshes that carry materials. Any other keeps Bevy's, with its UVs and skinning.
pub(super) const VERTEX_SHADER: Handle<Shader> = uuid_handle!("6d1f0c52-8a47-4b3e-9f21-c7a95e04d3b8");

/// Rock that needs no UVs or texture files. It extends `StandardMaterial`, so lights, shadows and fog work.
pub type RockMaterial = ExtendedMaterial<StandardMaterial, RockExtension>;

/// What [`RockMaterial`] adds. Its colours multiply the base colour.
#[derive(Asset, AsBindGroup, Reflect, Clone, Debug)]
#[bind_group_data(RockTextures)]
pub struct RockExtension {
    /// Most of the walls.
    #[uniform(100)]
    pub wall: LinearRgba,
    /// The bands in them.
    #[uniform(100)]
    pub strata: LinearRgba,
    /// Whatever faces up.
    #[uniform(100)]
    pub floor: LinearRgba,
    /// Whatever faces down.
    #[uniform(100)]
    pub ceiling: LinearRgba,
    /// What covers untouched terrain, where it is not steep. With an alpha of 0, that is like any floor.
    #[uniform(100)]
    pub turf: LinearRgba,
    /// The thickness of a band, in metres.
    #[uniform(100)]
    pub strata_size: f32,
    /// How rough the relief is: 0 is smooth, and 1 the default.
    #[uniform(100)]
    pub bump: f32,
    /// How dark cracks and corners are, from 0 to 1.
    #[uniform(100)]
    pub occlusion: f32,
    /// The metres that one repeat of a texture covers.
    #[uniform(100)]
    pub texture_size: f32,
    /// The unit normal of the bands, in the cave's frame. In a level with a geology the plugin sets it to that
    /// of the beds.
    #[uniform(100)]
    pub bedding: Vec3,
    /// The red, green and blue of [`CaveLight::daylight`](crate::CaveLight::daylight), and then its `glow`, which the
    /// plugin sets.
    #[uniform(100)]
    pub light: Vec4,
    /// From the world to the frame that patterns are drawn in. The plugin makes it the cave's, so that they move
    /// with that.
    #[uniform(100)]
    pub cave_from_world: Mat4,
    /// The looks of the recipe's materials, which the plugin sets. The colours and textures here are for
    /// those that have none.
    #[uniform(100)]
    pub looks: MaterialLooks,
    /// Multiplies walls and ceilings, projected along each axis.
    #[texture(101)]
    #[sampler(102)]
    pub wall_texture: Option<Handle<Image>>,
    /// Multiplies floors, projected from above.
    #[texture(103)]
    #[sampler(104)]
    pub floor_texture: Option<Handle<Image>>,
    /// The textures of those looks, a layer each, which the plugin sets.
    #[texture(105, dimension = "2d_array")]
    pub look_textures: Handle<Image>,
}

/// Which textures a [`RockExtension`] has. The shader reads no others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RockTextures {
    palette: bool,
    looks: bool,
}

impl From<&RockExtension> for RockTextures {
    fn from(rock: &RockExtension) -> Self {
        Self {
            palette: rock.wall_texture.is_some() || rock.floor_texture.is_some(),
            looks: rock.look_textures != RockExtension::NO_TEXTURES,
        }
    }
}

impl RockExtension {
    /// The [`look_textures`](Self::look_textures) of a cave that has none. Bevy's own stand-in has one layer, which
    /// WebGL2 does not take for an array.
    pub const NO_TEXTURES: Handle<Image> = uuid_handle!("b3a5e7d1-42c8-4f60-8d9e-5a17c0f2e6b4");

    /// The whole material for a palette: a starting point for your own.
    pub fn material(palette: &Palette) -> RockMaterial {
        let colors = palette.colors();
        let linear = |(red, green, blue)| Color::srgb(red, green, blue).to_linear();
        RockMaterial {
            base: StandardMaterial { perceptual_roughness: colors.roughness, reflectance: 0.4, ..default() },
            extension: Self {
                wall: linear(colors.wall),
                strata: linear(colors.strata),
                floor: linear(colors.floor),
                ceiling: linear(colors.ceiling),
                turf: colors.turf.map_or(LinearRgba::NONE, linear),
                strata_size: 0.8,
                // Polished rock is worn smooth.
                bump: 0.4 + 0.75 * colors.roughness,
                occlusion: 1.0,
                texture_size: 4.0,
                bedding: Vec3::Y,
                light: CaveLight::default().strengths(),
                cave_from_world: Mat4::IDENTITY,
                looks: default(),
                wall_texture: None,
                floor_texture: None,
                look_textures: Self::NO_TEXTURES,
            },
        }
    }
}

impl MaterialExtension for RockExtension {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn deferred_fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // A ceiling faces away from the sun, and must still cast its shadow.
        if key.mesh_key.contains(MeshPipelineKey::UNCLIPPED_DEPTH_ORTHO) {
            descriptor.primitive.cull_mode = None;
        }
        let is_prepass = descriptor.vertex.shader_defs.contains(&"PREPASS_PIPELINE".into());
        let has_colors = !is_prepass || key.mesh_key.contains(MeshPipelineKey::DEFERRED_PREPASS);
        let Some(fragment) = descriptor.fragment.as_mut() else { return Ok(()) };
        let features = [
            ("ROCK_PALETTE_TEXTURES", key.bind_group_data.palette),
            ("ROCK_LOOK_TEXTURES", key.bind_group_data.looks),
            ("ROCK_DETAIL", layout.0.contains(ATTRIBUTE_DETAIL)),
        ];
        fragment
            .shader_defs
            .extend(features.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.into()));
        if !has_colors || !layout.0.contains(CaveChunk::ATTRIBUTE_MATERIALS) {
            return Ok(());
        }
        let mut attributes = vec![CaveChunk::ATTRIBUTE_MATERIALS.at_shader_location(10)];
        let mut defs = vec!["ROCK_MATERIALS".into()];
        if layout.0.contains(ATTRIBUTE_REST_POSITION) {
            attributes.push(ATTRIBUTE_REST_POSITION.at_shader_location(11));
            attributes.push(ATTRIBUTE_REST_NORMAL.at_shader_location(12));
            defs.push("ROCK_FALLEN".into());
        }
        if layout.0.contains(CaveChunk::ATTRIBUTE_LIGHT) {
            attributes.push(CaveChunk::ATTRIBUTE_LIGHT.at_shader_location(13));
            attributes.push(CaveChunk::ATTRIBUTE_LIGHT_DIRECTION.at_shader_location(14));
            defs.push("ROCK_LIGHT".into());
        }
        fragment.shader_defs.extend_from_slice(&defs);
        descriptor.vertex.shader_defs.extend(defs);
        descriptor.vertex.shader = VERTEX_SHADER;
        descriptor.vertex.buffers[0].attributes.extend(layout.0.get_layout(&attributes)?.attributes);
        Ok(())
    }
}
