//! Whether a cave has light of its own, and how that is drawn.

use bevy::prelude::*;
use caves_core::Light;

/// Makes a cave's crystals, glowing liquids and materials, [lamps](crate::CaveLamp) and sky light its rock.
///
/// Every [`Cave`](crate::Cave) has one in an app that draws. Elsewhere, insert it to use
/// [`Caves::light_at`](crate::Caves::light_at). A change of `glow` or `daylight` floods nothing, so they may be
/// animated.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CaveLight {
    /// With `false`, no light is worked out, stored or drawn.
    pub enabled: bool,
    /// Multiplies all but the daylight as it is drawn: 1 by default.
    pub glow: f32,
    /// What is drawn under the open sky. In white, a surface shows its own colour.
    pub daylight: LinearRgba,
    /// How many chunks' meshes may take new light in a frame: 2 by default, and at least 1.
    pub chunks_per_frame: usize,
}

impl Default for CaveLight {
    fn default() -> Self {
        Self { enabled: true, glow: 1.0, daylight: LinearRgba::rgb(0.42, 0.46, 0.52), chunks_per_frame: 2 }
    }
}

impl CaveLight {
    /// Spawn a cave with this to leave it unlit.
    pub fn off() -> Self {
        Self { enabled: false, ..default() }
    }

    /// The colour that `light` is drawn in.
    pub fn color(&self, light: &Light) -> LinearRgba {
        let strengths = self.strengths();
        LinearRgba::from_vec3(light.glow * strengths.w + strengths.xyz() * light.daylight)
    }

    /// The red, green and blue of daylight, and then the glow. Any that is negative or not finite is 0.
    pub(crate) fn strengths(&self) -> Vec4 {
        self.daylight
            .to_vec3()
            .extend(self.glow)
            .map(|it| if it.is_finite() { it.clamp(0.0, 1e4) } else { 0.0 })
    }

    pub(crate) fn is_on(settings: Option<&Self>) -> bool {
        settings.is_some_and(|settings| settings.enabled)
    }
}
