//! What a cave remembers of its edits.

use std::collections::VecDeque;

use serde::Serialize;
use twox_hash::XxHash3_64;

use super::{Clock, ReplayError, SequencedEdit, recipe_hash::recipe_hash};
use crate::{
    edit::{Applied, Author, Edit, EditError, Entry, Journal, Outcome},
    generate::Generator,
    store::Store,
};

/// How many of the latest edits can be told from others of the same number.
pub(crate) const REMEMBERED: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct History {
    pub edit_count: u64,
    /// A running hash of the seed, the recipe and what each edit did.
    pub state_hash: u64,
    /// A fingerprint of each of the latest edits, oldest first.
    pub recent: VecDeque<u32>,
    pub journal: Journal,
    pub clock: Clock,
}

impl History {
    pub fn new(generator: &Generator) -> Self {
        let mut history = Self { state_hash: generator.seed().0, ..Self::default() };
        history.hash(&recipe_hash(generator.recipe()));
        history
    }

    /// Applies the next edit, and gives what it did and its message.
    pub fn apply(
        &mut self,
        store: &mut Store,
        author: Author,
        edit: Edit,
    ) -> Result<(Applied, SequencedEdit), EditError> {
        let applied = self.journal.apply(store, Entry { edit, author, number: self.edit_count })?;
        self.hash_changes(store, &applied);
        let ticks = std::mem::take(&mut self.clock).ticks();
        let message = SequencedEdit {
            sequence: self.edit_count as u32,
            check: self.state_hash as u16,
            edit,
            author,
            ticks,
        };
        self.edit_count += 1;
        if self.recent.len() >= REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(fingerprint(&message));
        Ok((applied, message))
    }

    fn hash_changes(&mut self, store: &Store, applied: &Applied) {
        for &coord in &applied.changed {
            let place = store.locate(coord);
            self.hash(&(
                coord,
                place.map(|(sector, index)| XxHash3_64::oneshot(sector.field.chunks[index].dense().bytes())),
            ));
            if let Some(paint) =
                place.map(|(sector, index)| sector.traces.paint(index)).filter(|it| !it.is_empty())
            {
                self.hash(&XxHash3_64::oneshot(paint.rows().as_flattened()));
            }
        }
        let Outcome { removed_m3, removed, added, opened, mined, unsupported, taken, .. } = &applied.outcome;
        if !store.generator.recipe().materials.is_empty() {
            self.hash(&[removed, added].map(|volumes| volumes.iter().collect::<Vec<_>>()));
        }
        let opened: Vec<_> = opened.iter().map(|it| (it.region, it.breach, it.volume_m3)).collect();
        let mined: Vec<_> = mined.iter().map(|it| (it.vein, &it.mineral, it.amount, it.integrity)).collect();
        self.hash(&(removed_m3, opened, mined, unsupported, taken));
        if store.liquids.hash != 0 {
            self.hash(&store.liquids.hash);
        }
    }

    /// Whether `message` is the edit that comes next.
    pub fn expect(&self, message: &SequencedEdit) -> Result<(), ReplayError> {
        let (expected, found) = (self.edit_count as u32, message.sequence);
        let age = match expected.wrapping_sub(found) as i32 {
            0 => return Ok(()),
            ..0 => return Err(ReplayError::Gap { expected, found }),
            age => age as usize,
        };
        // One too old to check is safe to pass over: had it differed, so would the hash in each later one.
        match self.recent.len().checked_sub(age).map(|index| self.recent[index]) {
            Some(own) if own != fingerprint(message) => Err(ReplayError::Conflict { sequence: found }),
            _ => Err(ReplayError::Repeat { expected, found }),
        }
    }

    fn hash(&mut self, value: &impl Serialize) {
        let bytes = postcard::to_stdvec(&(self.state_hash, value)).expect("it is plain data");
        self.state_hash = XxHash3_64::oneshot(&bytes);
    }
}

fn fingerprint(message: &SequencedEdit) -> u32 {
    XxHash3_64::oneshot(&message.to_bytes()) as u32
}
