//! What a player sees: which air is drawn, its meshes and their shade, and what is in sight.

mod calcite;
mod crystals;
mod drawing;
mod reveal;
mod shading;
mod sight;
mod turf;

pub(crate) use calcite::calcite_on;
pub use crystals::{Cluster, VeinLook};
pub(crate) use drawing::Scene;
pub use drawing::View;
pub(crate) use reveal::Reveal;
pub(crate) use shading::ambient_light;
pub(crate) use sight::chunks_in_sight;
pub(crate) use turf::{Turf, turf_on};
