//! Edits that name a cave, made here or as another machine did.

use bevy::prelude::*;
use caves_core::{
    Author, CaveWorld, Edit, EditError, Outcome, PropId, SectorCoord, VeinId,
    save::{ReplayError, SequencedEdit},
};

use super::{Caves, requests::Action};

/// The edit that `edit` would take back or make again, and who made it. For any other it is `None`.
fn subject_of(world: &CaveWorld, edit: &Edit) -> Option<(Edit, Author)> {
    match edit {
        Edit::Undo => world.next_undo(),
        Edit::Redo => world.next_redo(),
        _ => None,
    }
}

impl Caves<'_, '_> {
    /// Takes `damage` from a vein's integrity, which starts at 1, and gives the crystals that came off.
    pub fn mine(&mut self, cave: Entity, vein: VeinId, damage: f32) -> Result<u8, EditError> {
        Ok(self.apply(cave, &Edit::Mine { vein, damage })?.mined.iter().map(|mined| mined.amount).sum())
    }

    /// Takes a prop out of a cave for good: it stays gone through streaming, saves and replication.
    /// [`PropTaken`](crate::PropTaken) follows. Gives false if it was already taken, or has to wait for the
    /// cave to be ready.
    pub fn take(&mut self, cave: Entity, prop: PropId) -> Result<bool, EditError> {
        Ok(!self.apply(cave, &Edit::Take { prop })?.taken.is_empty())
    }

    /// Takes back the latest edit of a cave that is still in force, whoever made it.
    /// [`CaveUndone`](crate::CaveUndone) follows. An undo is itself an edit, and is replicated as one.
    pub fn undo(&mut self, cave: Entity) -> Result<(), EditError> {
        self.apply(cave, &Edit::Undo).map(drop)
    }

    /// Makes the edit that was last undone again, with its events. Any new edit ends the chance.
    pub fn redo(&mut self, cave: Entity) -> Result<(), EditError> {
        self.apply(cave, &Edit::Redo).map(drop)
    }

    /// Applies an edit given in the cave's own frame, and fires its events.
    ///
    /// If the cave is not ready, the outcome is empty and the edit waits for it. Its events fire then, or
    /// else [`CaveEditFailed`](crate::CaveEditFailed).
    pub fn apply(&mut self, cave: Entity, edit: &Edit) -> Result<Outcome, EditError> {
        let author = *self.author;
        let Ok((_, mut loaded)) = self.loaded.get_mut(cave) else {
            self.requests.push(cave, Action::Edit { edit: *edit, author });
            return Ok(Outcome::default());
        };
        let subject = subject_of(&loaded, edit);
        let (outcome, message) = loaded.world.publish_as(author, edit)?;
        self.keep_sectors(cave, edit, &outcome);
        self.announce(cave, message, subject, &outcome);
        Ok(outcome)
    }

    /// Applies an edit from another machine's [`CaveEdited`](crate::CaveEdited), with the events it had
    /// there. `None` while the cave is not there, or another is on its way: keep the edit, and try it again.
    pub fn replay(&mut self, cave: Entity, message: &SequencedEdit) -> Option<Result<Outcome, ReplayError>> {
        let loaded = self.settled_mut(cave)?;
        let subject = subject_of(loaded, &message.edit);
        let result = loaded.replay(message);
        Some(result.inspect(|outcome| {
            self.keep_sectors(cave, &message.edit, outcome);
            self.announce(cave, *message, subject, outcome);
        }))
    }

    /// A cave that is ready, and that no other is on its way to replace.
    pub(super) fn settled_mut(&mut self, cave: Entity) -> Option<&mut CaveWorld> {
        if self.is_generating(cave) {
            return None;
        }
        Some(&mut self.loaded.get_mut(cave).ok()?.1.into_inner().world)
    }

    /// Keeps what an edit loaded or changed for a while, since the next is seldom far off.
    pub(super) fn keep_sectors(&mut self, cave: Entity, edit: &Edit, outcome: &Outcome) {
        let (Ok((_, loaded)), Ok(mut streaming)) = (self.loaded.get(cave), self.streaming.get_mut(cave))
        else {
            return;
        };
        let under_brush = edit.brush().map(|brush| loaded.sectors_under(&brush));
        for sectors in under_brush.into_iter().chain(outcome.sectors).filter(|sectors| sectors.count() > 0) {
            sectors.iter().for_each(|sector| streaming.keep(SectorCoord(sector)));
        }
        match edit {
            Edit::Mine { vein, .. } => streaming.keep(vein.sector),
            Edit::Pour { position, .. } | Edit::Drain { position, .. } => {
                streaming.keep(loaded.grid().sector_at(*position))
            }
            Edit::Take { prop } => streaming.keep(prop.sector),
            _ => {}
        }
    }
}
