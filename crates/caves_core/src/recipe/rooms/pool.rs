//! How a level picks and places rooms.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Footprint;
use crate::{
    recipe::Recipe,
    space::{Pose, RoundedBox, SectorCoord},
};

/// Some of a level's rooms. The seed picks each, turns it and places it, in every sector of an endless cave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoomPool {
    /// Up to 256 names of the recipe's [rooms](super::Room), each with a weight from 0 to a million.
    pub pool: Vec<(String, f32)>,
    /// The least and most to place. Those past the least are left out if there is no space.
    pub count: (u32, u32),
    /// The highest and lowest that a room's middle may be, from 0 at the level's top to 1 at its floor.
    pub depth: (f32, f32),
    /// Pins one room's origin here, in metres in the level's frame. An endless cave has it in its middle
    /// column only.
    pub position: Option<Vec3>,
    /// Pins each room's [turn](Pose::turn), in degrees from -360 to 360.
    pub turn: Option<f32>,
}

impl Default for RoomPool {
    fn default() -> Self {
        Self { pool: Vec::new(), count: (1, 1), depth: (0.0, 1.0), position: None, turn: None }
    }
}

impl RoomPool {
    /// One of the room called `name`, anywhere.
    pub fn of(name: impl Into<String>) -> Self {
        Self { pool: vec![(name.into(), 1.0)], ..Self::default() }
    }

    /// The names and weights of the rooms that can be picked.
    pub(crate) fn offered(&self) -> impl Iterator<Item = (&str, f32)> {
        self.pool.iter().filter(|(_, weight)| *weight > 0.0).map(|(name, weight)| (&**name, *weight))
    }
}

impl Recipe {
    /// All that the pinned rooms of `sector` could take up, with their porches, whatever the seed picks.
    pub(crate) fn reserved_for_rooms(&self, sector: SectorCoord) -> Vec<RoundedBox> {
        let pools = self.layout_of(sector).rooms.iter().filter(|_| self.is_home(sector));
        let reserved = pools.filter_map(|pool| {
            let (position, gauge) = (pool.position?, self.gauge(sector));
            let rooms = pool.offered().filter_map(|(name, _)| self.room(name));
            let boxes =
                rooms.map(|room| Footprint::new(room, &gauge, self.voxel_size).posed_bounds(Pose::default()));
            let (mut min, mut max) = super::box_round(boxes.flat_map(|(min, max)| [min, max]))?;
            if pool.turn.is_none() {
                let reach = min.abs().max(max.abs()).with_y(0.0).length();
                (min, max) = (Vec3::splat(-reach).with_y(min.y), Vec3::splat(reach).with_y(max.y));
            }
            let pose = Pose { position, turn: pool.turn.unwrap_or(0.0) };
            Some(RoundedBox::around((min, max), gauge.apart).posed(pose))
        });
        reserved.collect()
    }
}
