//! An edit with a brush, checked and made ready to draw.

use glam::Vec3;

use super::{Brush, Edit, EditError};
use crate::{
    field::{BAND, STEPS_PER_VOXEL},
    recipe::MaterialId,
    space::{Grid, GridBox, Shape},
    store::Store,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Dig,
    /// With no material, it lays each sector's own rock.
    Fill(Option<MaterialId>),
    Paint(MaterialId),
    Smooth,
    /// The unit normal of the plane.
    Flatten(Vec3),
}

pub(super) struct Tool {
    pub action: Action,
    /// What is really drawn, in the cave's frame.
    pub shape: Shape,
    pub power: Option<f32>,
    /// If it is gradual, how many steps a sample of hardness 1 moves.
    pub steps: Option<f32>,
    /// From 0 to 1. It goes round by the golden ratio over successive edits, so that amounts too small
    /// for a step still add up, with nothing to store.
    dither: f64,
}

impl Tool {
    /// `None` if the edit has no brush, or one of no size. `number` edits came before it.
    pub fn new(store: &Store, edit: &Edit, number: u64) -> Result<Option<Self>, EditError> {
        let Some(brush) = edit.brush() else { return Ok(None) };
        brush.validate(store.grid)?;
        let materials = store.generator.materials();
        let to_lay = |material: MaterialId| match material {
            _ if material == materials.bedrock() => Err(EditError::Bedrock),
            _ if usize::from(material.0) < materials.len() => Ok(material),
            _ => Err(EditError::no_such_material(material.0, materials)),
        };
        let action = match *edit {
            Edit::Fill(_) => Action::Fill(None),
            Edit::FillWith { material, .. } => Action::Fill(Some(to_lay(material)?)),
            Edit::Paint { material, .. } => Action::Paint(to_lay(material)?),
            Edit::Smooth(_) => Action::Smooth,
            Edit::Flatten { normal, .. } => {
                Action::Flatten(normal.try_normalize().ok_or(EditError::BadNormal(normal))?)
            }
            _ => Action::Dig,
        };
        let voxel = store.grid.voxel_size;
        let steps = brush.strength.map(|metres| metres / voxel * STEPS_PER_VOXEL);
        let dither = (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f64 / f64::from(1 << 24);
        Ok(brush.drawn_shape(voxel).map(|shape| Self { action, shape, power: brush.power, steps, dither }))
    }

    /// The furthest that a sample of this hardness may move, in whole steps.
    #[inline]
    pub fn limit(&self, hardness: f32) -> u8 {
        self.steps.map_or(u8::MAX, |steps| (f64::from(steps / hardness) + self.dither) as u8)
    }

    pub fn takes_rock(&self) -> bool {
        matches!(self.action, Action::Dig | Action::Smooth | Action::Flatten(_))
    }

    pub fn lays_rock(&self) -> bool {
        matches!(self.action, Action::Fill(_) | Action::Smooth | Action::Flatten(_))
    }
}

/// The samples that drawing `shape` may read or change.
pub(super) fn samples_near(grid: Grid, shape: &Shape) -> GridBox {
    let (min, max) = shape.bounds();
    grid.samples_around(min, max).grown(BAND as i32 + 1)
}

/// The sectors of the cave that a brush could change, falling rock aside.
pub(crate) fn sectors_under(store: &Store, brush: &Brush) -> GridBox {
    let shape = brush.drawn_shape(store.grid.voxel_size).unwrap_or(brush.shape);
    store.grid.sectors_over(samples_near(store.grid, &shape)).overlap(store.generator.sectors())
}
