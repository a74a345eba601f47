//! What can flow, and where a level has it to begin with.

use serde::{Deserialize, Serialize};

use super::{Material, Recipe, materials::BEDROCK};
use crate::setting::{Path, Verdict};

const WATER: &str = "water";
const LAVA: &str = "lava";
const MAX_LIQUIDS: usize = 32;

/// One kind of liquid. Different kinds never mix: each is a wall to the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Liquid {
    /// What lakes, edits and reports call it.
    pub name: String,
    /// How fast it runs through a hole, as a share of water's speed, from 0.001 to 1.
    pub flow: f32,
    /// What buoys bodies up, in kilograms to the cubic metre, from 1 to 100,000.
    pub density: f32,
    /// Whether it turns to rock where a liquid that is not molten touches it. Paths keep out of it.
    pub molten: bool,
    /// The material that it then turns to. With none it is the level's own rock.
    pub crust: Option<String>,
    /// How it is drawn.
    pub look: LiquidLook,
}

/// Water.
impl Default for Liquid {
    fn default() -> Self {
        Self {
            name: WATER.into(),
            flow: 1.0,
            density: 1000.0,
            molten: false,
            crust: None,
            look: LiquidLook::default(),
        }
    }
}

/// How a liquid is drawn. Colours are red, green and blue in sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LiquidLook {
    /// Its colour where it is shallow.
    pub shallow: (f32, f32, f32),
    /// Its colour where the bottom is lost to sight.
    pub deep: (f32, f32, f32),
    /// How far one can see through it, in metres from 0.01 to 1,000.
    pub clarity: f32,
    /// The light it gives off, from 0 to 100. A crystal has 1.
    pub glow: f32,
}

impl Default for LiquidLook {
    fn default() -> Self {
        Self { shallow: (0.16, 0.55, 0.55), deep: (0.02, 0.19, 0.27), clarity: 6.0, glow: 0.0 }
    }
}

/// A liquid's place in its cave's [list](crate::CaveWorld::liquids).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LiquidId(pub u8);

impl Liquid {
    /// The lava that every cave has, unless its recipe lists another of that name.
    pub fn lava() -> Self {
        let look =
            LiquidLook { shallow: (1.0, 0.55, 0.08), deep: (0.75, 0.1, 0.02), clarity: 0.05, glow: 4.0 };
        Self { name: LAVA.into(), flow: 0.05, density: 2600.0, molten: true, crust: None, look }
    }

    fn check_limits(&self, path: &Path, materials: &[Material]) -> Verdict {
        path.field("name").name(&self.name)?;
        path.field("flow").within(self.flow, 0.001..=1.0)?;
        path.field("density").within(self.density, 1.0..=1e5)?;
        if let Some(crust) = &self.crust {
            let is_listed = materials.iter().any(|material| material.name == *crust) && crust != BEDROCK;
            path.field("crust").require(
                is_listed,
                crust,
                "it must be one of the recipe's `materials`, and not bedrock",
            )?;
        }
        let (path, look) = (path.field("look"), self.look);
        path.field("shallow").all_within(&<[f32; 3]>::from(look.shallow), 0.0..=1.0)?;
        path.field("deep").all_within(&<[f32; 3]>::from(look.deep), 0.0..=1.0)?;
        path.field("clarity").within(look.clarity, 0.01..=1000.0)?;
        path.field("glow").within(look.glow, 0.0..=100.0)
    }
}

/// Where a level has one liquid to begin with. Only hollows that hold it are filled, and never so high that a
/// route, an anchor or a room's marker would be wet, or that it would run into the next sector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lakes {
    /// `"water"`, `"lava"`, or one of the recipe's [`liquids`](Recipe::liquids).
    pub liquid: String,
    /// The highest and lowest that a lake's bottom may lie, from 0 at the level's top to 1 at its floor.
    pub depth: (f32, f32),
    /// The share of the hollows that hold a lake, from 0 to 100.
    pub percent: f32,
    /// How deep such a lake may be, in metres from 0 to 1,000.
    pub deepest: f32,
    /// The share of the sealed caves that are flooded to the roof, from 0 to 100.
    pub sealed_percent: f32,
    /// A water table, from 0 at the level's top to 1 at its floor. Every hollow is full up to it.
    pub table: Option<f32>,
    /// Smaller lakes are left out. In cubic metres, from 0 to a million.
    pub least_m3: f32,
    /// How many lakes are given a bed of their own, with a shelving shore, in sight of a route. Up to 16.
    pub beds: u32,
    /// The radius of those in metres, up to 1,000. It is narrowed to a quarter of the level, and to 64 voxels.
    pub bed_radius: f32,
}

impl Default for Lakes {
    fn default() -> Self {
        Self {
            liquid: WATER.into(),
            depth: (0.0, 1.0),
            percent: 100.0,
            deepest: 4.0,
            sealed_percent: 0.0,
            table: None,
            least_m3: 10.0,
            beds: 0,
            bed_radius: 8.0,
        }
    }
}

impl Lakes {
    /// The default cave's: one lake beside the way, and a few others.
    pub fn showcase() -> Self {
        Self { percent: 50.0, sealed_percent: 25.0, beds: 1, ..Self::default() }
    }

    fn check_limits(&self, path: &Path, recipe: &Recipe) -> Verdict {
        recipe.require_liquid(&path.field("liquid"), &self.liquid)?;
        path.field("depth").range(self.depth, 0.0..=1.0)?;
        path.field("percent").within(self.percent, 0.0..=100.0)?;
        path.field("deepest").within(self.deepest, 0.0..=1000.0)?;
        path.field("sealed_percent").within(self.sealed_percent, 0.0..=100.0)?;
        path.field("table").within(self.table.unwrap_or(0.0), 0.0..=1.0)?;
        path.field("least_m3").within(self.least_m3, 0.0..=1e6)?;
        path.field("beds").within(self.beds, 0..=16)?;
        path.field("bed_radius").within(self.bed_radius, 0.0..=1000.0)
    }
}

impl Recipe {
    /// Its own liquids, and then water and lava unless it lists them.
    // Saves depend on how those two flow.
    pub fn every_liquid(&self) -> Vec<Liquid> {
        let is_unlisted = |stock: &Liquid| self.liquids.iter().all(|liquid| liquid.name != stock.name);
        self.liquids
            .iter()
            .cloned()
            .chain([Liquid::default(), Liquid::lava()].into_iter().filter(is_unlisted))
            .collect()
    }

    /// Whether any of its sectors may be generated with liquid. A geography may have rivers.
    pub(crate) fn may_have_lakes(&self) -> bool {
        self.geography.is_some() || self.levels.iter().any(|level| !level.lakes.is_empty())
    }

    pub(crate) fn liquid_id(&self, name: &str) -> Option<LiquidId> {
        self.every_liquid().iter().position(|liquid| liquid.name == name).map(|place| LiquidId(place as u8))
    }

    pub(crate) fn require_liquid(&self, path: &Path, name: &str) -> Verdict {
        let known: Vec<String> = self.every_liquid().into_iter().map(|liquid| liquid.name).collect();
        path.require(known.iter().any(|known| known == name), name, format_args!("the liquids are {known:?}"))
    }

    pub(super) fn check_liquids(&self) -> Verdict {
        let liquids = Path::default().field("liquids").items(&self.liquids, MAX_LIQUIDS)?;
        for (number, (path, liquid)) in liquids.iter().enumerate() {
            liquid.check_limits(path, &self.materials)?;
            let is_new = self.liquids[..number].iter().all(|other| other.name != liquid.name);
            path.field("name").require(is_new, &liquid.name, "another liquid has that name")?;
        }
        let of_levels = self
            .level_paths()
            .into_iter()
            .zip(&self.levels)
            .map(|((path, _), it)| (path, &it.lakes, &it.props));
        let biomes = Path::default().field("geography").field("biomes");
        let of_biomes =
            self.biomes().iter().enumerate().map(|(n, it)| (biomes.item(n), &it.lakes, &it.props));
        for (path, lakes, props) in of_levels.chain(of_biomes) {
            for (path, lakes) in path.field("lakes").items(lakes, 16)? {
                lakes.check_limits(&path, self)?;
            }
            for (number, scatter) in props.iter().enumerate() {
                let path = path.field("props").item(number).field("place").field("under");
                scatter.place.under.iter().try_for_each(|name| self.require_liquid(&path, name))?;
            }
        }
        Ok(())
    }
}
