//! The settings that change how a cave is drawn, and never what it is.

use super::{LiquidLook, Palette, Recipe};

impl Recipe {
    /// The same recipe with every look left out. Two that are equal in this form give the same cave.
    pub(crate) fn without_looks(&self) -> Self {
        let mut recipe = self.clone();
        recipe.materials.iter_mut().for_each(|material| material.look = None);
        recipe.liquids.iter_mut().for_each(|liquid| liquid.look = LiquidLook::default());
        for level in &mut recipe.levels {
            level.palette = Palette::default();
            level.veins.minerals.iter_mut().for_each(|mineral| mineral.color = None);
        }
        recipe
    }
}
