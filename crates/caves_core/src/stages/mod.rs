//! The built-in stages, one to a module. `Pipeline` gives their order.

mod anchors;
mod automaton;
mod caverns;
mod checks;
mod dripstone;
mod floor_plan;
mod ledges;
mod loose_rock;
mod mission;
mod props;
mod protection;
mod regions;
mod rooms;
mod side_tunnels;
mod terrain;
mod veins;
mod ways_back;
mod worms;

pub(crate) use anchors::anchors;
pub(crate) use automaton::automaton;
pub(crate) use caverns::caverns;
pub(crate) use checks::checks;
pub(crate) use dripstone::dripstone;
pub(crate) use floor_plan::floor_plan;
pub(crate) use ledges::ledges;
pub(crate) use loose_rock::loose_rock;
pub(crate) use mission::{mission_rooms, mission_ways, open_gate};
pub(crate) use props::props;
pub(crate) use protection::protection;
pub(crate) use regions::regions;
pub(crate) use rooms::rooms;
pub(crate) use side_tunnels::side_tunnels;
pub(crate) use terrain::{ground, terrain};
pub(crate) use veins::veins;
pub(crate) use ways_back::ways_back;
pub(crate) use worms::worms;
