//! The limits on rooms and pools. Like the recipe's others, they may widen but must never narrow.

use glam::Vec3;

use super::{Room, RoomMesh, RoomPool, RoomShape};
use crate::{
    recipe::{Recipe, places::FURTHEST},
    setting::{Path, Verdict},
    space::Shape,
};

/// In a recipe, in a pool, and in a level.
const MAX_ROOMS: usize = 256;
const MAX_SHAPES: usize = 256;
const MAX_DOORS: usize = 16;
pub(super) const MAX_MARKERS: usize = 256;
/// The longest side of a room, in voxels.
const LONGEST: f32 = 256.0;

impl Recipe {
    pub(in crate::recipe) fn check_rooms(&self) -> Verdict {
        let rooms = Path::default().field("rooms").items(&self.rooms, MAX_ROOMS)?;
        rooms.into_iter().try_for_each(|(path, room)| room.check_limits(&path, self.voxel_size))
    }

    /// Names of rooms, each with a weight.
    pub(in crate::recipe) fn check_choices(&self, path: &Path, choices: &[(String, f32)]) -> Verdict {
        for (path, choice @ (name, weight)) in path.items(choices, MAX_ROOMS)? {
            let reason = format_args!("the recipe's `rooms` have none named {name:?}");
            path.require(self.room(name).is_some(), choice, reason)?;
            path.require((0.0..=1e6).contains(weight), choice, "a weight must be from 0 to a million")?;
        }
        Ok(())
    }

    pub(in crate::recipe) fn check_pools(&self, path: &Path, pools: &[RoomPool]) -> Verdict {
        for (path, pool) in path.items(pools, MAX_ROOMS)? {
            self.check_choices(&path.field("pool"), &pool.pool)?;
            path.field("count").range(pool.count, 0..=MAX_ROOMS as u32)?;
            path.field("depth").range(pool.depth, 0.0..=1.0)?;
            pool.position.map_or(Ok(()), |position| check_point(&path.field("position"), position))?;
            pool.turn.map_or(Ok(()), |turn| path.field("turn").within(turn, -360.0..=360.0))?;
        }
        let most: u32 = pools.iter().map(|pool| pool.count.1).sum();
        let reason = format_args!("the limit is {MAX_ROOMS} in a level");
        path.require(most as usize <= MAX_ROOMS, format_args!("up to {most} rooms"), reason)
    }
}

impl Room {
    fn check_limits(&self, path: &Path, voxel_size: f32) -> Verdict {
        path.field("name").name(&self.name)?;
        path.field("wall").within(self.wall, 0.0..=100.0)?;
        for (path, RoomShape::Air(shape) | RoomShape::Rock(shape)) in
            path.field("shapes").items(&self.shapes, MAX_SHAPES)?
        {
            check_shape(&path, shape)?;
        }
        self.mesh.as_ref().map_or(Ok(()), |mesh| mesh.check_limits(&path.field("mesh")))?;
        let bounds = self.bounds();
        path.require(bounds.is_some(), &self.name, "a room needs a mesh, or a shape of `Air`")?;
        let (min, max) = bounds.unwrap_or_default();
        path.require(
            (max - min).max_element() <= LONGEST * voxel_size,
            format_args!("{:.1} m in size", max - min),
            format_args!("the limit is {LONGEST} voxels each way, or {} m", LONGEST * voxel_size),
        )?;
        let check_spot = |path: &Path, name: &str, position: Vec3, facing: Vec3, direction: Vec3| {
            path.field("name").name(name)?;
            let (min, max) = (min - 2.0 * voxel_size, max + 2.0 * voxel_size);
            path.field("position").require(
                position.cmpge(min).all() && position.cmple(max).all(),
                position.to_array(),
                format_args!("{name:?} must be in its room, from {min:.1} to {max:.1}"),
            )?;
            let is_direction = facing.is_finite() && direction != Vec3::ZERO;
            path.field("facing").require(
                is_direction,
                facing.to_array(),
                "it must point some way, and a door's to one side",
            )
        };
        for (path, door) in path.field("doors").items(&self.doors, MAX_DOORS)? {
            check_spot(&path, &door.name, door.position, door.facing, door.outwards())?;
        }
        for (path, marker) in path.field("markers").items(&self.markers, MAX_MARKERS)? {
            check_spot(
                &path,
                &marker.name,
                marker.position,
                marker.facing,
                marker.facing.normalize_or_zero(),
            )?;
        }
        Ok(())
    }
}

impl RoomMesh {
    fn check_limits(&self, path: &Path) -> Verdict {
        let (vertices, triangles, count) =
            (path.field("vertices"), path.field("triangles"), self.vertices.len());
        triangles.at_most(self.triangles.len(), Self::MAX_TRIANGLES)?;
        vertices.at_most(count, 3 * Self::MAX_TRIANGLES)?;
        // Found first, since a path for each would cost more than the test.
        let stray = self.vertices.iter().position(|vertex| !vertex.abs().cmple(Vec3::splat(FURTHEST)).all());
        stray.map_or(Ok(()), |number| check_point(&vertices.item(number), self.vertices[number]))?;
        let stray = self.triangles.iter().position(|corners| corners.iter().any(|&n| n as usize >= count));
        stray.map_or(Ok(()), |number| {
            triangles.item(number).require(
                false,
                self.triangles[number],
                format_args!("there are {count} vertices"),
            )
        })
    }
}

fn check_point(path: &Path, point: Vec3) -> Verdict {
    path.all_within(point.as_ref(), -FURTHEST..=FURTHEST)
}

fn check_shape(path: &Path, shape: &Shape) -> Verdict {
    let check_radius = |radius| path.field("radius").within(radius, 0.0..=FURTHEST);
    match *shape {
        Shape::Sphere { center, radius } => {
            check_point(&path.field("center"), center).and(check_radius(radius))
        }
        Shape::Capsule { start, end, radius } => {
            check_point(&path.field("start"), start)?;
            check_point(&path.field("end"), end).and(check_radius(radius))
        }
        Shape::Box { center, half_size, rotation } => {
            check_point(&path.field("center"), center)?;
            path.field("half_size").all_within(half_size.as_ref(), 0.0..=FURTHEST)?;
            check_point(&path.field("rotation"), rotation)
        }
    }
}
