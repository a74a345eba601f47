//! Rubble, soda straws, grass and small crystals near each camera. They share a few meshes, and the materials
//! of their walls and veins, so Bevy draws them as instances.

mod instances;
mod nearby;

use bevy::prelude::*;
use caves_core::DetailKind;
pub(super) use instances::ATTRIBUTE_DETAIL;
pub use nearby::StrewnDetails;

use super::{crystals, dressing};
use crate::{
    cave::{CaveSystems, keep_while_loaded},
    light::flood,
};

/// How far from each 3D camera a cave has [details](CaveDetail). Every [`Cave`](crate::Cave) has one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct DrawDetails {
    /// In the cave's metres: 28 by default, and at most 4 chunks. The smaller end sooner. With 0,
    /// there are none, and they cost nothing.
    pub range: f32,
}

impl Default for DrawDetails {
    fn default() -> Self {
        Self { range: 28.0 }
    }
}

/// A clump of something finer than a voxel: a child of its [`CaveChunk`](crate::CaveChunk). It has no collider,
/// and goes when its rock is dug.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, opaque)]
pub struct CaveDetail {
    /// What it is.
    pub kind: DetailKind,
}

pub(super) fn plugin(app: &mut App) {
    keep_while_loaded::<StrewnDetails>(app);
    let strew = nearby::strew.after(dressing::dress).after(crystals::grow).after(flood);
    app.add_systems(PostUpdate, strew.run_if(nearby::is_wanted).in_set(CaveSystems::Show));
}
