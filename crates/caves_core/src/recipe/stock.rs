//! Materials that a recipe can name without listing them. Resolving writes them in, so they are free to change.

use super::{Material, MaterialLook, materials::BEDROCK};

type Color = (f32, f32, f32);

fn stone(name: &str, hardness: f32, color: Color, accent: Color, roughness: f32) -> Material {
    let look = MaterialLook { color, accent: Some(accent), roughness, ..MaterialLook::default() };
    Material { name: name.into(), hardness: Some(hardness), ore: false, look: Some(look) }
}

fn ore(stone: Material, metallic: f32, glow: f32) -> Material {
    Material { ore: true, look: stone.look.map(|look| MaterialLook { metallic, glow, ..look }), ..stone }
}

pub(super) fn bedrock() -> Material {
    Material { hardness: None, ..stone(BEDROCK, 1.0, (0.2, 0.21, 0.25), (0.32, 0.33, 0.38), 0.55) }
}

impl Material {
    /// The materials that a [`Geology`](super::Geology) can name without the recipe listing them.
    pub fn stock() -> Vec<Self> {
        vec![
            Self { name: "limestone".into(), ..Self::default() },
            stone("sandstone", 0.8, (0.72, 0.5, 0.32), (0.6, 0.38, 0.24), 0.9),
            stone("shale", 0.7, (0.36, 0.35, 0.35), (0.26, 0.26, 0.28), 0.75),
            stone("chert", 3.0, (0.78, 0.75, 0.68), (0.55, 0.52, 0.48), 0.5),
            stone("granite", 4.0, (0.56, 0.48, 0.47), (0.3, 0.28, 0.3), 0.6),
            stone("soil", 0.4, (0.36, 0.26, 0.17), (0.27, 0.19, 0.13), 1.0),
            ore(stone("coal", 0.8, (0.08, 0.08, 0.09), (0.17, 0.17, 0.19), 0.35), 0.0, 0.0),
            ore(stone("copper", 1.5, (0.16, 0.58, 0.46), (0.8, 0.45, 0.25), 0.45), 0.4, 0.02),
            ore(stone("iron", 2.0, (0.5, 0.22, 0.15), (0.36, 0.34, 0.36), 0.5), 0.4, 0.0),
            ore(stone("gold", 2.5, (1.0, 0.76, 0.24), (0.85, 0.82, 0.74), 0.35), 0.7, 0.05),
        ]
    }
}
