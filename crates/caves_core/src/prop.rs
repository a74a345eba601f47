//! Things that a recipe scatters on floors, walls and ceilings.

use glam::{I16Vec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::SectorCoord;

/// Names a prop. It never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PropId {
    /// The sector it is in.
    pub sector: SectorCoord,
    /// Its place in [`Sector::props`](crate::Sector::props).
    pub index: u32,
}

/// A place for one of the game's own things.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// On the rock, in metres in the cave's frame.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// Its place among the props of its level. See [`CaveWorld::prop_name`](crate::CaveWorld::prop_name).
    pub kind: u8,
    /// False once the rock that held it has been dug away.
    pub supported: bool,
    /// The sample of air it stands in, in the level's frame.
    pub(crate) air: I16Vec3,
}
