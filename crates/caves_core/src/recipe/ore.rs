use serde::{Deserialize, Serialize};

use crate::setting::{Path, Verdict};

/// How ore is spread over the walls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Veins {
    /// The least distance between two veins in metres, from 1 m, or 2 voxels if less, to 1,000 m.
    pub spacing: f32,
    /// Tries for a vein on each `spacing`-sized square of wall, at the level's top and at its floor.
    /// From 0 to 8; by 2 the wall is nearly full.
    pub density: (f32, f32),
    /// About how many metres it is from one seam to the next, from 4 to 1,000. The tries are then all made along
    /// seams, which leaves bare rock between. With none, veins are spread evenly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seams: Option<f32>,
    /// The fewest and most crystals in a vein, from 1 to 16.
    pub crystals: (u8, u8),
    /// What veins are made of, up to 256. With none there are no veins.
    pub minerals: Vec<Mineral>,
}

impl Default for Veins {
    fn default() -> Self {
        let mineral = |name: &str, weight, color| Mineral { name: name.into(), weight, color: Some(color) };
        Self {
            spacing: 3.0,
            density: (0.06, 0.22),
            seams: None,
            crystals: (3, 6),
            minerals: vec![
                mineral("quartz", 3.0, (0.45, 0.85, 1.0)),
                mineral("amethyst", 2.0, (0.72, 0.38, 1.0)),
                mineral("citrine", 1.0, (1.0, 0.68, 0.2)),
            ],
        }
    }
}

/// One kind of ore.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mineral {
    /// What events and reports call it.
    pub name: String,
    /// Its share of the veins, against the other weights. From 0 to a million.
    pub weight: f32,
    /// Red, green and blue in sRGB, from 0 to 1. Without it, the name picks one.
    pub color: Option<(f32, f32, f32)>,
}

impl Default for Mineral {
    fn default() -> Self {
        Self { name: "ore".into(), weight: 1.0, color: None }
    }
}

impl Mineral {
    /// Its colour in sRGB: the one given, or a bright one that is the same for the same name.
    pub fn srgb(&self) -> [f32; 3] {
        self.color.map_or_else(|| color_of_name(&self.name), Into::into)
    }
}

/// A bright colour in sRGB, which is the same for the same name.
pub(super) fn color_of_name(name: &str) -> [f32; 3] {
    let hue = caves_seed::Seed::from(name).rng().between(0.0, 6.0);
    [0.0, 4.0, 2.0].map(|offset| 0.25 + 0.75 * (((hue + offset) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0))
}

impl Veins {
    /// A good value for [`seams`](Self::seams), in metres.
    pub const SEAM_SPACING: f32 = 16.0;

    pub(super) fn check_limits(&self, path: &Path, voxel_size: f32) -> Verdict {
        path.field("spacing").within(self.spacing, (2.0 * voxel_size).min(1.0)..=1000.0)?;
        path.field("density").all_within(&[self.density.0, self.density.1], 0.0..=8.0)?;
        self.seams.map_or(Ok(()), |spacing| path.field("seams").within(spacing, 4.0..=1000.0))?;
        path.field("crystals").range(self.crystals, 1..=16)?;
        let minerals = path.field("minerals");
        for (path, mineral) in minerals.items(&self.minerals, 256)? {
            path.field("name").name(&mineral.name)?;
            path.field("weight").within(mineral.weight, 0.0..=1e6)?;
            path.field("color").all_within(&mineral.srgb(), 0.0..=1.0)?;
        }
        let weights: Vec<f32> = self.minerals.iter().map(|mineral| mineral.weight).collect();
        let usable = weights.is_empty() || weights.iter().any(|&weight| weight > 0.0);
        minerals.require(usable, weights, "at least one weight must be above 0")
    }
}
