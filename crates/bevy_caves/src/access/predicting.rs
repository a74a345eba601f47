//! Showing a client's edit before the server has answered.

use bevy::prelude::*;
use caves_core::{Edit, EditError, Outcome};

use super::Caves;

impl Caves<'_, '_> {
    /// Shows an edit, given in the cave's own frame, that this machine is asking the server to make. Call it
    /// through [`by`](Self::by), with the author that the server will use.
    ///
    /// The rock changes, [`CaveStruck`](crate::CaveStruck) fires and debris falls at once. Every other event
    /// waits until the server's edit is [replayed](Self::replay), which settles it. If the server refuses,
    /// [`retract`](Self::retract) it.
    ///
    /// While the cave is not there, or another is on its way, nothing is shown and the outcome is empty.
    pub fn predict(&mut self, cave: Entity, edit: &Edit) -> Result<Outcome, EditError> {
        let author = *self.author;
        let Some(loaded) = self.settled_mut(cave) else { return Ok(Outcome::default()) };
        let outcome = loaded.predict(author, edit)?;
        self.keep_sectors(cave, edit, &outcome);
        self.announce_prediction(cave, *edit, &outcome);
        Ok(outcome)
    }

    /// Takes back a prediction that the server refused, with its debris. Gives whether it was pending.
    pub fn retract(&mut self, cave: Entity, edit: &Edit) -> bool {
        let was_pending = self.loaded.get_mut(cave).is_ok_and(|(_, mut loaded)| loaded.world.retract(edit));
        if was_pending {
            self.announce_retraction(cave);
        }
        was_pending
    }
}
