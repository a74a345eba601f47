//! Liquids. A pool is some samples of air and a volume: all its layers are full but the top one, so it has one
//! level. Whole units of volume pass from pool to pool through the openings between, and a pool with no
//! opening is never looked at.

mod body;
mod cells;
mod flow;
mod levelling;
mod outlets;

mod pouring;
mod quenching;
mod reshaping;
mod state;
mod streams;
mod tick;
mod tile;

pub(crate) use body::{Basin, Body, UNIT};
pub(crate) use cells::{Cells, Flood};
pub(crate) use flow::{Flow, Ground};
use outlets::Target;
pub(crate) use reshaping::Leak;
pub(crate) use state::{BodyId, Buried, Liquids, MOST_SPRINGS, Spring, Totals};
pub use tick::TICKS_PER_SECOND;
pub(crate) use tile::{Tile, TileKey};
