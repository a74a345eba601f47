//! Applying one machine's edits on the others, and noticing when they drift apart.

use serde::Serialize;
use twox_hash::XxHash3_64;

use super::SequencedEdit;
use crate::{CaveWorld, ChunkCoord, Edit, EditError, Generator, Outcome, field::Chunk};

/// Why a [`SequencedEdit`] did not replay.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReplayError {
    /// Edits before it are missing. The cave is as it was.
    #[error("edit {found} came before edit {expected}: replay those between first, or load a snapshot")]
    Gap {
        /// The sequence number that is due.
        expected: u32,
        /// The one that came.
        found: u32,
    },
    /// The cave already has it, perhaps from a snapshot. The cave is as it was, and it is safe to go on.
    #[error("edit {found} is a repeat; the next is edit {expected}")]
    Repeat {
        /// The sequence number that is due.
        expected: u32,
        /// The one that came.
        found: u32,
    },
    /// It is not an edit that this cave accepts. The cave is as it was.
    #[error(transparent)]
    Refused(#[from] EditError),
    /// It was applied, and the cave is not the sender's.
    #[error("after edit {sequence} the cave differs from the sender's: load a snapshot")]
    Desync {
        /// The edit that showed it.
        sequence: u32,
    },
}

impl CaveWorld {
    /// [Applies](Self::apply) an edit, and gives what to send to the other machines.
    pub fn publish(&mut self, edit: &Edit) -> Result<(Outcome, SequencedEdit), EditError> {
        let sequence = self.edit_count as u32;
        let outcome = self.apply(edit)?;
        Ok((outcome, SequencedEdit { sequence, check: self.state_hash() as u16, edit: *edit }))
    }

    /// Applies an edit that another machine [published](Self::publish), with the outcome it had there.
    pub fn replay(&mut self, message: &SequencedEdit) -> Result<Outcome, ReplayError> {
        let (expected, found) = (self.edit_count as u32, message.sequence);
        match found.wrapping_sub(expected) as i32 {
            0 => {}
            1.. => return Err(ReplayError::Gap { expected, found }),
            _ => return Err(ReplayError::Repeat { expected, found }),
        }
        let outcome = self.apply(&message.edit)?;
        (self.state_hash() as u16 == message.check)
            .then_some(outcome)
            .ok_or(ReplayError::Desync { sequence: found })
    }

    /// A running hash of the seed, the recipe and what each edit did: its outcome, and every sample of
    /// the chunks it changed. Reading it is free. It does not depend on which sectors are loaded or drawn.
    pub fn state_hash(&self) -> u64 {
        self.state_hash.0
    }
}

/// See [`CaveWorld::state_hash`].
#[derive(Clone, Copy)]
pub(crate) struct StateHash(pub(super) u64);

impl StateHash {
    pub fn new(generator: &Generator) -> Self {
        let mut hash = Self(generator.seed().0);
        hash.add(generator.recipe());
        hash
    }

    pub fn add_chunk(&mut self, coord: ChunkCoord, chunk: &Chunk) {
        self.add(&(coord, XxHash3_64::oneshot(chunk.dense().samples.as_flattened())));
    }

    pub fn add_outcome(&mut self, Outcome { removed_m3, opened, mined, unsupported }: &Outcome) {
        let opened: Vec<_> = opened.iter().map(|it| (it.region, it.breach, it.volume_m3)).collect();
        let mined: Vec<_> = mined.iter().map(|it| (it.vein, &it.mineral, it.amount, it.integrity)).collect();
        self.add(&(removed_m3, opened, mined, unsupported));
    }

    fn add(&mut self, value: &impl Serialize) {
        self.0 = XxHash3_64::oneshot(&postcard::to_stdvec(&(self.0, value)).expect("it is plain data"));
    }
}
