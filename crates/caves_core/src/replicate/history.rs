//! What a cave remembers of its edits.

use std::collections::VecDeque;

use serde::Serialize;
use twox_hash::XxHash3_64;

use super::{ReplayError, SequencedEdit, recipe_hash::recipe_hash};
use crate::{
    edit::{Applied, Edit, Outcome},
    field::Voxels,
    generate::Generator,
    store::Store,
};

/// How many of the latest edits can be told from others of the same number.
pub(crate) const REMEMBERED: usize = 1024;

#[derive(Clone)]
pub(crate) struct History {
    pub edit_count: u64,
    /// A running hash of the seed, the recipe and what each edit did.
    pub state_hash: u64,
    /// A fingerprint of each of the latest edits, oldest first.
    pub recent: VecDeque<u32>,
}

impl History {
    pub fn new(generator: &Generator) -> Self {
        let mut history = Self { edit_count: 0, state_hash: generator.seed().0, recent: VecDeque::new() };
        history.hash(&recipe_hash(generator.recipe()));
        history
    }

    /// Adds an edit that was just applied to `store`, and gives its message.
    pub fn record(&mut self, edit: &Edit, applied: &Applied, store: &Store) -> SequencedEdit {
        for &coord in &applied.changed {
            self.hash(&(coord, store.chunk(coord).map(|chunk| XxHash3_64::oneshot(chunk.dense().bytes()))));
        }
        let Outcome { removed_m3, opened, mined, unsupported, taken } = &applied.outcome;
        let opened: Vec<_> = opened.iter().map(|it| (it.region, it.breach, it.volume_m3)).collect();
        let mined: Vec<_> = mined.iter().map(|it| (it.vein, &it.mineral, it.amount, it.integrity)).collect();
        self.hash(&(removed_m3, opened, mined, unsupported, taken));

        let message =
            SequencedEdit { sequence: self.edit_count as u32, check: self.state_hash as u16, edit: *edit };
        self.edit_count += 1;
        if self.recent.len() >= REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(fingerprint(&message));
        message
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
