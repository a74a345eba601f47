//! What names a liquid: the lakes and the props of levels and biomes.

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
        let of_levels = recipe.levels.iter_mut().map(|level| (&mut level.lakes, &mut level.props));
        let biomes = recipe.geography.iter_mut().flat_map(|geography| &mut geography.biomes);
        for (lakes, props) in of_levels.chain(biomes.map(|biome| (&mut biome.lakes, &mut biome.props))) {
            lakes.retain_mut(|lakes| lost.update(&mut lakes.liquid));
            props.iter_mut().for_each(|prop| _ = prop.place.under.take_if(|name| !lost.update(name)));
        }
    }
}
