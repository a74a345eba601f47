//! Rock beyond the chunks that are shown, in tiles that grow coarser with distance.
//!
//! Every tile is the mesher's own mesh of one field, with its inner vertices merged. Those on its border stay as
//! they are, so it meets any other tile, and any real chunk, exactly. In that field a sector is *known*, and has
//! its real samples, or else is bare ground over solid rock.
//!
//! Lengths are in voxels, except in what is public.

mod building;
mod census;
mod layout;
mod lids;
mod mesh;
mod outline;
mod request;
mod rock;
mod shading;
mod sight;
mod sketch;
mod tile;
mod tracing;
mod view;

pub use lids::Lids;
pub use mesh::FarMesh;
pub use request::{FarEye, FarRequest};
pub use tile::FarTile;
pub use view::{FarUpdate, FarView};
