//! What a search may spend, and what it gives.

use glam::Vec3;

use crate::setting::RecipeError;

/// A way through the cave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// The middle of the agent's body in metres, from start to goal, to be joined by straight lines.
    /// A walker's points follow the floor, half its height above it.
    pub points: Vec<Vec3>,
}

impl Path {
    /// In metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }

    /// The point `distance` metres along it, or its end if it is shorter. `None` if it has no points.
    pub fn point_at(&self, mut distance: f32) -> Option<Vec3> {
        for leg in self.points.windows(2) {
            let length = leg[0].distance(leg[1]);
            if distance < length {
                return Some(leg[0].move_towards(leg[1], distance.max(0.0)));
            }
            distance -= length;
        }
        self.points.last().copied()
    }
}

/// A place on the rock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// In metres.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
}

/// The most places a search may visit. For a walker a place is a voxel of floor, and for the rest a
/// block four voxels wide. The default, 50,000, is more than a default level holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u32);

impl Default for Budget {
    fn default() -> Self {
        Self(50_000)
    }
}

/// Why there is no path. Positions are in metres.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPath {
    /// An end is NaN or infinite.
    #[error("`{name}` is {value}; it must be finite")]
    NotFinite {
        /// Which end.
        name: &'static str,
        /// What it is.
        value: Vec3,
    },
    /// One of the agent's values is out of range.
    #[error(transparent)]
    BadAgent(RecipeError),
    /// The start is in rock, or is not loaded, or has no room or footing for the agent near it.
    #[error("the agent has no room or no footing at the start")]
    NoStart,
    /// As [`NoStart`](Self::NoStart), for the goal.
    #[error("the agent has no room or no footing at the goal")]
    NoGoal,
    /// The ends are in different regions. This takes no search.
    #[error("no air joins the start to the goal")]
    Separate,
    /// Air joins the ends, but every way is too tight or too steep.
    #[error("every way is too tight or too steep; the agent can get as far as {nearest:.1}")]
    Unreachable {
        /// The place nearest to the goal that it can reach.
        nearest: Vec3,
    },
    /// The straight line between the ends crosses more than a search may load: 8,192 chunks.
    #[error("the ends are too far apart; a search loads at most 8,192 chunks")]
    TooFar,
    /// The [`Budget`] ran out. There may yet be a way.
    #[error("the search ran out of budget; it got as far as {nearest:.1}")]
    OverBudget {
        /// The place nearest to the goal that the search reached.
        nearest: Vec3,
    },
}
