//! What names a material: each level's geology, each biome, the crusts of liquids, and the mission.

use bevy_caves::{
    Recipe,
    caves_core::{Geology, Material, Mission},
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
        let update_or = |mention: &mut String, default: String| {
            if !lost.update(mention) {
                *mention = default;
            }
        };
        for geology in recipe.levels.iter_mut().filter_map(|level| level.geology.as_mut()) {
            geology.deposits.retain_mut(|deposit| lost.update(&mut deposit.material));
            update_or(&mut geology.rock, Geology::default().rock);
        }
        recipe.liquids.iter_mut().for_each(|liquid| _ = liquid.crust.take_if(|name| !lost.update(name)));
        for biome in recipe.geography.iter_mut().flat_map(|geography| &mut geography.biomes) {
            biome.deposits.retain_mut(|deposit| lost.update(&mut deposit.material));
            biome.rock.take_if(|rock| !lost.update(rock));
        }
        if let Some(mission) = &mut recipe.mission {
            update_or(&mut mission.shell, Mission::default().shell);
            update_or(&mut mission.gate, Mission::default().gate);
        }
    }
}
