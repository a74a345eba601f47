//! The edits that can be undone, and redone.

use std::{collections::VecDeque, sync::Arc};

use super::{Applied, Author, Edit, EditError, Outcome, Record, liquids};
use crate::{material::Volumes, store::Store};

/// The most memory that the journal takes, in bytes. The latest edit is kept however large it is.
const MOST_BYTES: usize = 64 << 20;

/// An edit as it was first made. Applied again to the same cave, it does the same.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub edit: Edit,
    pub author: Author,
    /// How many edits came before it.
    pub number: u64,
}

/// An edit that stands.
pub(crate) struct Done {
    pub entry: Entry,
    /// How many edits came before it was made, or redone.
    pub number: u64,
    pub record: Record,
    /// With the rock that fell.
    pub removed: Volumes,
    pub added: Volumes,
}

/// Clones share their records.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    /// Oldest first.
    done: VecDeque<Arc<Done>>,
    /// The sum of their records' bytes.
    bytes: usize,
    /// The next to be redone is last.
    pub undone: Vec<Entry>,
}

impl Journal {
    pub fn done(&self) -> impl DoubleEndedIterator<Item = &Done> {
        self.done.iter().map(Arc::as_ref)
    }

    /// Applies any edit, and lets liquids follow it.
    pub fn apply(&mut self, store: &mut Store, entry: Entry) -> Result<Applied, EditError> {
        let mut applied = match entry.edit {
            Edit::Undo => self.undo(store)?,
            Edit::Redo => {
                let applied =
                    self.make(store, *self.undone.last().ok_or(EditError::NothingToRedo)?, entry.number)?;
                self.undone.pop();
                applied
            }
            edit if !edit.can_be_taken_back() => return liquids::apply(store, &edit),
            _ => self.make(store, entry, entry.number).inspect(|_| self.undone.clear())?,
        };
        liquids::follow_rock(store, &mut applied);
        Ok(applied)
    }

    /// Adds the latest edit, and forgets the oldest if there are then more than `steps`.
    pub fn push(&mut self, done: Done, steps: u32) {
        self.bytes += done.record.bytes();
        self.done.push_back(Arc::new(done));
        while self.done.len() > steps as usize || self.done.len() > 1 && self.bytes > MOST_BYTES {
            self.bytes -= self.done.pop_front().map_or(0, |oldest| oldest.record.bytes());
        }
    }

    fn make(&mut self, store: &mut Store, entry: Entry, number: u64) -> Result<Applied, EditError> {
        let steps = store.generator.recipe().undo_steps;
        let mut applied = super::apply(store, &entry.edit, entry.number, steps > 0)?;
        if let Some(record) = applied.record.take() {
            let Outcome { removed, added, fallen, .. } = &applied.outcome;
            let removed =
                removed.iter().chain(fallen.iter().flat_map(|piece| piece.materials.iter())).collect();
            self.push(Done { entry, number, record, removed, added: added.clone() }, steps);
        }
        Ok(applied)
    }

    fn undo(&mut self, store: &mut Store) -> Result<Applied, EditError> {
        let steps = store.generator.recipe().undo_steps;
        let done = self.done.pop_back().ok_or(EditError::NothingToUndo { steps })?;
        self.bytes -= done.record.bytes();
        self.undone.push(done.entry);
        let (mut applied, _) = done.record.put_back(store);
        applied.outcome = Outcome {
            removed_m3: done.added.total() - done.removed.total(),
            removed: done.added.clone(),
            added: done.removed.clone(),
            reverts: Some(done.number),
            ..applied.outcome
        };
        Ok(applied)
    }
}
