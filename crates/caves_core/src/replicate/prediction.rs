//! Edits that a client shows before the server has put them in order.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    edit::{self, Applied, Author, Edit, EditError, Record},
    space::ChunkCoord,
    store::Store,
};

/// Over two seconds of a tool that works in every frame at 120 frames a second.
const MOST_PENDING: usize = 256;

#[derive(Clone)]
struct Prediction {
    edit: Edit,
    author: Author,
    /// How to take it back. `None` while it is taken back.
    record: Option<Arc<Record>>,
}

/// They lie on top of the confirmed cave, oldest first, and are in neither its history nor its saves.
#[derive(Clone, Default)]
pub(crate) struct Predictions(Vec<Prediction>);

impl Predictions {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Edit, Author)> {
        self.0.iter().map(|pending| (pending.edit, pending.author))
    }

    /// Applies one more. `confirmed` is how many edits the cave's history has.
    pub fn add(
        &mut self,
        store: &mut Store,
        confirmed: u64,
        author: Author,
        edit: Edit,
    ) -> Result<Applied, EditError> {
        if !edit.can_be_taken_back() {
            return Err(EditError::Unpredictable);
        } else if self.0.len() >= MOST_PENDING {
            return Err(EditError::TooManyPredictions { limit: MOST_PENDING });
        }
        let mut applied = edit::apply(store, &edit, confirmed + self.0.len() as u64, true)?;
        self.0.push(Prediction { edit, author, record: applied.record.take().map(Arc::new) });
        Ok(applied)
    }

    /// Leaves the store as the confirmed cave. It gives the chunks whose air that sealed again.
    pub fn take_back(&mut self, store: &mut Store) -> BTreeSet<ChunkCoord> {
        let records = self.0.iter_mut().rev().filter_map(|pending| pending.record.take());
        records.flat_map(|record| record.put_back(store).1).collect()
    }

    /// Applies again those that were taken back.
    pub fn put_back(&mut self, store: &mut Store, confirmed: u64) -> Vec<Applied> {
        let pending = std::mem::take(&mut self.0).into_iter();
        pending
            .filter_map(|Prediction { edit, author, .. }| self.add(store, confirmed, author, edit).ok())
            .collect()
    }

    /// Drops the oldest that is this very edit, and gives whether there was one. The server keeps each
    /// author's edits in order, so it must have refused that author's earlier ones, and they go too.
    pub fn settle(&mut self, author: Author, edit: &Edit) -> bool {
        let Some(place) = self.iter().position(|pending| pending == (*edit, author)) else { return false };
        self.0.extract_if(..=place, |pending| pending.author == author).for_each(drop);
        true
    }

    /// Drops the oldest that is this edit, and gives whether there was one.
    pub fn retract(&mut self, edit: &Edit) -> bool {
        let place = self.iter().position(|(pending, _)| pending == *edit);
        place.map(|place| self.0.remove(place)).is_some()
    }
}
