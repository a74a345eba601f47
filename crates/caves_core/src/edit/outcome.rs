//! What an edit reports.

use glam::Vec3;

use crate::{
    sector::{PropId, VeinId},
    store::RegionId,
};

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Cubic metres of rock removed, as the meshes enclose it. Negative for a fill.
    pub removed_m3: f32,
    /// The sealed caves it broke into.
    pub opened: Vec<Opened>,
    /// The veins it damaged, or dug out of the wall.
    pub mined: Vec<Mined>,
    /// The props whose rock it dug away.
    pub unsupported: Vec<PropId>,
    /// The props it took. A prop is listed once, by the first edit that takes it.
    pub taken: Vec<PropId>,
}

/// A sealed cave that was broken into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opened {
    /// What the region was called while it was sealed.
    pub region: RegionId,
    /// The sample of its air that digging reached first, in metres.
    pub breach: Vec3,
    /// Its volume before the dig, in cubic metres.
    pub volume_m3: f32,
}

/// Damage to a vein.
#[derive(Clone, Debug, PartialEq)]
pub struct Mined {
    /// The vein.
    pub vein: VeinId,
    /// Where it is, in metres.
    pub position: Vec3,
    /// The name of its mineral.
    pub mineral: String,
    /// How many crystals came off. It may be none.
    pub amount: u8,
    /// What is left, from 0 to 1.
    pub integrity: f32,
}
