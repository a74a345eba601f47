//! The changes that can be asked for, and who asks.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Brush;
use crate::{
    mission::KeyId,
    recipe::{LiquidId, MaterialId},
    sector::{PropId, VeinId},
};

/// One change to a cave. The same edits in the same order give the same cave on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edit {
    /// Removes rock, unless it is protected or too hard.
    Dig(Brush),
    /// Adds the level's own rock.
    Fill(Brush),
    /// Damages a vein.
    Mine {
        /// The vein.
        vein: VeinId,
        /// How much integrity it loses; it starts with 1.
        damage: f32,
    },
    /// Takes a prop out of the cave for good, as when a chest is looted.
    Take {
        /// The prop.
        prop: PropId,
    },
    /// Adds rock of a material. The rock that is there keeps its own.
    FillWith {
        /// Where.
        brush: Brush,
        /// What the new rock is made of.
        material: MaterialId,
    },
    /// Gives rock another material, unless it is protected or too hard. It is never gradual.
    Paint {
        /// Where.
        brush: Brush,
        /// What the rock becomes.
        material: MaterialId,
    },
    /// Wears down bumps and fills in dents. Repeats smooth it further.
    Smooth(Brush),
    /// Digs what is above a plane through the middle of the brush, and fills what is below it.
    Flatten {
        /// Where.
        brush: Brush,
        /// The direction that the new surface faces.
        normal: Vec3,
    },
    /// Opens the gate of a mission's key. Whether the player holds that key is for the game to judge.
    Unlock {
        /// The key.
        key: KeyId,
    },
    /// Takes back the latest edit that still stands, whoever made it.
    Undo,
    /// Makes again the edit that the latest undo took back.
    Redo,
    /// Adds liquid, which lands at once in the first hollow beneath. It is refused in rock, or if the air there
    /// has no room for it. Like the next three it cannot be undone: an undo passes over it.
    Pour {
        /// Where, in metres.
        position: Vec3,
        /// What.
        liquid: LiquidId,
        /// How much in cubic metres, up to [`MAX_POUR_VOXELS`](crate::MAX_POUR_VOXELS).
        volume_m3: f32,
    },
    /// Takes liquid from a pool, as a pump would: until that is dry at `position`.
    Drain {
        /// Where, in metres.
        position: Vec3,
        /// The most to take, in cubic metres.
        volume_m3: f32,
    },
    /// Places a spring, or changes the one within a voxel of there. It runs while it is in dry air, so it
    /// fills a cave to its own height and no further.
    Spring {
        /// Where, in metres.
        position: Vec3,
        /// What.
        liquid: LiquidId,
        /// How fast it runs. With 0 it is taken away.
        m3_per_second: f32,
    },
    /// Runs liquids until they rest, or for an hour of game time.
    Settle,
}

impl Edit {
    /// Its brush, if it has one.
    pub fn brush(&self) -> Option<Brush> {
        match *self {
            Self::Dig(brush)
            | Self::Fill(brush)
            | Self::Smooth(brush)
            | Self::FillWith { brush, .. }
            | Self::Paint { brush, .. }
            | Self::Flatten { brush, .. } => Some(brush),
            _ => None,
        }
    }

    /// Whether it can be undone, and predicted. An undo, a redo and the edits of liquid cannot.
    pub fn can_be_taken_back(&self) -> bool {
        self.brush().is_some() || matches!(self, Self::Mine { .. } | Self::Take { .. } | Self::Unlock { .. })
    }
}

/// Who made an edit: any number that the game chooses, such as a player's id. The default, 0, is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Author(pub u64);
