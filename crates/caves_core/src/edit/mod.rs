//! Changes to a cave: a brush is drawn, its reactions run in order, and what it cut loose falls.

mod breach;
mod brush;
mod crust;
mod drawing;
mod error;
mod fixtures;
mod hardness;
mod journal;
mod kinds;
mod liquids;
mod locks;
mod loose;
mod outcome;
mod reactions;
mod record;
mod sculpting;
mod seams;
mod smoothing;
mod tool;
mod yields;

pub use brush::{Brush, MAX_BRUSH_REACH};
pub use error::EditError;
pub(crate) use fixtures::holds;
use glam::Vec3;
pub(crate) use journal::{Done, Entry, Journal};
pub use kinds::{Author, Edit};
pub use liquids::MAX_POUR_VOXELS;
pub(crate) use liquids::{cubic_metres, run_ticks};
pub(crate) use locks::{is_unlocked, key_prop};
pub use loose::WIDEST_PIECE;
pub use outcome::{Breach, Mined, Opened, Outcome, Piece};
pub(crate) use record::{Former, Overwritten, Record, Step};
use sculpting::Sculpting;
use tool::Tool;
pub(crate) use tool::sectors_under;

use crate::{
    field::Chunk,
    space::{ChunkCoord, GridBox},
    store::{Store, Uncovered},
};

/// All that an edit did, for whatever follows it.
#[derive(Default)]
pub(crate) struct Applied {
    pub outcome: Outcome,
    /// The chunks whose samples or paint changed, in order.
    pub changed: Vec<ChunkCoord>,
    /// The chunks whose air changed, as they were before each change.
    pub reshaped: Vec<(ChunkCoord, Chunk)>,
    /// The box that holds those samples.
    pub reach: Option<GridBox>,
    /// For each sealed cave that it broke into, the breach and the air that has to be drawn.
    pub uncovered: Vec<(Vec3, Vec<Uncovered>)>,
    /// How to take it back, if that was asked for.
    pub record: Option<Record>,
}

/// Applies an edit that [can be taken back](Edit::can_be_taken_back), to the rock alone, first loading any sector it needs. `number` edits came before it.
pub(crate) fn apply(
    store: &mut Store,
    edit: &Edit,
    number: u64,
    is_recorded: bool,
) -> Result<Applied, EditError> {
    let mut applied = Applied { record: is_recorded.then(Record::default), ..Applied::default() };
    match *edit {
        Edit::Mine { vein, damage } => fixtures::mine(store, vein, damage, &mut applied)?,
        Edit::Take { prop } => fixtures::take(store, prop, &mut applied)?,
        Edit::Unlock { key } => {
            if let Some(sculpting) = locks::open(store, key)? {
                applied.outcome.unlocked = Some(key);
                carry_out(store, &sculpting, &mut applied);
            }
        }
        _ => {
            if let Some(tool) = Tool::new(store, edit, number)?
                && let Some(sculpting) = drawing::draw(store, &tool)
            {
                yields::measure(store, &tool, &sculpting, &mut applied.outcome);
                carry_out(store, &sculpting, &mut applied);
            }
        }
    }
    Ok(applied)
}

fn carry_out(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    reactions::react(store, sculpting, applied);
    if let Some(fall) = loose::fall(store, sculpting) {
        applied.outcome.fallen = fall.pieces;
        reactions::react(store, &fall.sculpting, applied);
    }
}
