//! What a player asks of the server.

use bevy::prelude::*;
use bevy_caves::{Brush, Edit};

/// Write one on a client to act. The server is told only this, and not an edit, so that a client cannot
/// choose its own tool.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    /// A swing of the pick at a point in the cave's frame.
    Swing(Vec3),
    /// Taking back the latest edit, if it is this player's.
    Undo,
}

impl Wish {
    /// Both sides make the very same edit of it, which is how the server's settles the client's prediction.
    pub fn edit(self) -> Edit {
        match self {
            Self::Swing(at) => Edit::Dig(Brush::sphere(at, 1.1).with_power(3.0)),
            Self::Undo => Edit::Undo,
        }
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Swing(at) => at.to_array().map(f32::to_le_bytes).concat(),
            Self::Undo => vec![0],
        }
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        match bytes.as_chunks() {
            (&[x, y, z], []) => Some(Self::Swing([x, y, z].map(f32::from_le_bytes).into())),
            ([], [0]) => Some(Self::Undo),
            _ => None,
        }
    }
}
