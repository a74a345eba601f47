//! What changes over hundreds of metres: biomes, districts and landmarks.

mod biomes;
mod landmarks;

pub use biomes::{BiomeCaverns, BiomeRecipe, BiomeVeins, CavernForm};
use glam::Vec3Swizzles;
pub use landmarks::{Chasm, Hall, LandmarkForm, LandmarkRecipe, River};
use serde::{Deserialize, Serialize};

use super::{Extent, Recipe, Threshold, fit::fit};
use crate::setting::{Path, Verdict};

const MAX_BIOMES: usize = 32;
const MAX_LANDMARKS: usize = 64;
/// The most that a biome, a district or the spacing of landmarks may measure, in metres.
const WIDEST: f32 = 100_000.0;

/// What makes one part of a cave unlike another. All of it follows from position, and none from sectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Geography {
    /// Up to 32. At a depth where none is found, the level is as it is written.
    pub biomes: Vec<BiomeRecipe>,
    /// How wide a stretch of one biome is, in metres from a quarter of a sector's width to 100,000.
    pub biome_width: f32,
    /// How tall it is, in metres from a quarter of a sector's height to 100,000.
    pub biome_height: f32,
    /// The width of the border in which two biomes mingle, in metres from 2 voxels to half of `biome_width`.
    pub blend: f32,
    /// Tight country and open country, across all the biomes.
    pub districts: Option<Districts>,
    /// Up to 64 kinds of rare place.
    pub landmarks: Vec<LandmarkRecipe>,
    /// The side of the square that holds one landmark, in metres from a quarter of a sector's width to
    /// 100,000. Every kind must fit in it.
    pub landmark_spacing: f32,
}

impl Default for Geography {
    fn default() -> Self {
        Self {
            biomes: Vec::new(),
            biome_width: 220.0,
            biome_height: 160.0,
            blend: 24.0,
            districts: None,
            landmarks: Vec::new(),
            landmark_spacing: 480.0,
        }
    }
}

/// Scales the caverns of every biome. Each pair is for the tightest districts and then the most open.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Districts {
    /// From a tight district to the next open one, in metres from 16 voxels to 100,000.
    pub width: f32,
    /// Multiplies the share of air, from 0 to 8.
    pub air: (f32, f32),
    /// Multiplies the size of caverns, from 0.125 to 8.
    pub scale: (f32, f32),
}

impl Default for Districts {
    fn default() -> Self {
        Self { width: 300.0, air: (0.35, 1.7), scale: (0.5, 2.0) }
    }
}

impl Districts {
    fn check_limits(&self, path: &Path, voxel_size: f32) -> Verdict {
        path.field("width").within(self.width, 16.0 * voxel_size..=WIDEST)?;
        path.field("air").range(self.air, 0.0..=8.0)?;
        path.field("scale").range(self.scale, 0.125..=8.0)
    }
}

impl Recipe {
    /// The biomes of its geography, if it has any.
    pub fn biomes(&self) -> &[BiomeRecipe] {
        self.geography.as_ref().map_or(&[], |geography| &geography.biomes)
    }

    /// Shrinks the sizes that are at their defaults until a bounded cave shows several of each thing.
    pub(super) fn resolve_geography(&mut self) {
        let (size, voxel, default) = (self.grid().sector_size(), self.voxel_size, Geography::default());
        let Some(geography) = &mut self.geography else { return };
        let width = size.xz().max_element();
        let most = if self.extent == Extent::Bounded { width / 2.0 } else { WIDEST };
        let fitted = |metres: f32| metres.min(most).max(width / 4.0);
        fit(&mut geography.biome_width, default.biome_width, fitted(default.biome_width));
        fit(&mut geography.biome_height, default.biome_height, default.biome_height.max(size.y / 4.0));
        fit(
            &mut geography.blend,
            default.blend,
            default.blend.min(geography.biome_width / 4.0).max(2.0 * voxel),
        );
        let spacing = default.landmark_spacing.max(width / 4.0);
        fit(&mut geography.landmark_spacing, default.landmark_spacing, spacing);
        if let Some(districts) = &mut geography.districts {
            let default = Districts::default().width;
            fit(&mut districts.width, default, fitted(default));
        }
    }

    pub(super) fn check_geography(&self) -> Verdict {
        let Some(geography) = &self.geography else { return Ok(()) };
        let (path, size, voxel) =
            (Path::default().field("geography"), self.grid().sector_size(), self.voxel_size);
        let narrowest = size.xz().max_element() / 4.0;
        path.field("biome_width").within(geography.biome_width, narrowest..=WIDEST)?;
        path.field("biome_height").within(geography.biome_height, size.y / 4.0..=WIDEST)?;
        path.field("blend").within(geography.blend, 2.0 * voxel..=geography.biome_width / 2.0)?;
        path.field("landmark_spacing").within(geography.landmark_spacing, narrowest..=WIDEST)?;
        geography.districts.map_or(Ok(()), |it| it.check_limits(&path.field("districts"), voxel))?;
        let materials = self.every_material();
        for (path, biome) in path.field("biomes").items(&geography.biomes, MAX_BIOMES)? {
            biome.check_limits(&path, self, &materials)?;
        }
        let landmarks = path.field("landmarks").items(&geography.landmarks, MAX_LANDMARKS)?;
        landmarks.iter().try_for_each(|(path, landmark)| landmark.check_limits(path, self))
    }

    /// Refuses what is safe, but would not do what it says.
    pub(super) fn validate_geography(&self) -> Verdict {
        let Some(geography) = &self.geography else { return Ok(()) };
        for ((path, _), level) in self.level_paths().into_iter().zip(&self.levels) {
            let (path, threshold) = (path.field("caverns").field("threshold"), level.caverns.threshold);
            let reason =
                "with a `geography` it must be Auto: set `volume_percent`, or a biome's `air_percent`";
            path.require(threshold == Threshold::Auto, threshold, reason)?;
        }
        let path = Path::default().field("geography");
        for (number, biome) in geography.biomes.iter().enumerate() {
            let path = path.field("biomes").item(number);
            let is_new = geography.biomes[..number].iter().all(|other| other.name != biome.name);
            path.field("name").require(is_new, &biome.name, "another biome has that name")?;
            biome.validate(&path, self)?;
        }
        let path = path.field("landmarks");
        let reason = "a landmark would cut through the walls of the `mission`";
        path.require(geography.landmarks.is_empty() || self.mission.is_none(), format_args!("set"), reason)?;
        let mut landmarks = geography.landmarks.iter().enumerate();
        landmarks.try_for_each(|(number, landmark)| landmark.validate(&path.item(number), self))
    }
}
