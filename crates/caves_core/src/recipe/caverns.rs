use serde::{Deserialize, Serialize};

use crate::{
    noise::Spectrum,
    setting::{Path, Verdict},
};

/// The noise that hollows out halls and chambers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caverns {
    /// Whether there are any. Switch them off to leave only what the other stages carve.
    pub enabled: bool,
    /// The size of the largest features in metres, from 4 voxels to 4,096 m.
    pub wavelength: f32,
    /// Layers of detail, each half the size of the last. From 1 to 8.
    pub octaves: u32,
    /// Multiplies y before the noise is sampled, from 0.1 to 10. 2 gives wide, low caverns.
    pub y_stretch: f32,
    /// Air is where the noise, from -1 to 1, exceeds this less `depth_bias` times the depth.
    pub threshold: Threshold,
    /// How far the threshold falls from a level's top to its floor, from -2 to 2.
    pub depth_bias: f32,
    /// The radius in metres of a hall that opens out at each of the first 16 open anchors, from 0, for
    /// none, to 1,000. It is cut down to a third of the level's width.
    pub entrance_hall: f32,
}

impl Default for Caverns {
    fn default() -> Self {
        Self {
            enabled: true,
            wavelength: 32.0,
            octaves: 3,
            y_stretch: 2.0,
            threshold: Threshold::Auto,
            depth_bias: 0.15,
            entrance_hall: 0.0,
        }
    }
}

/// Where noise turns from rock to air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Threshold {
    /// Whatever puts the air in the middle of the level's `volume_percent`.
    #[default]
    Auto,
    /// This value, from -3 to 3. Higher means less air.
    Fixed(f32),
}

impl Caverns {
    pub(super) fn check_limits(&self, path: &Path, voxel_size: f32) -> Verdict {
        path.field("wavelength").within(self.wavelength, 4.0 * voxel_size..=4096.0)?;
        path.field("octaves").within(self.octaves, 1..=8)?;
        path.field("y_stretch").within(self.y_stretch, 0.1..=10.0)?;
        if let Threshold::Fixed(value) = self.threshold {
            path.field("threshold").within(value, -3.0..=3.0)?;
        }
        path.field("entrance_hall").within(self.entrance_hall, 0.0..=1000.0)?;
        path.field("depth_bias").within(self.depth_bias, -2.0..=2.0)
    }

    pub(crate) fn spectrum(&self) -> Spectrum {
        Spectrum { wavelength: self.wavelength, octaves: self.octaves, y_stretch: self.y_stretch }
    }
}
