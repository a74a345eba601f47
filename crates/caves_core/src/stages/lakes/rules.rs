//! The rules for lakes that hold in a sector: its biomes', and then its level's.

use glam::Vec3;

use crate::{
    draft::{ByBiome, Draft},
    recipe::{Lakes, LiquidId},
};

pub(super) struct Rule {
    pub lakes: Lakes,
    pub liquid: LiquidId,
    /// The number of the biome that it keeps to.
    biome: Option<usize>,
}

pub(super) struct Rules {
    pub list: Vec<Rule>,
    biomes: ByBiome<Vec<Lakes>>,
}

impl Rules {
    pub fn of(draft: &Draft) -> Self {
        let biomes = draft.by_biome(|own, _| own.lakes.clone());
        let has_own = draft.read(|recipe, _| recipe.biomes().iter().any(|biome| !biome.lakes.is_empty()));
        let present = if has_own { biomes.present() } else { Vec::new() };
        let own =
            present.into_iter().flat_map(|(biome, all)| all.iter().map(move |it| (Some(biome), it.clone())));
        let of_level = draft.biome(|biome| biome.lakes.to_vec()).into_iter().map(|lakes| (None, lakes));
        let list = own.chain(of_level).map(|(biome, lakes)| {
            let name = lakes.liquid.clone();
            let liquid = draft.read(move |recipe, _| recipe.liquid_id(&name));
            Rule { lakes, liquid: liquid.expect("the recipe is within its limits"), biome }
        });
        Self { list: list.collect(), biomes }
    }

    /// Whether `rule` holds at a point of the level.
    pub fn holds(&self, rule: &Rule, at: Vec3) -> bool {
        rule.biome.is_none_or(|biome| self.biomes.numbers_at([at].into_iter()) == [biome])
    }
}
