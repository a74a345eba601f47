//! Changes to a cave, as small plain values.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Grid, MAX_REACH, PropId, RegionId, Shape, VeinId};

/// The furthest a brush may reach from its middle along any axis, in voxels: 32 m at 0.5 m voxels.
pub const MAX_BRUSH_REACH: f32 = 64.0;

/// One change to a cave. The same edits in the same order give the same cave on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Removes rock, unless it is protected.
    Dig(Brush),
    /// Adds rock.
    Fill(Brush),
    /// Damages a vein.
    Mine {
        /// The vein.
        vein: VeinId,
        /// How much integrity it loses; it starts with 1.
        damage: f32,
    },
}

/// A shape to dig or fill, at once or gradually.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brush {
    /// Where it works, in metres.
    pub shape: Shape,
    /// How many metres each sample moves towards what the whole shape would give. Repeats add up,
    /// however small. With `None` the whole shape changes at once.
    pub strength: Option<f32>,
}

impl From<Shape> for Brush {
    fn from(shape: Shape) -> Self {
        Self { shape, strength: None }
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

pub(crate) fn require_amount(name: &'static str, value: f32) -> Result<(), EditError> {
    (0.0..=f32::MAX).contains(&value).then_some(()).ok_or(EditError::BadAmount { name, value })
}

/// Why an edit was refused. The cave is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    /// A position or a rotation is NaN, infinite or absurd.
    #[error("the brush is not at a finite place: {0:?}")]
    NotFinite(Shape),
    /// A size, a strength or a damage is negative, NaN or infinite.
    #[error("the {name} is {value}; it must be a finite number, 0 or more")]
    BadAmount {
        /// Which it is.
        name: &'static str,
        /// What it is.
        value: f32,
    },
    /// The brush is over [`MAX_BRUSH_REACH`].
    #[error("the brush reaches {reach} m from its middle; the limit is {limit} m")]
    TooLarge {
        /// In metres.
        reach: f32,
        /// In metres.
        limit: f32,
    },
    /// The brush is beyond [`MAX_REACH`].
    #[error("the brush is at {position}; the limit is {limit} m from the origin")]
    TooFar {
        /// In metres.
        position: Vec3,
        /// In metres, on each axis.
        limit: f32,
    },
    /// The cave has no such vein.
    #[error("sector {} has no vein {}", .0.sector, .0.index)]
    NoSuchVein(VeinId),
}

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Cubic metres of rock removed. Negative for a fill.
    pub removed_m3: f32,
    /// The sealed caves it broke into.
    pub opened: Vec<Opened>,
    /// The veins it damaged, or dug out of the wall.
    pub mined: Vec<Mined>,
    /// The props whose rock it dug away.
    pub unsupported: Vec<PropId>,
}

/// A sealed cave that was broken into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opened {
    /// What the region was called while it was sealed.
    pub region: RegionId,
    /// The sample of its air that digging reached first, in metres.
    pub breach: Vec3,
    /// Its volume before the dig, in cubic metres.
    pub volume_m3: f32,
}

/// Damage to a vein.
#[derive(Clone, Debug, PartialEq)]
pub struct Mined {
    /// The vein.
    pub vein: VeinId,
    /// Where it is, in metres.
    pub position: Vec3,
    /// The name of its mineral.
    pub mineral: String,
    /// How many crystals came off. It may be none.
    pub amount: u8,
    /// What is left, from 0 to 1.
    pub integrity: f32,
}
