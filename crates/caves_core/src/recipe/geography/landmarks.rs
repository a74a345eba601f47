//! The kinds of rare place that span many sectors, and the plots that they stand in.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{
    recipe::{Extent, Recipe, geology::DEEPEST},
    setting::{Path, Verdict},
};

/// The most that a landmark may measure, in voxels.
const LARGEST: f32 = 8192.0;

/// One kind of landmark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LandmarkRecipe {
    /// What queries call it. Several kinds may share a name.
    pub name: String,
    /// Its share of the landmarks, against the other weights. From 0.001 to a million.
    pub weight: f32,
    /// The least and greatest depth of its floor, in metres from the top of the whole cave.
    pub metres_down: (f32, f32),
    /// Its shape.
    pub form: LandmarkForm,
}

impl Default for LandmarkRecipe {
    fn default() -> Self {
        let form = LandmarkForm::Hall(Hall::default());
        Self { name: "landmark".into(), weight: 1.0, metres_down: (100.0, 120.0), form }
    }
}

/// The shape of a landmark. Each measure is a mean, from 12 to 8,192 voxels unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LandmarkForm {
    /// A dome over a shallow bowl.
    Hall(Hall),
    /// A tall, winding rift that pinches out at each end.
    Chasm(Chasm),
    /// A level, winding gallery, with water in its channel.
    River(River),
}

/// See [`LandmarkForm::Hall`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hall {
    /// From wall to wall, in metres.
    pub width: f32,
    /// From floor to roof at its middle, in metres.
    pub height: f32,
    /// Pillars of rock that stand round its middle, up to 16.
    pub pillars: u32,
}

impl Default for Hall {
    fn default() -> Self {
        Self { width: 150.0, height: 40.0, pillars: 5 }
    }
}

/// See [`LandmarkForm::Chasm`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chasm {
    /// From end to end in a straight line, in metres. It is at least `width`.
    pub length: f32,
    /// From wall to wall, in metres.
    pub width: f32,
    /// From floor to roof at its middle, in metres.
    pub height: f32,
}

impl Default for Chasm {
    fn default() -> Self {
        Self { length: 340.0, width: 22.0, height: 90.0 }
    }
}

/// See [`LandmarkForm::River`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct River {
    /// From end to end in a straight line, in metres. It is at least `width`.
    pub length: f32,
    /// From wall to wall, in metres.
    pub width: f32,
    /// From its banks to its roof, in metres.
    pub height: f32,
    /// From bank to bank, in metres from 6 voxels to half of `width`.
    pub channel_width: f32,
    /// From the banks down to the level bed, in metres from 2 voxels to half of `channel_width`.
    pub channel_depth: f32,
}

impl Default for River {
    fn default() -> Self {
        Self { length: 400.0, width: 24.0, height: 14.0, channel_width: 10.0, channel_depth: 2.0 }
    }
}

impl LandmarkForm {
    /// Its length, width and height, in metres.
    pub(crate) fn measures(&self) -> [f32; 3] {
        match *self {
            Self::Hall(Hall { width, height, .. }) => [width, width, height],
            Self::Chasm(Chasm { length, width, height })
            | Self::River(River { length, width, height, .. }) => [length, width, height],
        }
    }

    /// Half the sides of a rectangle that holds it, with its bends and bays: along it, and across.
    pub(crate) fn footprint(&self) -> Vec2 {
        let [length, width, _] = self.measures();
        match self {
            Self::Hall(_) => Vec2::splat(0.65 * width),
            Self::Chasm(_) | Self::River(_) => Vec2::new(0.53 * length, 1.8 * width),
        }
    }

    /// The side of a square that holds it, whichever way it is turned.
    fn span(&self) -> f32 {
        2.0 * if let Self::Hall(_) = self { self.footprint().x } else { self.footprint().length() }
    }

    /// From its floor down to the bed of its channel, in metres.
    pub(crate) fn channel_depth(&self) -> f32 {
        if let Self::River(river) = self { river.channel_depth } else { 0.0 }
    }
}

impl Recipe {
    /// The size in x and z of the plot that holds one landmark. A bounded cave is a whole number of them.
    pub(crate) fn landmark_plot(&self) -> Vec2 {
        let size = self.grid().sector_size().xz();
        let spacing = self.geography.as_ref().map_or(f32::MAX, |geography| geography.landmark_spacing);
        match self.extent {
            Extent::Bounded => size / (size / spacing).floor().max(Vec2::ONE),
            Extent::Endless => Vec2::splat(spacing),
        }
    }
}

impl LandmarkRecipe {
    pub(super) fn check_limits(&self, path: &Path, recipe: &Recipe) -> Verdict {
        path.field("name").name(&self.name)?;
        path.field("weight").within(self.weight, 0.001..=1e6)?;
        path.field("metres_down").range(self.metres_down, 0.0..=DEEPEST)?;
        let (path, voxel, [length, width, height]) =
            (path.field("form"), recipe.voxel_size, self.form.measures());
        path.field("width").within(width, 12.0 * voxel..=LARGEST * voxel)?;
        path.field("height").within(height, 12.0 * voxel..=LARGEST * voxel)?;
        path.field("length").within(length, width..=LARGEST * voxel)?;
        match self.form {
            LandmarkForm::Hall(hall) => path.field("pillars").within(hall.pillars, 0..=16)?,
            LandmarkForm::Chasm(_) => {}
            LandmarkForm::River(River { channel_width, channel_depth, .. }) => {
                path.field("channel_width").within(channel_width, 6.0 * voxel..=width / 2.0)?;
                path.field("channel_depth").within(channel_depth, 2.0 * voxel..=channel_width / 2.0)?;
            }
        }
        let (span, plot) = (self.form.span(), recipe.landmark_plot().min_element());
        path.require(
            span <= plot,
            format_args!("{span:.0} m across, with its bends"),
            format_args!(
                "it must fit in {plot:.0} m, which `landmark_spacing` and a bounded cave's width decide"
            ),
        )
    }

    pub(super) fn validate(&self, path: &Path, recipe: &Recipe) -> Verdict {
        let (path, depths, [.., height]) =
            (path.field("metres_down"), self.metres_down, self.form.measures());
        let reason = format_args!("its floor must lie deeper than its height of {height} m");
        path.require(depths.0 > height, depths, reason)?;
        let bottom = recipe.grid().sector_size().y * recipe.sectors().size().y as f32;
        let deepest = bottom - self.form.channel_depth() - 4.0 * recipe.voxel_size;
        path.require(
            depths.1 <= deepest,
            depths,
            format_args!("the cave has room for a floor down to {deepest} m"),
        )
    }
}
