//! What each sample of rock is made of: its geology and its biome's, a mission's walls, what edits have painted, and then protection.

mod biomes;
mod layers;
mod paint;
mod protection;
mod reading;
pub(crate) mod shell;
mod soil;
mod volumes;
mod walls;

pub use layers::VertexMaterial;
pub(crate) use protection::{Protection, distance_to_protected, is_protected};
pub(crate) use reading::{host, may_hold, read, sole_generated, sole_material};
pub(crate) use volumes::Tally;
pub use volumes::Volumes;
pub(crate) use walls::{at_point, at_vertices, in_mesh, on_ground};
