//! What is dug or filled.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{EditError, error::require_amount};
use crate::space::{Grid, MAX_REACH, Shape, turn};

/// The furthest a brush may reach from its middle along any axis, in voxels: 32 m at 0.5 m voxels.
pub const MAX_BRUSH_REACH: f32 = 64.0;

/// The least radius that holds a sample wherever it lies, in voxels: just over half a cell's diagonal.
const LEAST_RADIUS: f32 = 0.9;
/// What a radius grows by, in voxels. A sample right on the surface is then inside a dig, as it is inside a fill.
const TIE: f32 = 0.001;
/// What a box grows by, in voxels. A sample on the face between two boxes is then inside both.
const BOX_OVERLAP: f32 = 0.01;

/// The shape that an edit works in, at once or gradually. One that could slip between samples is grown until it
/// cannot, to about a voxel across; one of no size does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brush {
    /// Where it works, in metres.
    pub shape: Shape,
    /// How many metres each sample moves towards what the whole shape would give. Repeats add up,
    /// however small. With `None` the whole shape changes at once. Where rock is taken away, it is
    /// divided by that rock's hardness.
    pub strength: Option<f32>,
    /// The hardest rock that it can dig, smooth, flatten or paint. With `None` that is all but the rock
    /// which nothing digs.
    #[serde(default)]
    pub power: Option<f32>,
}

impl From<Shape> for Brush {
    fn from(shape: Shape) -> Self {
        Self { shape, strength: None, power: None }
    }
}

impl Brush {
    /// A ball, in metres.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Shape::Sphere { center, radius }.into()
    }

    /// Everything within `radius` of a line segment, in metres.
    pub fn capsule(start: Vec3, end: Vec3, radius: f32) -> Self {
        Shape::Capsule { start, end, radius }.into()
    }

    /// A box along the axes, in metres. [`Shape::Box`] can be turned.
    pub fn cuboid(center: Vec3, half_size: Vec3) -> Self {
        Shape::Box { center, half_size, rotation: Vec3::ZERO }.into()
    }

    /// The same brush, working only `metres` at a time, as a heat beam melts ice.
    #[must_use]
    pub fn gradual(self, metres: f32) -> Self {
        Self { strength: Some(metres), ..self }
    }

    /// The same brush, leaving alone any rock whose [hardness](crate::Material::hardness) is over `power`.
    #[must_use]
    pub fn with_power(self, power: f32) -> Self {
        Self { power: Some(power), ..self }
    }

    /// The shape that is really drawn on samples `voxel` metres apart, unless it has no size.
    pub(super) fn drawn_shape(&self, voxel: f32) -> Option<Shape> {
        let mut shape = self.shape;
        match &mut shape {
            Shape::Sphere { radius, .. } | Shape::Capsule { radius, .. } => {
                *radius = (*radius > 0.0).then(|| radius.max(LEAST_RADIUS * voxel) + TIE * voxel)?;
            }
            Shape::Box { half_size, rotation, .. } => {
                let least = turn(*rotation).transpose().abs() * Vec3::splat(voxel / 2.0);
                *half_size =
                    (half_size.min_element() > 0.0).then(|| half_size.max(least) + BOX_OVERLAP * voxel)?;
            }
        }
        Some(shape)
    }

    /// Whether a cave of this scale would take it.
    pub fn validate(&self, grid: Grid) -> Result<(), EditError> {
        let (places, sizes) = match self.shape {
            Shape::Sphere { center, radius } => ([center; 2], Vec3::splat(radius)),
            Shape::Capsule { start, end, radius } => ([start, end], Vec3::splat(radius)),
            Shape::Box { center, half_size, rotation } => ([center, rotation], half_size),
        };
        if !places.iter().all(|place| place.length_squared().is_finite()) {
            return Err(EditError::NotFinite(self.shape));
        }
        sizes.to_array().into_iter().try_for_each(|size| require_amount("size", size))?;
        require_amount("strength", self.strength.unwrap_or(0.0))?;
        require_amount("power", self.power.unwrap_or(0.0))?;
        let (min, max) = self.shape.bounds();
        let (reach, limit) =
            (((max - min).max_element() / 2.0).max(sizes.max_element()), MAX_BRUSH_REACH * grid.voxel_size);
        if reach > limit {
            return Err(EditError::TooLarge { reach, limit });
        }
        let (position, limit) = (min.midpoint(max), MAX_REACH as f32 * grid.voxel_size);
        (position.abs().max_element() <= limit).then_some(()).ok_or(EditError::TooFar { position, limit })
    }
}
