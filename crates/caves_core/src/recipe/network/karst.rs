//! What a designer asks of karst. The seed then grows it.

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::{
    navigate::Player,
    recipe::{Bounds, Gauge, Recipe},
    setting::{Path, Verdict},
    space::SectorCoord,
};

/// Passages that grow as water finds its way through limestone. The level's links are its main streams.
///
/// Counts are for each hectare of the level's plan, from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Karst {
    /// Streams that come in from above, on each hectare.
    pub sinks: f32,
    /// The heights at which the water has stood, from 1 to 8. Each leaves a storey of passages.
    pub water_tables: u32,
    /// Flood ways that leave a passage and join it again, on each hectare.
    pub loops: f32,
    /// Blind passages and chimneys, on each hectare.
    pub dead_ends: f32,
    /// Chambers where the roof has fallen in, on each hectare.
    pub halls: f32,
    /// The least and greatest width of a hall in metres, from 4 to 200. Each is cut down to fit the level,
    /// and to 128 voxels.
    pub hall_width: (f32, f32),
    /// How thickly fallen blocks lie in a hall, from 0 to 1.
    pub blocks: f32,
    /// The width of the least trickle's passage and of the main stream's, in metres from 0 to 64. They are
    /// kept between 2.5 voxels and one and a half times `spacing`.
    pub width: (f32, f32),
    /// From one joint to the next, and from one bed to the next, in metres from 1 to 200. It is raised to
    /// 10 voxels, and to what the player's walkways need to pass each other.
    pub spacing: f32,
    /// How steeply the beds dip, in degrees from 0 to 30. They dip the same way as a
    /// [`Geology`](crate::Geology)'s.
    pub dip: f32,
    /// How much streams wind between joints, from 0 to 1.
    pub meander: f32,
    /// How deeply the walls are ribbed and scalloped, in metres from 0 to 16. It is cut down to 4 voxels.
    pub roughness: f32,
}

impl Default for Karst {
    fn default() -> Self {
        Self {
            sinks: 5.0,
            water_tables: 3,
            loops: 5.0,
            dead_ends: 16.0,
            halls: 1.6,
            hall_width: (24.0, 40.0),
            blocks: 0.6,
            width: (1.3, 6.0),
            spacing: 7.5,
            dip: 6.0,
            meander: 0.6,
            roughness: 1.0,
        }
    }
}

impl Karst {
    /// Its `spacing`, raised to what the voxels and the walkways need.
    pub(crate) fn spacing_for(&self, gauge: &Gauge, voxel_size: f32) -> f32 {
        self.spacing.max(10.0 * voxel_size).max(3.0 * gauge.apart)
    }

    /// How far its junctions keep from walls and protected rock, in metres.
    pub(crate) fn margin(player: &Player, voxel_size: f32) -> f32 {
        player.height + 2.5 * voxel_size
    }

    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        let counts = [
            ("sinks", self.sinks),
            ("loops", self.loops),
            ("dead_ends", self.dead_ends),
            ("halls", self.halls),
        ];
        counts.into_iter().try_for_each(|(field, count)| path.field(field).within(count, 0.0..=100.0))?;
        path.field("water_tables").within(self.water_tables, 1..=8)?;
        path.field("hall_width").range(self.hall_width, 4.0..=200.0)?;
        path.field("blocks").within(self.blocks, 0.0..=1.0)?;
        path.field("width").range(self.width, 0.0..=64.0)?;
        path.field("spacing").within(self.spacing, 1.0..=200.0)?;
        path.field("dip").within(self.dip, 0.0..=30.0)?;
        path.field("meander").within(self.meander, 0.0..=1.0)?;
        path.field("roughness").within(self.roughness, 0.0..=16.0)
    }

    pub(super) fn validate(&self, path: &Path, recipe: &Recipe, home: SectorCoord) -> Verdict {
        let spacing = self.spacing_for(&recipe.gauge(home), recipe.voxel_size);
        let margins = 2.0 * Self::margin(&recipe.player, recipe.voxel_size);
        let (min, max) = Bounds::new(recipe, home).hollow();
        let (across, deep) = ((max - min).xz().min_element(), max.y - min.y);
        let (least_across, least_deep) = (3.0 * spacing + margins, spacing + margins);
        path.require(
            across >= least_across && deep >= least_deep,
            format_args!("set"),
            format_args!(
                "with joints and beds {spacing:.1} m apart it needs rock {least_across:.1} m across and \
                 {least_deep:.1} m deep, and has {across:.1} and {deep:.1}: raise sector_chunks"
            ),
        )
    }
}
