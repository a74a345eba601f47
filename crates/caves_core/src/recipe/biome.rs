//! What a place is like, as opposed to what is built there.

use super::{
    Automaton, Caverns, Dripstone, FallenBlocks, FlatFloors, Geology, Lakes, Palette, Recipe, Scatter,
    SideTunnels, StageSettings, Veins, Worms,
};
use crate::space::SectorCoord;

/// The noise, rock, ore and look of a sector: the part of a [`Level`](super::Level) that names no place.
/// The rest is its [`SectorLayout`](super::SectorLayout). Each [`BiomeRecipe`](super::BiomeRecipe) changes
/// some of it, wherever that biome lies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Biome<'a> {
    /// Halls and chambers.
    pub caverns: Caverns,
    /// Level floors in the caverns.
    pub flat_floors: Option<FlatFloors>,
    /// A sponge of chambers.
    pub automaton: Option<Automaton>,
    /// Tunnels between the caverns, and dead ends.
    pub side_tunnels: Option<SideTunnels>,
    /// Stalactites, stalagmites and columns.
    pub dripstone: Option<Dripstone>,
    /// Heaps of blocks on the floors.
    pub fallen_blocks: Option<FallenBlocks>,
    /// Whether rock that is cut free falls.
    pub rock_falls: bool,
    /// The least and most of a sector that may be air, from 0 to 100. With a geography it may be any.
    pub volume_percent: (f32, f32),
    /// With a geography, the share that caverns take where no biome has its own, from 0 to 100.
    pub air_percent: f32,
    /// The shape of tunnels.
    pub worms: Worms,
    /// The materials in the rock.
    pub geology: Option<&'a Geology>,
    /// Where there is liquid to begin with.
    pub lakes: &'a [Lakes],
    /// Crystals on the walls.
    pub veins: &'a Veins,
    /// Things to scatter.
    pub props: &'a [Scatter],
    /// What the rock looks like.
    pub palette: Palette,
    /// The settings of your own stages.
    pub settings: &'a StageSettings,
}

impl Recipe {
    /// The biome of `sector`. A sector above or below the cave gets the nearest.
    #[inline]
    pub fn biome_of(&self, sector: SectorCoord) -> Biome<'_> {
        let level = self.level_of(sector);
        Biome {
            caverns: level.caverns,
            flat_floors: level.flat_floors,
            automaton: level.automaton,
            side_tunnels: level.side_tunnels,
            dripstone: level.dripstone,
            fallen_blocks: level.fallen_blocks,
            rock_falls: level.rock_falls,
            volume_percent: if self.geography.is_some() { (0.0, 100.0) } else { level.volume_percent },
            air_percent: match level.volume_percent {
                (least, most) if level.caverns.enabled => least.midpoint(most),
                _ => 0.0,
            },
            worms: level.worms,
            geology: level.geology.as_ref(),
            lakes: &level.lakes,
            veins: &level.veins,
            props: &level.props,
            palette: level.palette,
            settings: &level.settings,
        }
    }
}
