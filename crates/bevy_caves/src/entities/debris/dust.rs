//! What is left of a crumb.

use bevy::prelude::*;
use caves_core::{MaterialId, Piece};

use crate::cave::{CavePart, Frame};

/// The most puffs that a cave has at once.
pub(super) const MOST_PUFFS: usize = 64;

/// A puff of dust, where a crumb was cut free or a piece crumbled: a child of its cave.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, opaque)]
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility))]
#[non_exhaustive]
pub struct Dust {
    /// The cave.
    pub cave: Entity,
    /// What most of the rock was.
    pub material: MaterialId,
    /// The radius of a ball of that much rock, in metres at the cave's own scale.
    pub radius: f32,
    /// From 0 to 1, when it despawns.
    pub age: f32,
}

impl Dust {
    /// How long a puff lasts.
    pub const SECONDS: f32 = 1.5;

    /// Turns `piece` to dust at a point in the cave's frame.
    pub(super) fn spawn(commands: &mut Commands, cave: Entity, frame: Frame, piece: &Piece, at: Vec3) {
        let Some((material, _)) = piece.materials.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let dust = Self { cave, material, radius: radius_of(piece), age: 0.0 };
        CavePart::reserve(commands, cave)
            .try_insert((dust, frame.child(cave, Transform::from_translation(at))));
    }
}

/// The radius of a ball of the same volume.
pub(super) fn radius_of(piece: &Piece) -> f32 {
    (piece.volume_m3 / Sphere::new(1.0).volume()).cbrt()
}
