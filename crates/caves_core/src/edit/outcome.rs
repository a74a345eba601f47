//! What an edit reports.

use glam::Vec3;

use crate::{
    material::{VertexMaterial, Volumes},
    mesh::Mesh,
    mission::KeyId,
    recipe::LiquidId,
    sector::{PropId, VeinId},
    space::GridBox,
    store::RegionId,
};

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Cubic metres of rock removed, as the meshes enclose it, but for ore, which comes out in whole
    /// voxels. It is the total of `removed` less that of `added`.
    pub removed_m3: f32,
    /// The rock that the brush took.
    pub removed: Volumes,
    /// The rock that it laid. For an undo, all that was put back, fallen rock too.
    pub added: Volumes,
    /// Cubic metres of rock that a paint gave another material.
    pub painted_m3: f32,
    /// The rock that it cut loose, which is not among `removed`.
    pub fallen: Vec<Piece>,
    /// The sealed caves it broke into.
    pub opened: Vec<Opened>,
    /// The pools that it let out.
    pub breaches: Vec<Breach>,
    /// The liquid that it poured, and its cubic metres. For a drain those are negative.
    pub liquid: Option<(LiquidId, f64)>,
    /// The veins it damaged, or dug out of the wall.
    pub mined: Vec<Mined>,
    /// The props whose rock it dug away.
    pub unsupported: Vec<PropId>,
    /// The props it took. A prop is listed once, by the first edit that takes it.
    pub taken: Vec<PropId>,
    /// The key whose gate it opened. One that was open already is not given.
    pub unlocked: Option<KeyId>,
    /// For an undo, how many edits came before the one that it took back.
    pub reverts: Option<u64>,
    /// Whether this machine had [predicted](crate::CaveWorld::predict) the edit, and so has shown it already.
    pub was_predicted: bool,
    /// The box of sectors whose rock it changed.
    pub sectors: Option<GridBox>,
}

/// Rock that was cut free, and has left the cave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Where its centre of mass was, in metres.
    pub center: Vec3,
    /// Its whole surface, in metres from `center`.
    pub mesh: Mesh,
    /// One for each of the mesh's positions.
    pub vertex_materials: Vec<VertexMaterial>,
    /// What the mesh encloses, in cubic metres.
    pub volume_m3: f32,
    /// What that is made of.
    pub materials: Volumes,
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

/// A hole that lets a pool out into air that was there before.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breach {
    /// What comes out.
    pub liquid: LiquidId,
    /// The lowest point of the hole, in metres.
    pub position: Vec3,
    /// How far that is beneath the pool's level, in metres.
    pub depth: f32,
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
