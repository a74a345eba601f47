//! Keeping one cave the same on many machines, and showing an edit before the server has seen it.

use std::{borrow::Cow, collections::BTreeSet};

use super::CaveWorld;
use crate::{
    edit::{Applied, Author, Edit, EditError, Outcome},
    replicate::{ReplayError, SequencedEdit},
    space::ChunkCoord,
};

impl CaveWorld {
    /// [Applies](Self::apply) an edit, and gives what to send to the other machines.
    pub fn publish(&mut self, edit: &Edit) -> Result<(Outcome, SequencedEdit), EditError> {
        self.publish_as(Author::default(), edit)
    }

    /// As [`publish`](Self::publish), telling every machine who made the edit.
    pub fn publish_as(&mut self, author: Author, edit: &Edit) -> Result<(Outcome, SequencedEdit), EditError> {
        self.publish_at(self.history.clock.ticks(), author, edit)
    }

    /// Makes an edit after so many `ticks` of flow since the last.
    fn publish_at(
        &mut self,
        ticks: u32,
        author: Author,
        edit: &Edit,
    ) -> Result<(Outcome, SequencedEdit), EditError> {
        self.beneath_predictions(|world, drawn| {
            world.history.clock.set(&mut world.store, ticks);
            let (applied, message) = world.history.apply(&mut world.store, author, *edit)?;
            let was_predicted = world.predictions.settle(author, edit);
            Ok((Outcome { was_predicted, ..world.show(applied, drawn) }, message))
        })
    }

    /// Applies an edit that another machine [published](Self::publish), with the outcome it had there.
    /// Liquids are first put where they then were on that machine.
    pub fn replay(&mut self, message: &SequencedEdit) -> Result<Outcome, ReplayError> {
        self.history.expect(message)?;
        let (outcome, own) = self.publish_at(message.ticks, message.author, &message.edit)?;
        (own.check == message.check)
            .then_some(outcome)
            .ok_or(ReplayError::Desync { sequence: message.sequence })
    }

    /// Shows an edit at once, on a client that has asked the server to publish it as `author`. The outcome
    /// is a guess: act on the one that [`replay`](Self::replay) gives.
    ///
    /// Each replayed edit goes in beneath the predictions. One with the same author and edit takes that
    /// prediction's place, and drops the author's earlier ones, which the server must have refused.
    /// Up to 256 may wait. They are not counted, hashed or saved.
    pub fn predict(&mut self, author: Author, edit: &Edit) -> Result<Outcome, EditError> {
        let applied = self.predictions.add(&mut self.store, self.history.edit_count, author, *edit)?;
        self.map.follow(&mut self.store);
        Ok(self.show(applied, &BTreeSet::new()))
    }

    /// Takes back the oldest prediction of `edit`, as when the server refuses it. It gives whether there was one.
    pub fn retract(&mut self, edit: &Edit) -> bool {
        self.beneath_predictions(|world, _| world.predictions.retract(edit))
    }

    /// The predictions that wait for the server, oldest first.
    pub fn predictions(&self) -> impl ExactSizeIterator<Item = (Edit, Author)> {
        self.predictions.iter()
    }

    /// The cave without its predictions.
    pub fn confirmed(&self) -> Cow<'_, Self> {
        let mut confirmed = Cow::Borrowed(self);
        if self.predictions().len() > 0 {
            let world = confirmed.to_mut();
            std::mem::take(&mut world.predictions).take_back(&mut world.store);
            world.map.follow(&mut world.store);
        }
        confirmed
    }

    /// Runs `work` on the confirmed cave. It is given the chunks of sealed caves that predictions had opened.
    pub(super) fn beneath_predictions<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &BTreeSet<ChunkCoord>) -> T,
    ) -> T {
        let drawn = self.predictions.take_back(&mut self.store);
        let result = work(self, &drawn);
        for applied in self.predictions.put_back(&mut self.store, self.history.edit_count) {
            self.show(applied, &drawn);
        }
        self.map.follow(&mut self.store);
        result
    }

    /// Has the air that an edit uncovered wait its turn, but for that in chunks which were `drawn` a moment ago.
    fn show(&mut self, applied: Applied, drawn: &BTreeSet<ChunkCoord>) -> Outcome {
        for (breach, mut uncovered) in applied.uncovered {
            uncovered.retain(|air| !drawn.contains(&air.chunk));
            self.reveal.queue(self.store.grid, breach, uncovered);
        }
        self.reveal.draw(&mut self.store, applied.reach.into_iter().flat_map(|reach| reach.chunks()));
        applied.outcome
    }

    /// How many edits have been applied to it.
    pub fn edit_count(&self) -> u64 {
        self.history.edit_count
    }

    /// A running hash of the seed, the recipe and what each edit did: its outcome, and every sample and material of
    /// the chunks it changed. Reading it is free. It does not depend on which sectors are loaded or drawn,
    /// nor on the recipe's looks.
    pub fn state_hash(&self) -> u64 {
        self.history.state_hash
    }
}
