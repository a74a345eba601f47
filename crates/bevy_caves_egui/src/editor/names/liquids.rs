//! What names a liquid: each level's lakes, and its props.

use bevy_caves::{Recipe, caves_core::Liquid};

use super::{Fate, lost};

pub(super) fn follow(recipe: &mut Recipe, before: &[Liquid]) {
    for lost in lost(before, &recipe.liquids, |liquid| &liquid.name) {
        match lost.fate {
            Fate::Clashed => recipe.liquids[lost.index].name = lost.old.into(),
            // The water or the lava that every cave has takes its place.
            Fate::Removed if recipe.every_liquid().iter().any(|liquid| liquid.name == lost.old) => continue,
            Fate::Renamed(_) | Fate::Removed => {}
        }
        for level in &mut recipe.levels {
            level.lakes.retain_mut(|lakes| lost.update(&mut lakes.liquid));
            level.props.iter_mut().for_each(|prop| _ = prop.place.under.take_if(|name| !lost.update(name)));
        }
    }
}
