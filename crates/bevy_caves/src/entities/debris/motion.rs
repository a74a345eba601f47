//! Moving debris that is not a body: with its cave, and straight down.

use bevy::{math::Affine3A, prelude::*};
use caves_core::Piece;

use super::{Debris, KeepDebris, life::Crumbling};
use crate::cave::{Frame, LoadedCave};

/// In metres a second, each second.
const GRAVITY: f32 = 9.81;
/// In metres a second.
const TOP_SPEED: f32 = 50.0;
/// About how many points of a piece feel for the floor.
const FEET: usize = 12;

/// Present when a physics engine will make bodies of debris.
#[derive(Resource)]
pub(crate) struct MakeBodies;

/// On debris that hangs where it was cut until it has its body.
#[derive(Component)]
pub(crate) struct AwaitsBody;

/// On debris that is moved here, and not by physics or by the game.
#[derive(Component)]
pub(crate) struct Guided {
    /// Where its cave was when it was last moved.
    cave_was: Affine3A,
    /// Where that left it.
    left_at: Vec3,
    /// Downwards, in metres a second.
    speed: f32,
    /// Points of its underside, from its centre. They are found when it starts to drop.
    feet: Vec<Vec3>,
}

impl Guided {
    pub(super) fn new(frame: Frame, place: Transform) -> Self {
        Self { cave_was: frame.to_world, left_at: place.translation, speed: 0.0, feet: Vec::new() }
    }

    /// Lets it fall for `seconds`, and gives whether it met rock.
    fn fall(&mut self, cave: &LoadedCave, piece: &Piece, place: &mut Transform, seconds: f32) -> bool {
        if self.feet.is_empty() {
            self.feet = underside(piece, place.rotation.inverse() * Vec3::NEG_Y);
        }
        self.speed = (self.speed + GRAVITY * seconds).min(TOP_SPEED);
        let (step, scale) = (self.speed * seconds, cave.frame.scale);
        let down = cave.frame.rotation.inverse() * Vec3::NEG_Y;
        let hits = self
            .feet
            .iter()
            .filter_map(|&foot| cave.raycast(cave.to_cave(*place * foot), down, step / scale));
        let room = hits.map(|hit| hit.distance * scale).min_by(f32::total_cmp);
        place.translation.y -= room.unwrap_or(step);
        if room.is_some() {
            self.speed = 0.0;
        }
        room.is_some()
    }
}

/// The lowest vertex, and a few more that face `down`.
fn underside(piece: &Piece, down: Vec3) -> Vec<Vec3> {
    let vertices = piece.mesh.positions.iter().zip(&piece.mesh.normals);
    let facing = vertices.filter(|&(_, &normal)| Vec3::from(normal).dot(down) > 0.0);
    let points: Vec<Vec3> = facing.map(|(&position, _)| position.into()).collect();
    let lowest = points.iter().max_by(|a, b| a.dot(down).total_cmp(&b.dot(down)));
    points.iter().step_by(points.len() / FEET + 1).chain(lowest).copied().collect()
}

pub(super) fn guide(
    mut commands: Commands,
    time: Res<Time>,
    caves: Query<&LoadedCave>,
    mut pieces: Query<
        (Entity, &Debris, &mut Guided, &mut Transform, Has<AwaitsBody>, Has<KeepDebris>),
        Without<ChildOf>,
    >,
) {
    for (entity, debris, mut guided, mut place, awaits_body, is_kept) in &mut pieces {
        let Some(cave) = caves.get(debris.cave).ok().filter(|cave| cave.frame.has_size()) else { continue };
        // If the game has moved it too, as in a shift of the origin, it is where it should be.
        if cave.frame.to_world != guided.cave_was && place.translation == guided.left_at {
            let motion = cave.frame.to_world * guided.cave_was.inverse();
            *place = Transform::from_matrix((motion * place.compute_affine()).into());
        }
        let is_falling = !awaits_body && time.delta_secs() > 0.0;
        if is_falling && guided.fall(cave, &debris.piece, &mut place, time.delta_secs()) && !is_kept {
            Crumbling::begin(&mut commands, entity);
        }
        (guided.cave_was, guided.left_at) = (cave.frame.to_world, place.translation);
    }
}
