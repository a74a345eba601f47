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
            stone("sandstone", 0.8, (0.69, 0.52, 0.37), (0.54, 0.38, 0.27), 0.9),
            stone("shale", 0.7, (0.39, 0.38, 0.37), (0.25, 0.25, 0.27), 0.85),
            stone("chert", 3.0, (0.75, 0.72, 0.65), (0.56, 0.53, 0.49), 0.65),
            stone("granite", 4.0, (0.56, 0.48, 0.47), (0.3, 0.28, 0.3), 0.6),
            stone("soil", 0.4, (0.46, 0.35, 0.24), (0.37, 0.28, 0.19), 1.0),
            ore(stone("coal", 0.8, (0.08, 0.08, 0.09), (0.17, 0.17, 0.19), 0.35), 0.0, 0.0),
            ore(stone("copper", 1.5, (0.92, 0.55, 0.33), (0.22, 0.48, 0.41), 0.4), 0.7, 0.01),
            ore(stone("iron", 2.0, (0.56, 0.55, 0.58), (0.52, 0.25, 0.17), 0.4), 0.7, 0.0),
            ore(stone("gold", 2.5, (1.0, 0.76, 0.24), (0.8, 0.78, 0.72), 0.35), 0.8, 0.02),
            Self { hardness: None, ..stone("wardstone", 1.0, (0.22, 0.19, 0.3), (0.38, 0.33, 0.5), 0.4) },
            Self {
                hardness: None,
                ore: false,
                ..ore(stone("gate", 1.0, (0.3, 0.72, 1.0), (0.14, 0.26, 0.45), 0.3), 0.3, 1.2)
            },
        ]
    }
}
