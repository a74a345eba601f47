//! The rock material.

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    pbr::{
        ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline, MeshPipelineKey,
    },
    prelude::*,
    render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};
use caves_core::Palette;

const SHADER: &str = "embedded://bevy_caves/render/rock.wgsl";

/// Rock that needs no UVs or texture files. It extends `StandardMaterial`, so lights, shadows and fog work.
pub type RockMaterial = ExtendedMaterial<StandardMaterial, RockExtension>;

/// What [`RockMaterial`] adds. Its colours multiply the base colour.
#[derive(Asset, AsBindGroup, Reflect, Clone, Debug)]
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
    /// Multiplies walls and ceilings, projected along each axis.
    #[texture(101)]
    #[sampler(102)]
    pub wall_texture: Option<Handle<Image>>,
    /// Multiplies floors, projected from above.
    #[texture(103)]
    #[sampler(104)]
    pub floor_texture: Option<Handle<Image>>,
}

impl RockExtension {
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
                strata_size: 0.8,
                // Polished rock is worn smooth.
                bump: 0.4 + 0.75 * colors.roughness,
                occlusion: 1.0,
                texture_size: 4.0,
                wall_texture: None,
                floor_texture: None,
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
        _: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // A ceiling faces away from the sun, and must still cast its shadow.
        if key.mesh_key.contains(MeshPipelineKey::UNCLIPPED_DEPTH_ORTHO) {
            descriptor.primitive.cull_mode = None;
        }
        Ok(())
    }
}
