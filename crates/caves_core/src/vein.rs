//! Ore in the walls.

use glam::{I16Vec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::SectorCoord;

/// Names a vein. It never changes, even once the vein is mined out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VeinId {
    /// The sector it is in.
    pub sector: SectorCoord,
    /// Its place in [`Sector::veins`](crate::Sector::veins).
    pub index: u32,
}

/// A cluster of crystals on a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vein {
    /// On the wall, in metres in the cave's frame.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// Its place among the minerals of its level. See [`CaveWorld::mineral`](crate::CaveWorld::mineral).
    pub mineral: u8,
    /// How many crystals it had before any damage.
    pub full_crystals: u8,
    /// From 1, untouched, to 0, mined out.
    pub integrity: f32,
    /// The sample of air it grows into, in the level's frame.
    pub(crate) air: I16Vec3,
}

impl Vein {
    /// How many crystals are left. The last goes when integrity reaches 0.
    pub fn crystals(&self) -> u8 {
        // Sums of damage are rounded, which must not leave a crystal that should just have gone.
        let left = (self.integrity * f32::from(self.full_crystals) - 1e-4).ceil() as u8;
        left.max(u8::from(self.integrity > 0.0))
    }
}
