//! Pouring, draining and finding liquids, in world space.

use bevy::prelude::*;
use caves_core::{Edit, EditError, Outcome};

use super::Caves;
use crate::{cave::LoadedCave, liquids::InLiquid};

impl Caves<'_, '_> {
    /// The liquid at `position`, with its depth and current there.
    pub fn liquid_at(&self, position: Vec3) -> Option<InLiquid> {
        InLiquid::find(self.placed(), position)
    }

    /// Pours the liquid of this name, such as `"water"`, into the cave that has air at `position`.
    pub fn pour(&mut self, position: Vec3, liquid: &str, volume_m3: f32) -> Result<(), EditError> {
        let edit = |cave: &LoadedCave, position, scale: f32| {
            Ok(Edit::Pour { position, liquid: cave.liquid_id(liquid)?, volume_m3: volume_m3 / scale })
        };
        self.edit_at(position, edit).map(drop)
    }

    /// Takes up to `volume_m3` from the pool at `position`, as a pump would, and gives what it took.
    pub fn drain(&mut self, position: Vec3, volume_m3: f32) -> Result<f32, EditError> {
        let edit =
            |_: &LoadedCave, position, scale: f32| Ok(Edit::Drain { position, volume_m3: volume_m3 / scale });
        let (outcome, scale) = self.edit_at(position, edit)?;
        Ok(outcome.liquid.map_or(0.0, |(_, m3)| m3.abs() as f32 * scale))
    }

    /// Places a spring, or changes the one that is there. With a rate of 0 it is taken away.
    pub fn spring(&mut self, position: Vec3, liquid: &str, m3_per_second: f32) -> Result<(), EditError> {
        let edit = |cave: &LoadedCave, position, scale: f32| {
            Ok(Edit::Spring {
                position,
                liquid: cave.liquid_id(liquid)?,
                m3_per_second: m3_per_second / scale,
            })
        };
        self.edit_at(position, edit).map(drop)
    }

    /// `edit` is given the cave at `position`, that in its frame, and what one of its cubic metres is in the
    /// world. The last comes back with the outcome.
    fn edit_at(
        &mut self,
        position: Vec3,
        edit: impl FnOnce(&LoadedCave, Vec3, f32) -> Result<Edit, EditError>,
    ) -> Result<(Outcome, f32), EditError> {
        let (entity, cave) = self.at(position).ok_or(EditError::InRock(position))?;
        let scale = cave.frame.volume_to_world(1.0);
        let edit = edit(cave, cave.to_cave(position), scale)?;
        Ok((self.apply(entity, &edit)?, scale))
    }
}
