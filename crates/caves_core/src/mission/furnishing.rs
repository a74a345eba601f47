//! Stands a hand-made room in a cell, so that a door faces each way that leaves it.

use caves_seed::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ways::Exit;
use crate::{
    recipe::{Cell, Footprint, Lattice, Mission, Recipe, Room, SIDES},
    space::{Pose, SectorCoord},
};

/// The cosine of how far from a cell's side a door may face, and still lead through it: 40°.
const FACING: f32 = 0.766;
/// The marker at which a room's key, start or goal is put.
const SPOT: &str = "spot";

/// A hand-made room in its cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Furnishing {
    /// In the cave's frame.
    pub pose: Pose,
    /// For each side of the cell, the place among the room's doors of the one that leads through it.
    pub doors: [Option<usize>; 4],
    /// The floor at which its key, start or goal is.
    pub spot: Vec3,
    pub(super) exits: [Option<Exit>; 4],
}

/// The rooms of a mission's pool, in an order that their weights pick.
pub(super) fn by_weight<'a>(recipe: &'a Recipe, mission: &Mission, rng: &mut Rng) -> Vec<&'a Room> {
    // Each runs a race, at a speed that is its weight.
    let offered = mission.pool.iter().filter(|(_, weight)| *weight > 0.0);
    let mut times: Vec<(f32, &Room)> = offered
        .filter_map(|(name, weight)| Some((-libm::logf(1.0 - rng.unit()) / weight, recipe.room(name)?)))
        .collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    times.into_iter().map(|(_, room)| room).collect()
}

impl Furnishing {
    /// `None` unless the room, turned so, has a door for each of `sides` and fits with its first at about `floor`.
    pub(super) fn new(
        recipe: &Recipe,
        lattice: &Lattice,
        cell: Cell,
        floor: f32,
        sides: &[usize],
        room: &Room,
        turn: f32,
    ) -> Option<Self> {
        let (turned, mut doors) = (Pose { position: Vec3::ZERO, turn }, [None; 4]);
        for &side in sides {
            let facing =
                |door: &usize| turned.direction(room.doors[*door].outwards()).dot(SIDES[side].as_vec3());
            doors[side] = Some(
                (0..room.doors.len())
                    .max_by(|a, b| facing(a).total_cmp(&facing(b)))
                    .filter(|door| facing(door) >= FACING)?,
            );
        }
        let voxel = recipe.voxel_size;
        let footprint = Footprint::new(room, &recipe.gauge(SectorCoord::new(0, cell.y, 0)), voxel);
        let ((min, max), (low, high)) = (footprint.posed_bounds(turned), lattice.hollow(cell));
        let first = &room.doors[doors.into_iter().flatten().next()?];
        let position = (low.midpoint(high) - min.midpoint(max))
            .with_y((floor - first.position.y).min(high.y - max.y).max(low.y - min.y));
        let pose = Pose { position: (position / voxel).round() * voxel, turn };
        let fits = (min + pose.position).cmpge(low - voxel / 2.0).all()
            && (max + pose.position).cmple(high + voxel / 2.0).all();
        let exits = doors.map(|door| {
            let heading: Vec2 = pose.direction(room.doors[door?].outwards()).xz();
            Some(Exit {
                floor: pose.point(footprint.porches[door?]),
                heading,
                level_run: lattice.scale.gauge.wide,
            })
        });
        let spot = room
            .markers
            .iter()
            .find(|marker| marker.name == SPOT)
            .map_or(first.position, |marker| marker.position);
        fits.then(|| Self { pose, doors, spot: pose.point(spot), exits })
    }
}
