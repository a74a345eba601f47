//! What generation found out about a sector.

use std::time::Duration;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{PlacedRoom, Portal};
use crate::{
    recipe::{Anchor, Recipe},
    space::SectorCoord,
};

/// The record of how a sector was made. Edits do not change it. Positions are metres in the cave's frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// How many subseeds were tried.
    pub attempts: u32,
    /// The share of its samples that were cave air, from 0 to 100.
    pub volume_percent: f32,
    /// The share of its samples that were sky above terrain, from 0 to 100.
    pub sky_percent: f32,
    /// The threshold used, which `Auto` picked if the recipe left it to.
    pub threshold: f32,
    /// The checks that even the best attempt failed. Empty if every promise holds.
    pub unmet: Vec<Unmet>,
    /// Its anchors.
    pub anchors: Vec<Anchor>,
    /// The names of those that no chain of links joins to where the player starts. They fail no check,
    /// since an anchor may be meant as a secret, or be reached by a lift.
    #[serde(default)]
    pub out_of_reach: Vec<String>,
    /// Its tunnels into neighbouring sectors.
    pub portals: Vec<Portal>,
    /// Its rooms, with their doors and markers.
    #[serde(default)]
    pub rooms: Vec<PlacedRoom>,
    /// The proof of each link. A link between levels has a route on each, to and from its portal.
    pub routes: Vec<Route>,
    /// Open air with room for the player: the first open anchor, if there is one.
    pub start: Option<Vec3>,
    /// How long each stage of the kept attempt took.
    #[serde(skip)]
    pub times: Vec<StageTime>,
}

impl Survey {
    /// Fills in [`out_of_reach`](Self::out_of_reach), which saves do not hold since it follows from the rest.
    pub(crate) fn with_reach(mut self, recipe: &Recipe, coord: SectorCoord) -> Self {
        // Routes to different caverns all have the same name for their end.
        let routes = self.routes.iter().filter(|route| route.to != Route::CAVERN);
        let ends = routes.map(|route| [route.from.as_str(), route.to.as_str()]);
        self.out_of_reach = recipe.out_of_reach(coord, &self.anchors, ends);
        self
    }
}

/// How long a stage took.
#[derive(Clone, Debug)]
pub struct StageTime {
    /// The stage.
    pub name: String,
    /// Time by the clock.
    pub time: Duration,
}

/// A way along which the player's upright capsule fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// An anchor, a portal, or a door, as in `"crypt 1/north"`.
    pub from: String,
    /// The same, or `"cavern"` for an anchor or a door that has no link.
    pub to: String,
    /// The capsule's centre, in metres. Empty if no way was found.
    pub points: Vec<Vec3>,
}

impl Route {
    /// The far end of the route from an anchor that has no link.
    pub(crate) const CAVERN: &str = "cavern";

    /// Points along it, both ends included, no more than `gap` metres apart.
    pub(crate) fn every(&self, gap: f32) -> impl Iterator<Item = Vec3> {
        Self::steps(&self.points, gap)
    }

    /// As [`every`](Self::every), for any line through `points`.
    pub(crate) fn steps(points: &[Vec3], gap: f32) -> impl Iterator<Item = Vec3> {
        let legs = points.windows(2).flat_map(move |leg| {
            let steps = (leg[0].distance(leg[1]) / gap) as usize + 1;
            (0..steps).map(move |step| leg[0].lerp(leg[1], step as f32 / steps as f32))
        });
        legs.chain(points.last().copied())
    }
}

/// A check that failed. Its message says what to change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unmet {
    /// There is too much air, or too little.
    #[error(
        "the level is {percent:.1} % air, outside {least} to {most} %: widen volume_percent, or {}",
        if percent < least {
            "carve more, with caverns on and their threshold lower if it is Fixed"
        } else {
            "carve less, with smaller anchors and tunnels, a higher automaton fill, or a higher threshold if it is Fixed"
        }
    )]
    Volume {
        /// What there is, from 0 to 100.
        percent: f32,
        /// The least allowed.
        least: f32,
        /// The most allowed.
        most: f32,
    },
    /// No tunnel could be laid.
    #[error(
        "there is no way from {from:?} to {to:?}: move them, shrink the protected rock between, or allow more air"
    )]
    NoRoute {
        /// Where it should start.
        from: String,
        /// Where it should end.
        to: String,
    },
    /// The player does not fit along a tunnel.
    #[error(
        "the way from {from:?} to {to:?} is too tight at {at:.1}: keep protected rock and added rock away from it"
    )]
    TooTight {
        /// Where it starts.
        from: String,
        /// Where it ends.
        to: String,
        /// The first place that the player does not fit, in metres in the cave's frame.
        at: Vec3,
    },
    /// A route on a walkable level has nothing to stand on.
    #[error(
        "the way from {from:?} to {to:?} has no floor at {at:.1}: move anchors apart, and remove no rock after the worms"
    )]
    NoFloor {
        /// Where it starts.
        from: String,
        /// Where it ends.
        to: String,
        /// The first place that the player would fall, in metres in the cave's frame.
        at: Vec3,
    },
    /// A route on a walkable level is steeper than the player's `max_slope`.
    #[error(
        "the way from {from:?} to {to:?} is too steep at {at:.1}: move anchors apart, and away from protected rock"
    )]
    TooSteep {
        /// Where it starts.
        from: String,
        /// Where it ends.
        to: String,
        /// The first place that the player cannot climb, in metres in the cave's frame.
        at: Vec3,
    },
    /// A level with `no_traps` has floor that the player can get to and not leave.
    #[error(
        "{percent:.1} % of the floor in reach has no way back, as at {at:.1}: allow more attempts, or move protected rock away"
    )]
    Trapped {
        /// The share of the floor in reach, from 0 to 100.
        percent: f32,
        /// One such place, in metres in the cave's frame.
        at: Vec3,
    },
    /// A way that was made after a lake's bed has cut through its shore.
    #[error("the lake bed at {at:.1} does not hold its lake: allow more attempts, or lower bed_radius")]
    Leaky {
        /// The middle of its surface, in metres in the cave's frame.
        at: Vec3,
    },
    /// The seed found no place for an anchor that is all that its `anywhere` asks. It lies at the nearest found.
    #[error(
        "there is no place for anchor {anchor:?}: widen its box and depth, or loosen `near` and `far_from`"
    )]
    NoPlace {
        /// Its name.
        anchor: String,
    },
    /// A pool could not place the least number of its rooms.
    #[error(
        "there is space for only {placed} of the {wanted} rooms of rooms[{pool}], and not for {room:?}: ask for fewer or smaller rooms, or make the level larger"
    )]
    NoRoom {
        /// The pool's place in its level's `rooms`.
        pool: u32,
        /// The last room that was tried.
        room: String,
        /// How many were placed.
        placed: u32,
        /// The least of its `count`.
        wanted: u32,
    },
    /// The seed could not plan all that a mission asks for.
    #[error("the mission has only {found}: raise sector_chunks or its rooms, or ask for less")]
    Mission {
        /// Such as `"1 of 2 loops"`.
        found: String,
    },
    /// A lock can be passed without its key.
    #[error(
        "the wall round what a lock guards has a hole at {at:.1}: keep your own stages from carving there"
    )]
    Bypass {
        /// In metres in the cave's frame.
        at: Vec3,
    },
    /// A mission's secret can be reached with no digging, or is full of rock.
    #[error("{secret:?} is not a sealed room: keep your own stages away from it")]
    Unsealed {
        /// Its name.
        secret: String,
    },
    /// A game's own stage could not use its settings, place its prop or pass its check.
    #[error("{check:?} is not met: {reason}")]
    Custom {
        /// The name of the check, the stage or the prop.
        check: String,
        /// What is wrong.
        reason: String,
    },
}
