//! What observers hear. Every event targets the cave's entity, and positions are in world space.
//!
//! Only [`CaveStruck`] fires for a prediction, so any other event is safe to pay a reward on.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;
use caves_core::{
    Author, Brush, Edit, Piece, PropId, RegionId, SectorCoord, Unmet, VeinId, save::SequencedEdit,
};

use super::{Amounts, CaveError};

/// A cave was generated, loaded or given new colours. Its meshes, veins and colliders exist.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveReady {
    /// The cave.
    pub entity: Entity,
    /// The checks that its loaded sectors failed. Empty if every promise holds.
    pub unmet: Vec<Unmet>,
}

/// A recipe was refused, or a load, a reset, a request for a level or an unlock that waited failed.
/// The cave that was there, if any, stays.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveFailed {
    /// The cave.
    pub entity: Entity,
    /// What went wrong.
    pub error: CaveError,
}

/// A level or a sector that was loaded after [`CaveReady`] failed some of its checks. In an endless cave
/// it fires each time that the sector loads.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveUnmet {
    /// The cave.
    pub entity: Entity,
    /// The sector.
    pub sector: SectorCoord,
    /// The checks that it failed.
    pub unmet: Vec<Unmet>,
}

/// An edit of any kind was applied. A server sends these on, in order.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveEdited {
    /// The cave.
    pub entity: Entity,
    /// The edit in the cave's own frame, and its author, ready for [`Caves::replay`](crate::Caves::replay).
    pub message: SequencedEdit,
}

/// An edit that waited for its cave to be ready was not applied.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveEditFailed {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The edit, in the cave's own frame.
    pub edit: Edit,
    /// What went wrong.
    pub error: CaveError,
}

/// A tool met the cave, whether or not any rock gave way. This is the event for sounds and sparks.
///
/// It fires once for each brush, mine, take or unlock, as soon as that shows on this machine: at
/// [`Caves::predict`](crate::Caves::predict), and then not again when the server confirms it.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CaveStruck {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The edit, in the cave's own frame.
    pub edit: Edit,
    /// The middle of the brush, or the vein, the prop or the gate.
    pub position: Vec3,
    /// The rock that it removed. It is empty if that was too hard.
    pub removed: Amounts,
    /// Whether the server has yet to confirm it.
    pub is_prediction: bool,
}

/// A brush moved rock: it dug, filled, smoothed or flattened.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CaveDug {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The brush, in world space.
    pub brush: Brush,
    /// The middle of the brush.
    pub position: Vec3,
    /// Cubic metres removed. Negative for a fill.
    pub removed_m3: f32,
    /// What it removed, leaving out any rock that then [fell](RockFell).
    pub removed: Amounts,
    /// What it added.
    pub added: Amounts,
}

/// An edit let a pool out, into air that was there before.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct LiquidBreached {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The name of the liquid.
    pub liquid: String,
    /// The lowest point of the hole.
    pub position: Vec3,
    /// How far that is beneath the pool's surface, in metres.
    pub depth: f32,
}

/// A brush turned rock into another material.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CavePainted {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The brush, in world space.
    pub brush: Brush,
    /// The name of the new material.
    pub material: String,
    /// Cubic metres of rock changed.
    pub painted_m3: f32,
}

/// An edit was taken back. A redo has no event of its own: the edit's events fire again.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CaveUndone {
    /// The cave.
    pub entity: Entity,
    /// Who undid it.
    pub author: Author,
    /// The edit that was taken back, in the cave's own frame.
    pub edit: Edit,
    /// Who had made that.
    pub made_by: Author,
    /// Its brush, in world space, if it had one.
    pub brush: Option<Brush>,
    /// The rock that the undo took away again.
    pub removed: Amounts,
    /// The rock that it put back, along with any that had fallen.
    pub added: Amounts,
}

/// A piece of rock was cut free, and has left the cave's field. It fires once for each, crumbs too.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RockFell {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// Its mesh, and the material at each vertex, at the cave's own scale.
    pub piece: Arc<Piece>,
    /// What puts that mesh where the rock was. The translation is its centre of mass.
    pub transform: Transform,
    /// Its volume in cubic metres.
    pub volume_m3: f32,
    /// What it is made of.
    pub materials: Amounts,
    /// Its [`Debris`](crate::Debris) entity, if it has one now.
    pub debris: Option<Entity>,
}

/// Digging broke into a sealed cave. It fires once for each.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveOpened {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// What the region was called while it was sealed.
    pub region: RegionId,
    /// Where digging reached it.
    pub breach: Vec3,
    /// Its volume in cubic metres.
    pub volume_m3: f32,
}

/// The gate of one of a mission's locks has gone.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CaveUnlocked {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The name of its key.
    pub key: String,
    /// Where the middle of the gate was.
    pub position: Vec3,
}

/// A vein was damaged, or its rock was dug away.
#[derive(EntityEvent, Clone, Debug)]
pub struct VeinMined {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The vein, as in [`CaveVein`](crate::CaveVein).
    pub vein: VeinId,
    /// Where it is.
    pub position: Vec3,
    /// The name of its mineral.
    pub mineral: String,
    /// How many crystals came off. It may be none.
    pub amount: u8,
    /// What is left, from 0 to 1.
    pub integrity: f32,
}

/// The rock under a prop was dug away. Its entity is left for the game to drop or despawn.
#[derive(EntityEvent, Clone, Debug)]
pub struct PropUnsupported {
    /// The cave.
    pub entity: Entity,
    /// The prop.
    pub prop: PropId,
    /// Its entity, if it has one now.
    pub prop_entity: Option<Entity>,
}

/// A prop was taken out of the cave for good, on this machine or on the one whose edit was replayed.
#[derive(EntityEvent, Clone, Debug)]
pub struct PropTaken {
    /// The cave.
    pub entity: Entity,
    /// Who made the edit.
    pub author: Author,
    /// The prop.
    pub prop: PropId,
    /// What the recipe calls it.
    pub name: String,
    /// Where it stood.
    pub position: Vec3,
    /// Its entity, if it has one now. It despawns later in this frame, unless you have
    /// [carried it off](crate::CaveProp).
    pub prop_entity: Option<Entity>,
}

/// A save is safely on disk.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveSaved {
    /// The cave.
    pub entity: Entity,
    /// The file.
    pub path: PathBuf,
}

/// A save could not be written. The file is as it was.
#[derive(EntityEvent, Clone, Debug)]
pub struct CaveSaveFailed {
    /// The cave.
    pub entity: Entity,
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub error: CaveError,
}
