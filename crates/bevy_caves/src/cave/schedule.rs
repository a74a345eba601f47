//! The order of the plugin's work in a frame.

use bevy::prelude::*;

/// The plugin's work. All but the first and last run in this order in `PostUpdate`, before transforms
/// propagate and physics steps, so an edit made in `Update` is seen and felt in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaveSystems {
    /// In `PreUpdate`: fires [`CaveReady`](crate::CaveReady) and the results of saving.
    Announce,
    /// Starts work for caves that changed, and swaps in those that are finished.
    Generate,
    /// Lets liquids flow, and loads and unloads sectors round viewers and bodies.
    Stream,
    /// Moves what has [`StartAt`](crate::StartAt) or [`Chase`](crate::Chase), writes
    /// [`CaveChanged`](crate::CaveChanged), and spawns and rebuilds chunks, veins and props.
    Show,
    /// Builds colliders near bodies.
    Colliders,
    /// In `PostUpdate`, after Bevy's own culling: hides what rock hides.
    Cull,
}
