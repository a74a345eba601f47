//! The light of crystals, lava, lamps and the sky.

use super::CaveWorld;
use crate::light::{Lamp, LightMap};

impl CaveWorld {
    /// Makes `light` that of the loaded sectors as they are now, with these `lamps`. It floods only the chunks
    /// near what has changed, and the result is the same as for a new map.
    pub fn update_light(&self, light: &mut LightMap, lamps: impl IntoIterator<Item = Lamp>) {
        self.survey_light(light, lamps);
        light.flood(usize::MAX, &[]);
    }

    /// The first half of [`update_light`](Self::update_light): it finds what has changed, and leaves the chunks
    /// near that for [`LightMap::flood`], which can take them a few at a time.
    pub fn survey_light(&self, light: &mut LightMap, lamps: impl IntoIterator<Item = Lamp>) {
        light.survey(self.scene(), lamps.into_iter());
    }
}
