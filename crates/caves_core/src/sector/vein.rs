//! Ore in the walls.

use serde::{Deserialize, Serialize};

use super::{Fixture, Fixtures, Kind};
use crate::space::SectorCoord;

/// Names a vein. It never changes, even once the vein is mined out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VeinId {
    /// The sector it is in.
    pub sector: SectorCoord,
    /// Its place in [`Sector::veins`](crate::Sector::veins).
    pub index: u32,
}

/// A cluster of crystals on a wall.
pub type Vein = Fixture<VeinState>;

/// What a [`Vein`] is, and what play has done to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VeinState {
    /// Its place among the minerals of its level. See [`CaveWorld::mineral`](crate::CaveWorld::mineral).
    pub mineral: u8,
    /// How many crystals it had before any damage.
    pub full_crystals: u8,
    /// From 1, untouched, to 0, mined out.
    pub integrity: f32,
}

impl VeinState {
    pub(crate) fn untouched(mineral: u8, crystals: u8) -> Self {
        Self { mineral, full_crystals: crystals, integrity: 1.0 }
    }

    /// How many crystals are left. The last goes when integrity reaches 0.
    pub fn crystals(&self) -> u8 {
        // Sums of damage are rounded, which must not leave a crystal that should just have gone.
        let left = (self.integrity * f32::from(self.full_crystals) - 1e-4).ceil() as u8;
        left.max(u8::from(self.integrity > 0.0))
    }
}

impl Kind for VeinState {
    type Id = VeinId;

    fn id(sector: SectorCoord, index: u32) -> VeinId {
        VeinId { sector, index }
    }

    fn place(id: VeinId) -> (SectorCoord, u32) {
        (id.sector, id.index)
    }

    fn all(fixtures: &Fixtures) -> &[Fixture<Self>] {
        &fixtures.veins
    }

    fn all_mut(fixtures: &mut Fixtures) -> &mut [Fixture<Self>] {
        &mut fixtures.veins
    }

    fn is_present(&self) -> bool {
        self.integrity > 0.0
    }
}
