//! The map of what a player has seen: a bit for every second sample each way, and light meshes of it.

mod looking;
mod map;
mod meshing;
mod tile;

pub use looking::Sweep;
pub(crate) use looking::{EFFORT_PER_FRAME, has_seen, look};
pub(crate) use map::SeenMap;
pub use meshing::MapDetail;
pub(crate) use meshing::map_mesh;
pub(crate) use tile::Tile;
