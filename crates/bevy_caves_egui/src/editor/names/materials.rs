//! What names a material: each level's geology.

use bevy_caves::{
    Recipe,
    caves_core::{Geology, Material},
};

use super::{Fate, lost};

pub(super) fn follow(recipe: &mut Recipe, before: &[Material]) {
    for lost in lost(before, &recipe.materials, |material| &material.name) {
        match lost.fate {
            Fate::Clashed => recipe.materials[lost.index].name = lost.old.into(),
            // The stock material of that name takes its place.
            Fate::Removed if Material::stock().iter().any(|stock| stock.name == lost.old) => continue,
            Fate::Renamed(_) | Fate::Removed => {}
        }
        for geology in recipe.levels.iter_mut().filter_map(|level| level.geology.as_mut()) {
            geology.deposits.retain_mut(|deposit| lost.update(&mut deposit.material));
            if !lost.update(&mut geology.rock) {
                geology.rock = Geology::default().rock;
            }
        }
    }
}
