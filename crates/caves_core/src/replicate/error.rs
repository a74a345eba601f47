//! Why an edit from another machine is not taken.

use crate::edit::EditError;

/// Why a [`SequencedEdit`](super::SequencedEdit) did not replay.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// Edits before it are missing. The cave is as it was.
    #[error("edit {found} came before edit {expected}: replay those between first, or load a snapshot")]
    Gap {
        /// The sequence number that is due.
        expected: u32,
        /// The one that came.
        found: u32,
    },
    /// The cave already has this very edit, perhaps from a snapshot. The cave is as it was, and it is safe to go on.
    #[error("edit {found} is a repeat; the next is edit {expected}")]
    Repeat {
        /// The sequence number that is due.
        expected: u32,
        /// The one that came.
        found: u32,
    },
    /// The cave has another edit under that number, such as one made on this machine alone. The cave is as
    /// it was.
    #[error("edit {sequence} is not the one that this cave has under that number: load a snapshot")]
    Conflict {
        /// The number that both have.
        sequence: u32,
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
