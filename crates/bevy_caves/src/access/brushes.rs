//! Brushes in world space, which work on every cave that they meet.

use bevy::prelude::*;
use caves_core::{Brush, Edit, EditError};

use super::Caves;
use crate::cave::{Amounts, LoadedCave, is_endless};

/// What a brush did to all the caves that it met, at the world's scale.
#[derive(Default)]
struct Totals {
    removed_m3: f32,
    painted_m3: f32,
    removed: Amounts,
}

impl Caves<'_, '_> {
    /// Digs a brush out of every cave it meets, and gives the cubic metres removed.
    pub fn dig(&mut self, brush: impl Into<Brush>) -> Result<f32, EditError> {
        Ok(self.draw(brush.into(), |_, brush| Ok(Edit::Dig(brush)))?.removed_m3)
    }

    /// As [`dig`](Self::dig), but gives the cubic metres of each material.
    pub fn dig_materials(&mut self, brush: impl Into<Brush>) -> Result<Amounts, EditError> {
        Ok(self.draw(brush.into(), |_, brush| Ok(Edit::Dig(brush)))?.removed)
    }

    /// Fills a brush with rock in every cave it meets, and gives the cubic metres added.
    pub fn fill(&mut self, brush: impl Into<Brush>) -> Result<f32, EditError> {
        Ok(self.draw(brush.into(), |_, brush| Ok(Edit::Fill(brush)))?.removed_m3.abs())
    }

    /// As [`fill`](Self::fill), with the material of this name. Every cave that it meets must have that.
    pub fn fill_with(&mut self, brush: impl Into<Brush>, material: &str) -> Result<f32, EditError> {
        self.require_material(material)?;
        let edit =
            |cave: &LoadedCave, brush| Ok(Edit::FillWith { brush, material: cave.material_id(material)? });
        Ok(self.draw(brush.into(), edit)?.removed_m3.abs())
    }

    /// Turns the rock in a brush into the material of this name, and gives the cubic metres changed. Every
    /// cave that it meets must have that material.
    pub fn paint(&mut self, brush: impl Into<Brush>, material: &str) -> Result<f32, EditError> {
        self.require_material(material)?;
        let edit =
            |cave: &LoadedCave, brush| Ok(Edit::Paint { brush, material: cave.material_id(material)? });
        Ok(self.draw(brush.into(), edit)?.painted_m3)
    }

    /// Rounds off the walls in a brush, and gives the cubic metres removed less those added.
    pub fn smooth(&mut self, brush: impl Into<Brush>) -> Result<f32, EditError> {
        Ok(self.draw(brush.into(), |_, brush| Ok(Edit::Smooth(brush)))?.removed_m3)
    }

    /// Makes the wall in a brush a plane through its middle, with air on the side that `normal` points to.
    /// Gives the cubic metres removed less those added.
    pub fn flatten(&mut self, brush: impl Into<Brush>, normal: impl Into<Vec3>) -> Result<f32, EditError> {
        let normal: Vec3 = normal.into();
        let edit = |cave: &LoadedCave, brush| {
            Ok(Edit::Flatten { brush, normal: cave.frame.rotation.inverse() * normal })
        };
        Ok(self.draw(brush.into(), edit)?.removed_m3)
    }

    /// `edit` is given each cave that is met, and the brush in its frame. None is changed unless all agree.
    fn draw(
        &mut self,
        brush: Brush,
        edit: impl Fn(&LoadedCave, Brush) -> Result<Edit, EditError>,
    ) -> Result<Totals, EditError> {
        let (mut met, mut beyond_reach) = (Vec::new(), None);
        for (entity, cave) in self.placed() {
            let brush = cave.brush_to_cave(brush);
            let is_met = cave.sectors_under(&brush).count() > 0;
            match brush.validate(cave.grid()) {
                Ok(()) if is_met => met.push((entity, edit(cave, brush)?)),
                Ok(()) => {}
                Err(error @ EditError::TooFar { .. }) if is_endless(cave) => beyond_reach = Some(error),
                // These limits depend on a cave's scale, so only a cave that the brush meets has a say.
                Err(EditError::TooFar { .. } | EditError::TooLarge { .. }) if !is_met => {}
                Err(error) => return Err(error),
            }
        }
        if let Some(error) = beyond_reach.filter(|_| met.is_empty()) {
            return Err(error);
        }
        let mut totals = Totals::default();
        for (entity, edit) in met {
            let outcome = self.apply(entity, &edit)?;
            let Some(cave) = self.get(entity) else { continue };
            totals.removed_m3 += cave.frame.volume_to_world(outcome.removed_m3);
            totals.painted_m3 += cave.frame.volume_to_world(outcome.painted_m3);
            totals.removed.add(&cave.amounts(&outcome.removed));
        }
        Ok(totals)
    }
}
