//! The message itself.

use bevy::prelude::*;
use caves_core::{ChunkCoord, GridBox, SectorCoord};

/// Something in a cave has changed. The plugin's own meshes, entities and colliders follow these
/// messages, and so can a game's own renderer, physics or navmesh.
///
/// Read them in `PostUpdate` after [`CaveSystems::Show`](crate::CaveSystems::Show), and what you build
/// changes in the same frame as the rock. [`LoadedCave`](crate::LoadedCave) has the new state.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct CaveChanged {
    /// The cave.
    pub cave: Entity,
    /// What changed.
    pub change: Change,
}

/// A chunk's [`map_mesh`](caves_core::CaveWorld::map_mesh) may differ, for a game that draws its own minimap.
/// After [`Change::Replaced`], start again from [`map_chunks`](caves_core::CaveWorld::map_chunks).
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapChanged {
    /// The cave.
    pub cave: Entity,
    /// The chunk, which need not be loaded.
    pub chunk: ChunkCoord,
}

/// What changed in a cave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// It is a new cave, or the first. Drop all that you built for the old one: the new one's sectors
    /// and chunks are listed next.
    Replaced,
    /// Its palettes or colours are new. Its rock is the same.
    Restyled,
    /// A sector was loaded.
    SectorLoaded {
        /// The sector.
        sector: SectorCoord,
    },
    /// A chunk came into view, with its veins and props.
    ChunkShown {
        /// The chunk.
        chunk: ChunkCoord,
    },
    /// A chunk in view must be meshed again.
    ChunkChanged {
        /// The chunk.
        chunk: ChunkCoord,
    },
    /// The veins or props of a chunk in view may differ.
    FixturesChanged {
        /// The chunk.
        chunk: ChunkCoord,
    },
    /// A chunk went out of view, with its veins and props.
    ChunkHidden {
        /// The chunk.
        chunk: ChunkCoord,
    },
    /// What bodies collide with may have changed shape, in view or not.
    Reshaped {
        /// Where. They lie in one chunk, and a cell is named by its lowest sample.
        cells: GridBox,
    },
}
