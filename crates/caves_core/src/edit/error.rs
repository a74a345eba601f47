//! Why an edit is refused.

use glam::Vec3;

use crate::{
    sector::{PropId, VeinId},
    space::Shape,
};

/// Why an edit was refused. The cave is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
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
    /// The brush is over [`MAX_BRUSH_REACH`](crate::MAX_BRUSH_REACH).
    #[error("the brush reaches {reach} m from its middle; the limit is {limit} m")]
    TooLarge {
        /// In metres.
        reach: f32,
        /// In metres.
        limit: f32,
    },
    /// The brush is beyond [`MAX_REACH`](crate::MAX_REACH).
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
    /// The cave has no such prop.
    #[error("sector {} has no prop {}", .0.sector, .0.index)]
    NoSuchProp(PropId),
}

pub(super) fn require_amount(name: &'static str, value: f32) -> Result<(), EditError> {
    (0.0..=f32::MAX).contains(&value).then_some(()).ok_or(EditError::BadAmount { name, value })
}
