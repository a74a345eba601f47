use serde::{Deserialize, Serialize};

use crate::setting::{Path, Verdict};

/// What a level's rock looks like. It never changes the cave's shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Palette {
    /// Warm, pale and layered.
    #[default]
    Limestone,
    /// Blue and glossy.
    Ice,
    /// Dark and rough.
    Basalt,
    /// Your own colours.
    Custom(RockColors),
}

/// Colours are red, green and blue in sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RockColors {
    /// Most of the walls.
    pub wall: (f32, f32, f32),
    /// The bands in them.
    pub strata: (f32, f32, f32),
    /// Whatever faces up.
    pub floor: (f32, f32, f32),
    /// Whatever faces down.
    pub ceiling: (f32, f32, f32),
    /// From 0, polished, to 1, matte.
    pub roughness: f32,
    /// What covers [terrain](super::Terrain) where it is not steep, and has not been dug: grass, or snow. With
    /// none, that is like any floor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turf: Option<(f32, f32, f32)>,
}

impl Default for RockColors {
    fn default() -> Self {
        let usual = Palette::default().colors();
        Self { turf: None, ..usual }
    }
}

impl Palette {
    /// Its colours.
    pub fn colors(&self) -> RockColors {
        let (wall, strata, floor, ceiling, roughness) = match *self {
            Self::Limestone => {
                ((0.66, 0.58, 0.47), (0.48, 0.38, 0.29), (0.52, 0.45, 0.36), (0.6, 0.56, 0.5), 0.8)
            }
            Self::Ice => ((0.5, 0.72, 0.88), (0.27, 0.5, 0.75), (0.85, 0.91, 0.96), (0.4, 0.62, 0.82), 0.25),
            Self::Basalt => {
                ((0.27, 0.26, 0.28), (0.38, 0.24, 0.2), (0.21, 0.2, 0.2), (0.22, 0.21, 0.25), 0.7)
            }
            Self::Custom(colors) => return colors,
        };
        let turf = match self {
            Self::Limestone => Some((0.33, 0.43, 0.2)),
            _ => None,
        };
        RockColors { wall, strata, floor, ceiling, roughness, turf }
    }

    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        let RockColors { wall, strata, floor, ceiling, roughness, turf } = self.colors();
        let colors = [("wall", wall), ("strata", strata), ("floor", floor), ("ceiling", ceiling)];
        for (name, color) in colors.into_iter().chain(turf.map(|turf| ("turf", turf))) {
            path.field(name).all_within(&<[f32; 3]>::from(color), 0.0..=1.0)?;
        }
        path.field("roughness").within(roughness, 0.0..=1.0)
    }
}

/// The linear red, green and blue of a recipe's colour, which is in sRGB.
pub fn linear_color(srgb: impl Into<glam::Vec3>) -> glam::Vec3 {
    srgb.into().map(|it| if it <= 0.04045 { it / 12.92 } else { libm::powf((it + 0.055) / 1.055, 2.4) })
}
