//! One biome as it is written: what it changes in the levels that it lies in.

use serde::{Deserialize, Serialize};

use crate::{
    recipe::{
        Biome, Caverns, Deposit, DepositForm, Dripstone, FlatFloors, Lakes, Material, Recipe, Scatter,
        geology::{DEEPEST, check_deposits, check_known},
    },
    setting::{Path, Verdict},
    space::SectorCoord,
};

/// A kind of country. An option that is left out is as the level has it, and a list adds to the level's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BiomeRecipe {
    /// What queries and reports call it.
    pub name: String,
    /// Its share of the cave, against the others at the same depth. From 0.001 to a million.
    pub weight: f32,
    /// The least and greatest depth at which it is found, in metres from the top of the whole cave.
    pub metres_down: (f32, f32),
    /// The share of it that caverns take, from 0 to 100. A level's is the middle of its `volume_percent`.
    pub air_percent: Option<f32>,
    /// Their shape.
    pub caverns: Option<BiomeCaverns>,
    /// Level floors in them.
    pub flat_floors: Option<FlatFloors>,
    /// Stalactites, stalagmites and columns.
    pub dripstone: Option<Dripstone>,
    /// The material that it is mostly made of, which gives it its look.
    pub rock: Option<String>,
    /// Up to 256. They cut through the level's, and dip and fold as those do. Beds here have no `ledge`.
    pub deposits: Vec<Deposit>,
    /// Up to 16 rules for its liquids. They come before the level's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lakes: Vec<Lakes>,
    /// Crystals on the walls.
    pub veins: Option<BiomeVeins>,
    /// Up to 64 kinds of thing to scatter.
    pub props: Vec<Scatter>,
}

impl Default for BiomeRecipe {
    fn default() -> Self {
        Self {
            name: "biome".into(),
            weight: 1.0,
            metres_down: (0.0, DEEPEST),
            air_percent: None,
            caverns: None,
            flat_floors: None,
            dripstone: None,
            rock: None,
            deposits: Vec::new(),
            lakes: Vec::new(),
            veins: None,
            props: Vec::new(),
        }
    }
}

/// The noise that hollows out a biome.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BiomeCaverns {
    /// What is made of the noise.
    pub form: CavernForm,
    /// The size of the largest features in metres, from 4 voxels to 4,096 m.
    pub wavelength: f32,
    /// Layers of detail, each half the size of the last. From 1 to 8.
    pub octaves: u32,
    /// Multiplies y before the noise is sampled, from 0.1 to 10. Above 1 caverns lie flat; below 1 they stand up.
    pub y_stretch: f32,
}

impl Default for BiomeCaverns {
    fn default() -> Self {
        Caverns::default().into()
    }
}

impl From<Caverns> for BiomeCaverns {
    fn from(Caverns { wavelength, octaves, y_stretch, .. }: Caverns) -> Self {
        Self { form: CavernForm::Chambers, wavelength, octaves, y_stretch }
    }
}

/// The shape of a biome's caverns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CavernForm {
    /// Rounded rooms, as a level has.
    #[default]
    Chambers,
    /// Long, winding tunnels.
    Tubes,
    /// Thin, winding sheets of air: crevasses if they stand up, and crawls if they lie flat.
    Fissures,
}

/// The crystals of a biome. They keep the level's [`spacing`](crate::Veins::spacing).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BiomeVeins {
    /// Tries for a vein on each `spacing`-sized square of wall, from 0 to 8.
    pub density: f32,
    /// The fewest and most crystals in a vein, from 1 to 16.
    pub crystals: (u8, u8),
    /// Up to 256 names from the level's [`minerals`](crate::Veins::minerals), each with a weight from 0 to a
    /// million. With none, the level's own weights count.
    pub minerals: Vec<(String, f32)>,
}

impl Default for BiomeVeins {
    fn default() -> Self {
        Self { density: 0.14, crystals: (3, 6), minerals: Vec::new() }
    }
}

impl Recipe {
    /// What `get` makes of each biome and the level of `sector`, and last of that level where there is no biome.
    pub(crate) fn by_biome<T>(&self, sector: SectorCoord, get: impl Fn(&BiomeRecipe, Biome) -> T) -> Vec<T> {
        let (level, plain) = (self.biome_of(sector), BiomeRecipe::default());
        self.biomes().iter().chain([&plain]).map(|own| get(own, level)).collect()
    }

    /// The deposits of every level and every biome.
    pub fn deposits(&self) -> impl Iterator<Item = &Deposit> {
        let geologies = self.levels.iter().filter_map(|level| level.geology.as_ref());
        let of_biomes = self.biomes().iter().flat_map(|biome| &biome.deposits);
        geologies.flat_map(|geology| &geology.deposits).chain(of_biomes)
    }
}

impl BiomeRecipe {
    /// The names of its rock and of its deposits' materials.
    pub(crate) fn materials(&self) -> impl Iterator<Item = &str> {
        self.rock.iter().chain(self.deposits.iter().map(|deposit| &deposit.material)).map(String::as_str)
    }

    pub(super) fn check_limits(&self, path: &Path, recipe: &Recipe, materials: &[Material]) -> Verdict {
        let voxel = recipe.voxel_size;
        path.field("name").name(&self.name)?;
        path.field("weight").within(self.weight, 0.001..=1e6)?;
        path.field("metres_down").range(self.metres_down, 0.0..=DEEPEST)?;
        self.air_percent.map_or(Ok(()), |air| path.field("air_percent").within(air, 0.0..=100.0))?;
        if let Some(BiomeCaverns { wavelength, octaves, y_stretch, .. }) = self.caverns {
            let caverns = Caverns { wavelength, octaves, y_stretch, ..Caverns::default() };
            caverns.check_limits(&path.field("caverns"), voxel)?;
        }
        self.flat_floors.map_or(Ok(()), |floors| floors.check_limits(&path.field("flat_floors")))?;
        self.dripstone.map_or(Ok(()), |dripstone| dripstone.check_limits(&path.field("dripstone")))?;
        self.rock.as_ref().map_or(Ok(()), |rock| check_known(&path.field("rock"), rock, materials))?;
        check_deposits(&path.field("deposits"), &self.deposits, materials, voxel)?;
        self.veins.as_ref().map_or(Ok(()), |veins| veins.check_limits(&path.field("veins")))?;
        for (path, scatter) in path.field("props").items(&self.props, 64)? {
            recipe.levels.iter().try_for_each(|level| scatter.check_limits(&path, level, voxel))?;
        }
        Ok(())
    }

    pub(super) fn validate(&self, path: &Path, recipe: &Recipe) -> Verdict {
        for (number, deposit) in self.deposits.iter().enumerate() {
            let DepositForm::Beds(beds) = deposit.form else { continue };
            let path = path.field("deposits").item(number).field("form").field("ledge");
            path.require(beds.ledge == 0.0, beds.ledge, "only the beds of a level's `geology` can have one")?;
        }
        for (number, (name, _)) in self.veins.iter().flat_map(|veins| &veins.minerals).enumerate() {
            let mut listed = recipe.levels.iter().flat_map(|level| &level.veins.minerals);
            let (path, reason) =
                (path.field("veins").field("minerals").item(number), "list it in a level's `veins.minerals`");
            path.require(listed.any(|mineral| mineral.name == *name), name, reason)?;
        }
        Ok(())
    }
}

impl BiomeVeins {
    fn check_limits(&self, path: &Path) -> Verdict {
        path.field("density").within(self.density, 0.0..=8.0)?;
        path.field("crystals").range(self.crystals, 1..=16)?;
        let minerals = path.field("minerals").items(&self.minerals, 256)?;
        minerals
            .iter()
            .try_for_each(|(path, (name, weight))| path.name(name).and(path.within(*weight, 0.0..=1e6)))
    }
}
