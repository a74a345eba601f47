//! The built-in [`Step`](crate::Step)s. Every setting has a default, and lengths are in cells.
//!
//! | job | steps |
//! |---|---|
//! | carve | [`Cellular`], [`Perlin`], [`Walk`], [`Tunnel`], [`Bsp`], [`Rooms`] |
//! | reshape | [`Erode`], and [`Cellular`] with no `fill` |
//! | clean up | [`DropRooms`], [`DropPillars`], [`KeepLargest`], [`JoinRooms`] |

mod any_step;
mod bsp;
mod cellular;
mod drop_pillars;
mod drop_rooms;
mod erode;
mod floor_plan;
mod join_rooms;
mod keep_largest;
mod perlin;
mod rooms;
mod tunnel;
mod walk;

pub use any_step::{AnyStep, CustomStep};
pub use bsp::Bsp;
pub use cellular::{Cellular, Neighbourhood, Rule};
pub use drop_pillars::DropPillars;
pub use drop_rooms::DropRooms;
pub use erode::Erode;
pub use join_rooms::JoinRooms;
pub use keep_largest::KeepLargest;
pub use perlin::Perlin;
pub use rooms::Rooms;
pub use tunnel::{Heading, Tunnel};
pub use walk::Walk;
