//! Light that belongs to the cave: from crystals, glowing liquids and materials, lamps, and the sky.
//!
//! It is kept for cells of 2³ samples, and passes from one to the next only where their air meets. A chunk's
//! light is a function of the cells and sources round it, so flooding those near a change gives just what
//! flooding them all would.

mod cell;
mod cube;
mod daylight;
mod emitters;
mod map;
mod reading;
mod shining;
mod source;
mod sparse;
mod survey;
mod tile;
mod value;
mod window;

pub(crate) use daylight::daylight_after;
pub(crate) use emitters::crystal_lamp;
pub use map::LightMap;
pub use source::Lamp;
pub use value::{Light, PackedLight};
