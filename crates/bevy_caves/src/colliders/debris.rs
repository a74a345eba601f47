//! Getting debris ready to be a body.

use bevy::{ecs::system::SystemParam, prelude::*};
use caves_core::Piece;

use super::packing::{Ball, Packing};
use crate::{
    cave::LoadedCave,
    entities::{AwaitsBody, Debris, Guided},
};

/// Stands in for the roughness that balls lack, so that a round stone comes to rest.
pub(super) const ANGULAR_DAMPING: f32 = 0.8;
/// How fast a new piece turns, in radians a second. With no turn, a stalactite lands on its tip and stands.
const SPIN: f32 = 0.7;
/// The fastest that this moves any part of it, in metres a second.
const RIM_SPEED: f32 = 1.0;

/// A piece whose balls are all found.
pub(super) struct Loose<'a> {
    pub cave: Entity,
    /// In world space.
    pub center: Vec3,
    pub scale: f32,
    /// At the cave's own scale.
    pub balls: &'a [Ball],
    piece: &'a Piece,
}

impl Loose<'_> {
    pub fn spin(&self) -> Vec3 {
        let reach =
            self.balls.iter().map(|ball| ball.center.length() + ball.radius).fold(0.0, f32::max) * self.scale;
        // Any level axis will do, if neighbours differ.
        let axis = Quat::from_rotation_y(7.0 * self.piece.center.element_sum()) * Vec3::X;
        axis * SPIN.min(RIM_SPEED / reach)
    }

    /// What parry's `from_trimesh` gives for the whole piece, which its balls do not fill.
    pub fn mass<T>(&self, density: f32, from_trimesh: impl Fn(f32, &[Vec3], &[[u32; 3]]) -> T) -> T {
        let mesh = &self.piece.mesh;
        let vertices: Vec<Vec3> = mesh.positions.iter().map(|&at| Vec3::from(at) * self.scale).collect();
        // An engine takes a body with no mass for one that cannot be moved. This catches NaN too.
        from_trimesh(density.max(f32::EPSILON), &vertices, mesh.indices.as_chunks().0)
    }
}

#[derive(SystemParam)]
pub(super) struct Loosening<'w, 's> {
    commands: Commands<'w, 's>,
    pieces: Query<
        'w,
        's,
        (Entity, &'static Debris, &'static Transform, Option<&'static mut Packing>),
        With<AwaitsBody>,
    >,
    caves: Query<'w, 's, &'static LoadedCave>,
}

impl Loosening<'_, '_> {
    /// Does a frame's packing. `body` gives the engine's components for a piece that is finished.
    pub fn advance<B: Bundle>(&mut self, body: impl Fn(Loose) -> Option<B>) {
        for (entity, Debris { cave, piece, .. }, place, mut under_way) in &mut self.pieces {
            let Ok(loaded) = self.caves.get(*cave) else { continue };
            let mut fresh = None;
            let packing = match under_way.as_deref_mut() {
                Some(packing) => packing,
                None => fresh.insert(Packing::new(&piece.mesh, loaded.grid().voxel_size)),
            };
            let (mut entity, center, scale) =
                (self.commands.entity(entity), place.translation, place.scale.x);
            if packing.advance(&piece.mesh)
                && let Some(body) = body(Loose { cave: *cave, center, scale, balls: packing.balls(), piece })
            {
                // An engine would turn balls into hulls if rounding left their scale a little uneven.
                entity.entry::<Transform>().and_modify(move |mut place| place.scale = Vec3::splat(scale));
                // What the game gave it when it was spawned is kept.
                entity.try_remove::<(AwaitsBody, Guided, Packing)>().try_insert_if_new(body);
            } else if let Some(packing) = fresh {
                entity.try_insert(packing);
            }
        }
    }
}
