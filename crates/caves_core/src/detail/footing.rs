//! Telling whether the rock under a detail is as it was.

use glam::{I16Vec3, IVec3};

use crate::{
    field::{Field, SOLID, Voxels},
    space::GridBox,
};

/// How far a detail reaches from its root, in metres.
const REACH: f32 = 0.5;
/// The most that this may be in samples. A chunk is redrawn after any edit so near to it.
const MOST_REACH: i32 = 3;

/// The wall round a sample of air, in the level's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footing {
    air: I16Vec3,
    /// That sample, which tells how far off the wall is.
    value: u8,
    /// Which of the 3³ samples round it are rock.
    rock: u32,
}

impl Footing {
    pub fn new(field: &Field, air: IVec3) -> Self {
        let stride = ((REACH / field.grid.voxel_size).round() as i32).clamp(1, MOST_REACH);
        let around = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter();
        let rock =
            around.fold(0, |bits, step| bits << 1 | u32::from(field.value(air + step * stride) >= SOLID));
        Self { air: air.as_i16vec3(), value: field.value(air), rock }
    }

    pub fn air(self) -> IVec3 {
        self.air.as_ivec3()
    }

    pub fn holds(self, field: &Field) -> bool {
        Self::new(field, self.air()) == self
    }
}
