//! Where biomes, districts and landmarks lie, as functions of position. Nothing is stored.
//!
//! Saves depend on it: what it gives for a resolved recipe must never change. What is found at one point
//! never depends on which others are asked about.

mod biome_map;
mod body;
mod curves;
mod districts;
mod landmark;
mod plots;
mod territories;

pub(crate) use biome_map::{BiomeMap, Share};
pub(crate) use body::Column;
pub(crate) use curves::{ease, lesser, rounded_max};
pub(crate) use districts::District;
pub use landmark::Landmark;
pub(crate) use plots::Plots;
