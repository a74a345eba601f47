use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Recipe;
use crate::setting::{Path, Verdict};

/// Hills and sky in the upper part of the first level. Heights are metres from the level's top, so
/// they are negative.
///
/// The anchor `entrance` is moved outdoors, and a ramp leads from it to a new anchor, `mouth`, which
/// takes over its links.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    /// The lowest and highest ground. There must be room for the player above it, and for tunnels beneath.
    pub height: (f32, f32),
    /// The size of the largest hills in metres, from 4 voxels to 4,096 m.
    pub wavelength: f32,
    /// Layers of detail, each half the size of the last. From 1 to 8.
    pub octaves: u32,
    /// The least rock between a cave and the sky in metres, from 2 to 64 voxels.
    pub cover: f32,
    /// The lowest and highest ground that the entrance may stand on. Left out, any will do.
    pub entrance_height: Option<(f32, f32)>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self { height: (-14.0, -4.0), wavelength: 80.0, octaves: 3, cover: 2.0, entrance_height: None }
    }
}

impl Terrain {
    /// The part of `entrance_height` that the ground can reach.
    pub(crate) fn entrance_band(&self) -> (f32, f32) {
        let (low, high) = self.entrance_height.unwrap_or(self.height);
        (low.max(self.height.0), high.min(self.height.1))
    }

    /// The heights of ground that leave the player room above it, and twice that beneath its cover.
    pub(super) fn allowed_heights(&self, recipe: &Recipe) -> RangeInclusive<f32> {
        let headroom = recipe.headroom();
        self.cover + 2.0 * headroom - recipe.grid().sector_size().y..=-headroom
    }

    pub(super) fn check_limits(&self, path: &Path, recipe: &Recipe) -> Verdict {
        let (voxel, depth) = (recipe.voxel_size, recipe.grid().sector_size().y);
        path.field("wavelength").within(self.wavelength, 4.0 * voxel..=4096.0)?;
        path.field("octaves").within(self.octaves, 1..=8)?;
        path.field("cover").within(self.cover, 2.0 * voxel..=64.0 * voxel)?;
        let (height, allowed) = (path.field("height"), self.allowed_heights(recipe));
        let reason = format_args!(
            "a level {depth} m deep has no room for the player both above the ground and beneath its cover: \
             add to sector_chunks"
        );
        height.require(!allowed.is_empty(), self.height, reason)?;
        height.range(self.height, allowed)?;
        let Some(asked) = self.entrance_height else { return Ok(()) };
        let (path, (low, high)) = (path.field("entrance_height"), self.entrance_band());
        path.range(asked, -depth..=0.0)?;
        path.require(
            low <= high,
            asked,
            format_args!("it must overlap the ground's height, {:?}", self.height),
        )
    }
}
