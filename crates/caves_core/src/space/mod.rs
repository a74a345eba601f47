//! Typed coordinates and boxes of them, faces, and shapes.

mod coords;
mod faces;
mod grid;
mod grid_box;
mod ground;
mod points;
mod pose;
mod shape;
mod triangle;

pub use coords::{CHUNK_SIZE, ChunkCoord, MAX_CHUNKS, MAX_REACH, SectorCoord};
pub(crate) use faces::{CORNERS, FACE_STEPS, faces_in};
pub use grid::Grid;
pub(crate) use grid::split;
pub use grid_box::GridBox;
pub(crate) use ground::Ground;
pub(crate) use points::{LANES, Points, picked};
pub use pose::Pose;
pub use shape::Shape;
pub(crate) use shape::{RoundedBox, direction, greater, turn};
pub(crate) use triangle::{Crossing, Triangle};
