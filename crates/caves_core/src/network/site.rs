//! What a network is planned from, and what comes of it.

use caves_seed::Seed;
use glam::Vec3;

use super::Network;
use crate::{
    navigate::Player,
    recipe::{Bounds, Gauge},
};

/// A sector as its recipe has it, before any stage runs. Positions are metres in its level's frame.
#[derive(Clone, PartialEq)]
pub(crate) struct Site {
    pub world_seed: Seed,
    /// The sector's own, which is the same for every attempt.
    pub seed: Seed,
    pub voxel_size: f32,
    pub player: Player,
    pub gauge: Gauge,
    pub bounds: Bounds,
    pub walkable: bool,
    /// The links that passages should serve.
    pub wishes: Vec<Wish>,
    /// Points along the walkways of its portals, where the middle of the player passes.
    pub walkways: Vec<Vec3>,
}

/// A link between two anchors or portals.
#[derive(Clone, PartialEq)]
pub(crate) struct Wish {
    pub names: [String; 2],
    pub ends: [Vec3; 2],
    /// Whether a passage may be its route. A walkway to a portal is left to the worms.
    pub takes_route: bool,
}

/// A network, and the links that it has a way for.
#[derive(Default)]
pub(crate) struct Plan {
    pub network: Network,
    pub courses: Vec<Course>,
}

/// The way of a link through a network. On a walkable level it is gentle enough to walk.
pub(crate) struct Course {
    /// Its place in the site's `wishes`.
    pub wish: usize,
    /// From the link's first end to its second.
    pub points: Vec<Vec3>,
}

impl Site {
    /// The least width or height of a passage whose samples are sure to be joined, in metres.
    pub(super) fn tightest(&self) -> f32 {
        2.5 * self.voxel_size
    }
}

/// How deeply a recipe's `roughness` eats into the walls of a passage, in metres.
pub(crate) fn relief_depth(roughness: f32, voxel_size: f32) -> f32 {
    roughness.min(4.0 * voxel_size)
}
