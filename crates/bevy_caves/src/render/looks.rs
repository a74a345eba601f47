//! The looks of a cave's materials, in the form that the shader reads.

use bevy::{prelude::*, render::render_resource::ShaderType};
use caves_core::{CaveWorld, DepositForm, MaterialId};

use super::{GLOW, textures::Textures};

/// How each of a recipe's materials is drawn. The plugin fills it in for each cave. By default they all
/// wear the palette.
#[derive(ShaderType, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Default)]
pub struct MaterialLooks {
    /// A uniform, since WebGL2 has no storage buffers. It must stay under 16 KiB.
    by_id: [Look; 256],
}

/// Colours are linear.
#[derive(ShaderType, Clone, Copy, Debug, Default, PartialEq)]
struct Look {
    color: Vec3,
    roughness: f32,
    accent: Vec3,
    metallic: f32,
    glow: f32,
    texture_size: f32,
    /// Negative for none.
    texture_layer: i32,
    /// A [`Pattern`], or 0 for the palette.
    pattern: u32,
}

/// How a material's two colours are laid out. It follows from what the material is.
enum Pattern {
    Mottled = 1,
    Layered = 2,
    Ore = 3,
    Jointed = 4,
}

impl Default for MaterialLooks {
    fn default() -> Self {
        Self { by_id: [Look::default(); 256] }
    }
}

impl MaterialLooks {
    pub(super) fn new(world: &CaveWorld, textures: &Textures) -> Self {
        let mut looks = Self::default();
        for (id, material) in (0..=u8::MAX).map(MaterialId).zip(world.materials().iter()) {
            let Some(look) = &material.look else { continue };
            let linear = |(red, green, blue)| Color::srgb(red, green, blue).to_linear().to_vec3();
            looks.by_id[usize::from(id.0)] = Look {
                color: linear(look.color),
                roughness: look.roughness,
                accent: linear(look.accent.unwrap_or(look.color)),
                metallic: look.metallic,
                // A crystal is that bright only at its tip.
                glow: look.glow * GLOW / 2.0,
                texture_size: look.texture_size,
                texture_layer: look.texture.as_ref().and_then(|path| textures.layer(path)).unwrap_or(-1),
                pattern: Pattern::of(id, world) as u32,
            };
        }
        looks
    }

    /// The colour of a material, or `None` if it wears the palette.
    pub fn color(&self, material: MaterialId) -> Option<LinearRgba> {
        let look = &self.by_id[usize::from(material.0)];
        (look.pattern != 0).then(|| LinearRgba::from_vec3(look.color))
    }

    /// Which layer of [`RockExtension::look_textures`](crate::RockExtension::look_textures) is a
    /// material's texture, once that has loaded.
    pub fn texture_layer(&self, material: MaterialId) -> Option<u32> {
        let look = &self.by_id[usize::from(material.0)];
        look.texture_layer.try_into().ok().filter(|_| look.pattern != 0)
    }
}

impl Pattern {
    fn of(id: MaterialId, world: &CaveWorld) -> Self {
        let material = &world.materials()[id];
        let mut deposits = world.generator().recipe().deposits();
        if material.hardness.is_none() {
            Self::Jointed
        } else if material.ore {
            Self::Ore
        } else if deposits.any(|it| it.material == material.name && matches!(it.form, DepositForm::Beds(_))) {
            Self::Layered
        } else {
            Self::Mottled
        }
    }
}
