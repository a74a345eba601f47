//! Budgets for each frame.

use bevy::prelude::*;
use caves_core::FarRequest;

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
    /// How far real chunks are shown round a [viewer](crate::CaveViewer) with a far view, in metres: 64 by default,
    /// and up to 12 chunks.
    pub detail_radius: f32,
    /// How far the rock of a far view may be from its true place, in radians as the viewer sees it. From 0.0005 to
    /// 0.05. The default, 0.0023, is 3 pixels of 1,080 in a view of 45°.
    pub far_error: f32,
}

impl Default for CaveSettings {
    fn default() -> Self {
        Self {
            revealed_per_frame: 2,
            streamed_per_frame: 4,
            cull_hidden_chunks: true,
            detail_radius: 64.0,
            far_error: FarRequest::default().error,
        }
    }
}
