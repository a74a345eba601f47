//! Why an edit is refused.

use std::fmt::Debug;

use glam::Vec3;

use crate::{
    mission::MissionPlan,
    recipe::{Liquid, Materials},
    sector::{PropId, VeinId},
    space::Shape,
};

/// Why an edit was refused. The cave is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// A position or a rotation is NaN, infinite or absurd.
    #[error("the brush is not at a finite place: {0:?}")]
    NotFinite(Shape),
    /// A size, a strength, a power, a damage, a volume or a rate is negative, NaN or infinite.
    #[error("the {name} is {value}; it must be a finite number, 0 or more")]
    BadAmount {
        /// Which it is.
        name: &'static str,
        /// What it is.
        value: f32,
    },
    /// The brush is over [`MAX_BRUSH_REACH`](crate::MAX_BRUSH_REACH).
    #[error("the brush reaches {reach} m from its middle; the limit is {limit} m")]
    TooLarge {
        /// In metres.
        reach: f32,
        /// In metres.
        limit: f32,
    },
    /// The brush is beyond [`MAX_REACH`](crate::MAX_REACH).
    #[error("the brush is at {position}; the limit is {limit} m from the origin")]
    TooFar {
        /// In metres.
        position: Vec3,
        /// In metres, on each axis.
        limit: f32,
    },
    /// The cave has no such vein.
    #[error("sector {} has no vein {}", .0.sector, .0.index)]
    NoSuchVein(VeinId),
    /// The cave has no such prop.
    #[error("sector {} has no prop {}", .0.sector, .0.index)]
    NoSuchProp(PropId),
    /// The cave has no such material.
    #[error("the cave has no material {asked}; it has {known:?}")]
    NoSuchMaterial {
        /// Its name in quotes, or its number.
        asked: String,
        /// The names of those that there are.
        known: Vec<String>,
    },
    /// The cave has no mission, or its mission has no such key.
    #[error("the cave has no key {asked}; it has {known:?}")]
    NoSuchKey {
        /// Its name in quotes, or its number.
        asked: String,
        /// The names of those that there are.
        known: Vec<String>,
    },
    /// The cave has no such liquid.
    #[error("the cave has no liquid {asked}; it has {known:?}")]
    NoSuchLiquid {
        /// Its name in quotes, or its number.
        asked: String,
        /// The names of those that there are.
        known: Vec<String>,
    },
    /// Liquid was to be put in rock or outside the cave, or a position is NaN or infinite.
    #[error("there is no air at {0}: that is in rock, outside the cave, or not a finite place")]
    InRock(Vec3),
    /// A pour or a spring is over [`MAX_POUR_VOXELS`](crate::MAX_POUR_VOXELS).
    #[error("the {name} is {value}; the limit is {limit}")]
    TooMuch {
        /// Which it is.
        name: &'static str,
        /// In cubic metres, or those in a second.
        value: f32,
        /// The same.
        limit: f32,
    },
    /// A pour is more than all the air that it could run into.
    #[error("{volume_m3} m³ was to be poured, and there is room for {room_m3} m³")]
    NoRoom {
        /// What was asked for.
        volume_m3: f32,
        /// What would fit.
        room_m3: f32,
    },
    /// The cave has all the springs that it can.
    #[error("the cave has {limit} springs, which is the limit")]
    TooManySprings {
        /// How many it may have.
        limit: usize,
    },
    /// An edit was to lay the material of protected rock.
    #[error("no edit can lay bedrock: give the recipe a material whose hardness is None")]
    Bedrock,
    /// The normal of a plane is zero, NaN or infinite.
    #[error("the normal is {0}; it must be a finite direction")]
    BadNormal(Vec3),
    /// No edit is left to take back.
    #[error(
        "there is nothing to undo: the cave keeps its last {steps} edits, as the recipe's undo_steps says"
    )]
    NothingToUndo {
        /// The recipe's [`undo_steps`](crate::Recipe::undo_steps).
        steps: u32,
    },
    /// No undo has come since the last other edit, or all have been redone.
    #[error("there is nothing to redo")]
    NothingToRedo,
    /// An undo, a redo or an edit of liquid was to be predicted.
    #[error(
        "an undo, a redo or an edit of liquid cannot be predicted, since it depends on the server's order"
    )]
    Unpredictable,
    /// The server is too far behind.
    #[error("{limit} predictions are waiting for the server, which is the limit")]
    TooManyPredictions {
        /// How many may wait.
        limit: usize,
    },
}

impl EditError {
    pub(crate) fn no_such_key(asked: impl Debug, plan: Option<&MissionPlan>) -> Self {
        let known = plan.iter().flat_map(|plan| &plan.keys).map(|key| key.name.clone()).collect();
        Self::NoSuchKey { asked: format!("{asked:?}"), known }
    }

    pub(crate) fn no_such_liquid(asked: impl Debug, liquids: &[Liquid]) -> Self {
        let known = liquids.iter().map(|liquid| liquid.name.clone()).collect();
        Self::NoSuchLiquid { asked: format!("{asked:?}"), known }
    }

    pub(crate) fn no_such_material(asked: impl Debug, materials: &Materials) -> Self {
        let known = materials.iter().map(|material| material.name.clone()).collect();
        Self::NoSuchMaterial { asked: format!("{asked:?}"), known }
    }
}

pub(super) fn require_amount(name: &'static str, value: f32) -> Result<(), EditError> {
    (0.0..=f32::MAX).contains(&value).then_some(()).ok_or(EditError::BadAmount { name, value })
}
