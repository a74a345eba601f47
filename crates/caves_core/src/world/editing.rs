//! Edits, on one machine or on many.

use glam::Vec3;

use super::CaveWorld;
use crate::{
    edit::{self, Brush, Edit, EditError, Outcome},
    regions::Access,
    replicate::{ReplayError, SequencedEdit},
    sector::{PropId, VeinId},
};

impl CaveWorld {
    /// Digs out a brush. See [`apply`](Self::apply).
    pub fn dig(&mut self, brush: impl Into<Brush>) -> Result<Outcome, EditError> {
        self.apply(&Edit::Dig(brush.into()))
    }

    /// Fills a brush with rock. See [`apply`](Self::apply).
    pub fn fill(&mut self, brush: impl Into<Brush>) -> Result<Outcome, EditError> {
        self.apply(&Edit::Fill(brush.into()))
    }

    /// Takes `damage` from a vein's integrity. See [`apply`](Self::apply).
    pub fn mine(&mut self, vein: VeinId, damage: f32) -> Result<Outcome, EditError> {
        self.apply(&Edit::Mine { vein, damage })
    }

    /// Takes a prop out of the cave for good. See [`apply`](Self::apply).
    pub fn take(&mut self, prop: PropId) -> Result<Outcome, EditError> {
        self.apply(&Edit::Take { prop })
    }

    /// Applies an edit, first loading any sector it needs. A brush outside the cave does nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<Outcome, EditError> {
        Ok(self.publish(edit)?.0)
    }

    /// [Applies](Self::apply) an edit, and gives what to send to the other machines.
    pub fn publish(&mut self, edit: &Edit) -> Result<(Outcome, SequencedEdit), EditError> {
        let applied = edit::apply(&mut self.store, edit, self.history.edit_count)?;
        let message = self.history.record(edit, &applied, &self.store);
        for (breach, uncovered) in applied.uncovered {
            self.reveal.queue(self.store.grid, breach, uncovered);
        }
        self.reveal.draw(&mut self.store, applied.reach.into_iter().flat_map(|reach| reach.chunks()));
        Ok((applied.outcome, message))
    }

    /// Applies an edit that another machine [published](Self::publish), with the outcome it had there.
    pub fn replay(&mut self, message: &SequencedEdit) -> Result<Outcome, ReplayError> {
        self.history.expect(message)?;
        let (outcome, own) = self.publish(&message.edit)?;
        (own.check == message.check)
            .then_some(outcome)
            .ok_or(ReplayError::Desync { sequence: message.sequence })
    }

    /// Draws the sealed cave at `position`, with colliders and fixtures, so that a player can be put in it.
    /// It gives whether there was one.
    ///
    /// This is not an edit: it happens on this machine alone, and replicas stay in step. Saves keep it. The
    /// first dig to reach the cave still reports it as [opened](Outcome::opened), on every machine.
    pub fn enter(&mut self, position: Vec3) -> bool {
        let grid = self.grid();
        self.store.load(grid.sector_at(position));
        let Some(part) = self.store.part_near(position) else { return false };
        let uncovered = self.store.open(part, Access::Entered);
        let was_sealed = !uncovered.is_empty();
        self.reveal.queue(grid, position, uncovered);
        let body = self.generator().recipe().player.height;
        self.reveal.draw(&mut self.store, grid.samples_around(position - body, position + body).chunks());
        was_sealed
    }

    /// How many edits have been applied to it.
    pub fn edit_count(&self) -> u64 {
        self.history.edit_count
    }

    /// A running hash of the seed, the recipe and what each edit did: its outcome, and every sample of
    /// the chunks it changed. Reading it is free. It does not depend on which sectors are loaded or drawn,
    /// nor on the recipe's looks.
    pub fn state_hash(&self) -> u64 {
        self.history.state_hash
    }
}
