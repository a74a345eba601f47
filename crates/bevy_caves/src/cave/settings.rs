//! Budgets for each frame.

use bevy::prelude::*;

/// How much work each cave may do in a frame.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Default)]
pub struct CaveSettings {
    /// Chunks of a newly opened region to reveal. Those that a brush touches are outside this budget.
    pub revealed_per_frame: usize,
    /// Chunks to bring into view as viewers move and levels load.
    pub streamed_per_frame: usize,
    /// Whether each camera skips the chunks that no air lets it see.
    pub cull_hidden_chunks: bool,
}

impl Default for CaveSettings {
    fn default() -> Self {
        Self { revealed_per_frame: 2, streamed_per_frame: 4, cull_hidden_chunks: true }
    }
}
