//! Anchors whose place the seed chooses.

mod placing;

use caves_seed::Seed;
use glam::Vec3;
pub(crate) use placing::Placed;
use placing::{Ground, Miss};
use serde::{Deserialize, Serialize};

use super::{Level, Recipe, places::FURTHEST};
use crate::{
    setting::{Path, Verdict},
    space::SectorCoord,
};

/// In a level.
pub(super) const MAX_SEEDED_ANCHORS: usize = 128;
const MAX_DISTANCES: usize = 16;
/// A recipe is refused if none of this many seeds can place its anchors.
const TRIAL_SEEDS: u64 = 4;

/// Where the seed may put an [`Anchor`](super::Anchor). It keeps clear of protected rock, pinned rooms and other
/// anchors where it can, and prefers the height of a level's [flat floors](super::FlatFloors).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Anywhere {
    /// The lowest and highest corners of a box that it lies in, in metres in the level's frame.
    pub within: Option<(Vec3, Vec3)>,
    /// The highest and lowest that it may be, from 0 at the level's top to 1 at its floor.
    pub depth: (f32, f32),
    /// Up to 16 other anchors of its level, each with the most metres that it may be from that one.
    pub near: Vec<(String, f32)>,
    /// Up to 16 more, each with the least.
    pub far_from: Vec<(String, f32)>,
}

impl Default for Anywhere {
    fn default() -> Self {
        Self { within: None, depth: (0.0, 1.0), near: Vec::new(), far_from: Vec::new() }
    }
}

impl Anywhere {
    /// Each list of distances, with the name of its field.
    fn distances(&self) -> [(&'static str, &[(String, f32)]); 2] {
        [("near", &self.near), ("far_from", &self.far_from)]
    }

    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        if let Some((min, max)) = self.within {
            let (path, corners) = (path.field("within"), [min.to_array(), max.to_array()]);
            path.all_within(corners.as_flattened(), -FURTHEST..=FURTHEST)?;
            path.require(min.cmple(max).all(), corners, "the lowest corner must come first")?;
        }
        path.field("depth").range(self.depth, 0.0..=1.0)?;
        for (field, distances) in self.distances() {
            for (path, (_, metres)) in path.field(field).items(distances, MAX_DISTANCES)? {
                path.within(*metres, 0.0..=FURTHEST)?;
            }
        }
        Ok(())
    }

    fn validate_names(&self, path: &Path, own: &str, level: &Level) -> Verdict {
        for (field, distances) in self.distances() {
            for (path, distance @ (name, _)) in path.field(field).items(distances, MAX_DISTANCES)? {
                let reason = format_args!("this level has no other anchor named {name:?}");
                path.require(name != own && level.anchor(name).is_some(), distance, reason)?;
                let is_moved = level.is_placed_by_stage(name) || level.is_placed_by_stage(own);
                let reason = "terrain or a floor plan places one of the two, after the distance is measured";
                path.require(!is_moved, distance, reason)?;
            }
        }
        Ok(())
    }
}

impl Recipe {
    /// `path` is that of the level's anchors.
    pub(super) fn validate_seeded_anchors(&self, path: &Path, home: SectorCoord) -> Verdict {
        let level = self.level_of(home);
        let path_of = |number: usize| path.item(number).field("anywhere");
        for (number, anchor) in level.anchors().iter().enumerate() {
            let Some(anywhere) = &anchor.anywhere else { continue };
            anywhere.validate_names(&path_of(number), &anchor.name, level)?;
        }
        let Some(ground) = Ground::new(self, home) else { return Ok(()) };
        let misses: Option<Vec<Miss>> =
            (0..TRIAL_SEEDS).map(|seed| ground.place(Seed(seed)).misses.into_iter().next()).collect();
        let Some(&Miss { anchor, lacks_room }) = misses.as_ref().and_then(|misses| misses.first()) else {
            return Ok(());
        };
        let fault = match lacks_room {
            true => "has no room for the player in its box and depth, between the protected rock",
            false => "cannot be as near to and as far from the others as they all ask",
        };
        let name = &level.anchors()[anchor].name;
        path_of(anchor).require(false, format_args!("out of reach"), format_args!("anchor {name:?} {fault}"))
    }
}
