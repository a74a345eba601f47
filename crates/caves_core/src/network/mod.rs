//! Centrelines of passages. Saves depend on them, so what they give for a resolved recipe must never change.

mod centreline;
mod drawn;
mod karst;
mod search;
mod site;

pub use centreline::{KarstHall, Network};
pub(crate) use drawn::drawn;
pub(crate) use karst::grown;
pub(crate) use site::{Course, Plan, Site, Wish, relief_depth};
