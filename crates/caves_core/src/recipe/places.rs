use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Anywhere;
use crate::{
    navigate::Player,
    setting::{Path, Verdict},
    space::Grid,
};

// The anchors that terrain and floor plans place.
pub(crate) const ENTRANCE: &str = "entrance";
pub(crate) const MOUTH: &str = "mouth";
pub(crate) const GATE: &str = "gate";
pub(crate) const EXIT: &str = "exit";

/// The furthest that anything in a level may lie from its corner, in metres.
pub(super) const FURTHEST: f32 = 10_000.0;

/// A named sphere of air, where the game needs room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Anchor {
    /// What links and the game call it. Unique within its level.
    pub name: String,
    /// Its centre in metres: x and z from the level's corner, and y, which is negative, from its top.
    pub position: Vec3,
    /// Lets the seed choose its centre, and `position` is then ignored. Up to 128 in a level may have this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anywhere: Option<Anywhere>,
    /// In metres, up to 128 voxels.
    pub radius: f32,
    /// Whether its region is open from the start, as an entrance is.
    pub open: bool,
}

impl Default for Anchor {
    fn default() -> Self {
        Self::new(ENTRANCE, Vec3::new(8.0, -5.0, 8.0), 2.0)
    }
}

impl Anchor {
    /// An anchor that is not open of itself.
    pub fn new(name: impl Into<String>, position: Vec3, radius: f32) -> Self {
        Self { name: name.into(), position, anywhere: None, radius, open: false }
    }

    /// How far below its centre a walkable level would have its floor: low enough for a wide one, and high
    /// enough for a safe drop from the middle.
    pub(crate) fn floor_drop(&self, player: &Player) -> f32 {
        (0.6 * self.radius).min(1.2 * player.height)
    }

    pub(crate) fn check_limits(&self, path: &Path, grid: Grid) -> Verdict {
        path.field("name").name(&self.name)?;
        path.field("radius").within(self.radius, 0.0..=128.0 * grid.voxel_size)?;
        if let Some(anywhere) = &self.anywhere {
            return anywhere.check_limits(&path.field("anywhere"));
        }
        let (name, at, size) = (&self.name, self.position, grid.sector_size());
        let level = at + Vec3::Y * size.y;
        path.field("position").require(
            level.cmpge(Vec3::ZERO).all() && level.cmple(size).all(),
            at.to_array(),
            format_args!(
                "anchor {name:?} must lie in the level: x from 0 to {}, y from -{} to 0, z from 0 to {}",
                size.x, size.y, size.z
            ),
        )
    }
}

/// Rock that generation leaves solid and digging cannot remove. In metres, in the level's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Protected {
    /// The level's four sides, this thick.
    Walls(f32),
    /// Its floor, this thick.
    Floor(f32),
    /// Its top, this thick.
    Top(f32),
    /// An upright shaft through the whole level.
    Cylinder {
        /// Its x and z.
        center: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// A ball.
    Sphere {
        /// Its middle.
        center: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// A box along the axes.
    Box {
        /// Its lowest corner.
        min: Vec3,
        /// Its highest corner.
        max: Vec3,
    },
}

impl Protected {
    pub(super) fn check_limits(&self, path: &Path, size: Vec3) -> Verdict {
        let place = |field, point: &[f32]| path.field(field).all_within(point, -FURTHEST..=FURTHEST);
        let round = |center: &[f32], radius| {
            place("center", center)?;
            path.field("radius").within(radius, 0.0..=FURTHEST)
        };
        match *self {
            Self::Walls(thickness) => path.within(thickness, 0.0..=size.x.min(size.z) / 2.0),
            Self::Floor(thickness) | Self::Top(thickness) => path.within(thickness, 0.0..=size.y),
            Self::Cylinder { center, radius } => round(center.as_ref(), radius),
            Self::Sphere { center, radius } => round(center.as_ref(), radius),
            Self::Box { min, max } => {
                place("min", min.as_ref())?;
                place("max", max.as_ref())?;
                path.require(min.cmple(max).all(), self, "min must not be above max")
            }
        }
    }
}
