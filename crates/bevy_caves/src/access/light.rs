//! How light a point is, in world space.

use bevy::prelude::*;
use caves_core::Light;

use super::Caves;
use crate::light::brightest_at;

impl Caves<'_, '_> {
    /// The light at `position`, in the air or on a wall, of the caves that have a [`CaveLight`](crate::CaveLight).
    /// Bevy's own lights are no part of it. It follows an edit some frames later, so replicas may differ for a moment.
    /// An endless cave has light only near its viewers and bodies, and is dark elsewhere.
    pub fn light_at(&self, position: Vec3) -> Light {
        let lit = self.iter().filter_map(|(entity, cave)| Some((cave, self.lights.get(entity).ok()?, ())));
        brightest_at(lit, position).unwrap_or_default().0
    }
}
