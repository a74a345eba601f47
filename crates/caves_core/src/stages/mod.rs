//! The built-in stages, one to a module. `Pipeline` gives their order.

mod anchors;
mod caverns;
mod checks;
mod props;
mod protection;
mod regions;
mod veins;
mod worms;

pub(crate) use anchors::anchors;
pub(crate) use caverns::caverns;
pub(crate) use checks::checks;
pub(crate) use props::props;
pub(crate) use protection::protection;
pub(crate) use regions::regions;
pub(crate) use veins::veins;
pub(crate) use worms::{tunnel_radii, worms};
