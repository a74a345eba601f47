//! Changes to a cave: a brush is drawn, and then its reactions run in order.

mod breach;
mod brush;
mod error;
mod fixtures;
mod outcome;
mod protection;
mod reactions;
mod sculpting;
mod seams;

pub use brush::{Brush, MAX_BRUSH_REACH};
pub use error::EditError;
pub(crate) use fixtures::holds;
use glam::Vec3;
pub use outcome::{Mined, Opened, Outcome};
pub(crate) use protection::{Protection, is_protected};
use reactions::REACTIONS;
use sculpting::Sculpting;
use serde::{Deserialize, Serialize};

use crate::{
    field::{STEPS_PER_VOXEL, Stroke},
    sector::{PropId, VeinId},
    space::{ChunkCoord, GridBox},
    store::{Store, Uncovered},
};

/// One change to a cave. The same edits in the same order give the same cave on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edit {
    /// Removes rock, unless it is protected.
    Dig(Brush),
    /// Adds rock.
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
}

/// All that an edit did, for whatever follows it.
#[derive(Default)]
pub(crate) struct Applied {
    pub outcome: Outcome,
    /// The chunks whose samples changed, in order.
    pub changed: Vec<ChunkCoord>,
    /// The box that holds those samples.
    pub reach: Option<GridBox>,
    /// For each sealed cave that it broke into, the breach and the air that has to be drawn.
    pub uncovered: Vec<(Vec3, Vec<Uncovered>)>,
}

/// Applies the edit that has `number` edits before it, first loading any sector it needs.
pub(crate) fn apply(store: &mut Store, edit: &Edit, number: u64) -> Result<Applied, EditError> {
    let mut applied = Applied::default();
    match *edit {
        Edit::Dig(brush) | Edit::Fill(brush) => {
            brush.validate(store.grid)?;
            let voxel = store.grid.voxel_size;
            let limit = brush.strength.map_or(u8::MAX, |metres| whole_steps(metres / voxel, number));
            let stroke = Stroke { fill: matches!(edit, Edit::Fill(_)), limit };
            if let Some(sculpting) =
                brush.drawn_shape(voxel).and_then(|shape| Sculpting::new(store, shape, stroke))
            {
                REACTIONS.iter().for_each(|react| react(store, &sculpting, &mut applied));
            }
        }
        Edit::Mine { vein, damage } => applied.outcome.mined.extend(fixtures::mine(store, vein, damage)?),
        Edit::Take { prop } => applied.outcome.taken.extend(fixtures::take(store, prop)?),
    }
    Ok(applied)
}

/// Whole steps of a sample for a distance in voxels. The remainder is dithered by the golden ratio over
/// successive edits, so that amounts too small for a step still add up, with nothing to store.
fn whole_steps(voxels: f32, edit_number: u64) -> u8 {
    let dither = (edit_number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f64 / f64::from(1 << 24);
    (f64::from(voxels * STEPS_PER_VOXEL) + dither) as u8
}
