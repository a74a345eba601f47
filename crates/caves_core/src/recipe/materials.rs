//! What rock can be made of.

use std::ops::{Deref, Index};

use serde::{Deserialize, Serialize};

use super::{BiomeRecipe, Mission, Recipe, ore::color_of_name, stock};
use crate::setting::{Path, Verdict};

/// The material of a level that has no geology.
pub(super) const PLAIN_ROCK: &str = "rock";
/// The material of protected rock.
pub(super) const BEDROCK: &str = "bedrock";
/// Bedrock aside.
const MAX_MATERIALS: usize = 255;

/// One kind of rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    /// What deposits, edits and reports call it.
    pub name: String,
    /// The least [power](crate::Brush::power) that digs it, from 0.01 to a million. Ordinary rock has 1.
    /// With `None` it cannot be dug, and never falls.
    pub hardness: Option<f32>,
    /// Whether a [prospector](crate::CaveWorld::nearest_ore) looks for it.
    pub ore: bool,
    /// With none, a level's own rock is drawn in the level's palette. Any other material is given the
    /// stock look of its name, or a colour that its name picks.
    pub look: Option<MaterialLook>,
}

impl Default for Material {
    fn default() -> Self {
        Self { name: PLAIN_ROCK.into(), hardness: Some(1.0), ore: false, look: None }
    }
}

/// How a material is drawn. Colours are red, green and blue in sRGB, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialLook {
    /// Most of it.
    pub color: (f32, f32, f32),
    /// What it is mottled with.
    pub accent: Option<(f32, f32, f32)>,
    /// From 0, polished, to 1, matte.
    pub roughness: f32,
    /// From 0, stone, to 1, metal.
    pub metallic: f32,
    /// The light it gives off, from 0 to 100. A crystal has 1.
    pub glow: f32,
    /// The asset path of an image that multiplies its colours.
    pub texture: Option<String>,
    /// The side of one repeat of that image in metres, from 0.01 to 1,000.
    pub texture_size: f32,
}

impl Default for MaterialLook {
    fn default() -> Self {
        Self {
            color: (0.6, 0.6, 0.6),
            accent: None,
            roughness: 0.8,
            metallic: 0.0,
            glow: 0.0,
            texture: None,
            texture_size: 2.0,
        }
    }
}

impl Material {
    /// Whether a tool of this power cannot dig it. A tool with no power digs all that can be dug.
    pub fn resists(&self, power: Option<f32>) -> bool {
        self.hardness.is_none_or(|hardness| power.is_some_and(|power| hardness > power))
    }

    fn check_limits(&self, path: &Path) -> Verdict {
        path.field("name").name(&self.name)?;
        if let Some(hardness) = self.hardness {
            let path = path.field("hardness");
            path.within(hardness, 0.01..=1e6)?;
            path.require(self.name != BEDROCK, hardness, "bedrock is protected rock, so it must be None")?;
        }
        let Some(look) = &self.look else { return Ok(()) };
        let path = path.field("look");
        path.field("color").all_within(&<[f32; 3]>::from(look.color), 0.0..=1.0)?;
        path.field("accent").all_within(&<[f32; 3]>::from(look.accent.unwrap_or_default()), 0.0..=1.0)?;
        path.field("roughness").within(look.roughness, 0.0..=1.0)?;
        path.field("metallic").within(look.metallic, 0.0..=1.0)?;
        path.field("glow").within(look.glow, 0.0..=100.0)?;
        look.texture.as_ref().map_or(Ok(()), |texture| path.field("texture").name(texture))?;
        path.field("texture_size").within(look.texture_size, 0.01..=1000.0)
    }
}

/// A material's place in its cave's [`Materials`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MaterialId(pub u8);

/// Every material of a cave: those of its resolved recipe, then `"rock"` if a level has no geology, and
/// then `"bedrock"`, which protected rock is made of. A recipe may list those two itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Materials {
    list: Vec<Material>,
    bedrock: MaterialId,
}

impl Materials {
    /// The recipe must be within its limits.
    pub(crate) fn of(recipe: &Recipe) -> Self {
        let list = recipe.every_material();
        let bedrock = list.iter().position(|material| material.name == BEDROCK);
        Self { bedrock: MaterialId(bedrock.expect("every cave has it") as u8), list }
    }

    /// The material called `name`.
    pub fn id(&self, name: &str) -> Option<MaterialId> {
        self.list.iter().position(|material| material.name == name).map(|place| MaterialId(place as u8))
    }

    /// The material of protected rock.
    pub fn bedrock(&self) -> MaterialId {
        self.bedrock
    }
}

impl Deref for Materials {
    type Target = [Material];

    fn deref(&self) -> &[Material] {
        &self.list
    }
}

/// Panics if the id is of another cave, and past the end of this one's list.
impl Index<MaterialId> for Materials {
    type Output = Material;

    fn index(&self, id: MaterialId) -> &Material {
        &self.list[usize::from(id.0)]
    }
}

impl Recipe {
    fn lists_material(&self, name: &str) -> bool {
        self.materials.iter().any(|material| material.name == name)
    }

    /// The names of the materials that its levels, its biomes and its mission are made of, with repeats.
    fn named_materials(&self) -> impl Iterator<Item = &str> {
        let of_mission = self.mission.iter().flat_map(Mission::materials);
        let of_levels = self.levels.iter().flat_map(|level| {
            let deposits = level.geology.iter().flat_map(|geology| &geology.deposits);
            [level.rock()].into_iter().chain(deposits.map(|deposit| deposit.material.as_str()))
        });
        of_levels.chain(self.biomes().iter().flat_map(BiomeRecipe::materials)).chain(of_mission)
    }

    pub(super) fn every_material(&self) -> Vec<Material> {
        let is_plain = self.named_materials().any(|name| name == PLAIN_ROCK);
        let implied = is_plain.then(Material::default).into_iter().chain([stock::bedrock()]);
        let implied = implied.filter(|material| !self.lists_material(&material.name));
        self.materials.iter().cloned().chain(implied).collect()
    }

    /// Lists the stock materials that its levels name, and gives a look to each material that needs one.
    pub(super) fn resolve_materials(&mut self) {
        for material in Material::stock() {
            if !self.lists_material(&material.name)
                && self.named_materials().any(|name| name == material.name)
            {
                self.materials.push(material);
            }
        }
        for material in self.materials.iter_mut().filter(|material| material.look.is_none()) {
            if self.levels.iter().all(|level| level.rock() != material.name) {
                let mut stock = Material::stock().into_iter().chain([stock::bedrock()]);
                let by_name =
                    MaterialLook { color: color_of_name(&material.name).into(), ..Default::default() };
                material.look = stock.find(|it| it.name == material.name).map_or(Some(by_name), |it| it.look);
            }
        }
    }

    pub(super) fn check_materials(&self) -> Verdict {
        let path = Path::default().field("materials");
        for (number, (path, material)) in path.items(&self.materials, MAX_MATERIALS + 1)?.iter().enumerate() {
            material.check_limits(path)?;
            let is_new = self.materials[..number].iter().all(|other| other.name != material.name);
            path.field("name").require(is_new, &material.name, "another material has that name")?;
        }
        let all = self.every_material();
        path.require(
            all.len() <= MAX_MATERIALS + 1,
            format_args!("{} long, with those that levels imply", all.len() - 1),
            format_args!("the limit is {MAX_MATERIALS}"),
        )?;
        self.level_paths().into_iter().zip(&self.levels).try_for_each(|((path, _), level)| {
            let Some(geology) = &level.geology else { return Ok(()) };
            geology.check_limits(&path.field("geology"), &all, self.voxel_size)
        })
    }
}
