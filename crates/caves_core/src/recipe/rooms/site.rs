//! The space that a room needs, and the space that a sector has for one.

use glam::Vec3;

use super::{Door, Room};
use crate::{
    field::BAND,
    recipe::{Anchor, Bounds, Gauge, nearest},
    space::{Pose, RoundedBox},
};

/// The space that a room needs, in its own frame.
pub(crate) struct Footprint {
    /// The corners of the box round its air.
    pub air: (Vec3, Vec3),
    /// That box and its walls.
    pub hull: RoundedBox,
    /// For each door, the floor at the far end of its passage, clear of the hull.
    pub porches: Vec<Vec3>,
    /// How far a porch keeps from the level's sides, so that a tunnel has space to turn.
    beside: Vec3,
}

impl Footprint {
    pub fn new(room: &Room, gauge: &Gauge, voxel_size: f32) -> Self {
        let (air, wall) = (room.bounds().unwrap_or_default(), room.wall.max(BAND * voxel_size));
        let margin = wall + gauge.wide + BAND * voxel_size;
        let porch = |door: &Door| {
            let way = door.outwards();
            let run = |axis: usize| {
                let edge = if way[axis] < 0.0 { air.0[axis] - margin } else { air.1[axis] + margin };
                ((edge - door.position[axis]) / way[axis]).abs()
            };
            door.position + way * run(0).min(run(2))
        };
        let (porches, beside) =
            (room.doors.iter().map(porch).collect(), Vec3::splat(2.0 * gauge.wide).with_y(0.0));
        Self { air, hull: RoundedBox::around(air, wall), porches, beside }
    }

    /// The corners of a box round its hull and the space at its porches.
    pub fn posed_bounds(&self, pose: Pose) -> (Vec3, Vec3) {
        let porches = self.porches.iter().map(|&porch| pose.point(porch));
        porches.fold(self.hull.posed(pose).bounds(), |(min, max), porch| {
            (min.min(porch - self.beside), max.max(porch + self.beside))
        })
    }
}

/// The space that a sector has for a room, in its level's frame.
pub(crate) struct Site<'a> {
    bounds: &'a Bounds,
    gauge: Gauge,
    voxel_size: f32,
    /// Where tunnels start, with the space that they need to get away.
    taken: Vec<RoundedBox>,
}

/// Why a room cannot stand somewhere.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Misfit {
    /// It meets a face, protected rock or another room.
    Blocked,
    /// It crowds an anchor or a tunnel.
    Crowding,
    /// The door with this number has no space before it.
    Door(usize),
}

impl<'a> Site<'a> {
    pub fn new(bounds: &'a Bounds, gauge: Gauge, voxel_size: f32) -> Self {
        Self { bounds, gauge, voxel_size, taken: Vec::new() }
    }

    pub fn avoid(&mut self, solid: RoundedBox) {
        self.taken.push(solid);
    }

    pub fn avoid_anchor(&mut self, anchor: &Anchor) {
        let radius = anchor.radius.max(self.gauge.apart) + self.gauge.apart;
        self.avoid(RoundedBox::around((anchor.position, anchor.position), radius));
    }

    pub fn misfit(&self, footprint: &Footprint, pose: Pose) -> Option<Misfit> {
        let (hull, gauge, voxel) = (footprint.hull.posed(pose), &self.gauge, self.voxel_size);
        let is_cramped = |&porch: &Vec3| {
            let middle = gauge.player_on(pose.point(porch));
            let (min, max) = self.bounds.hollow();
            (middle - footprint.beside).cmplt(min).any()
                || (middle + footprint.beside).cmpgt(max).any()
                || self.bounds.room(middle) < gauge.rise + voxel
                || self.bounds.shape_distance(middle) < 2.0 * gauge.apart
                || nearest(&self.taken, middle) < 0.5 * gauge.apart
        };
        if !hull.grown(voxel).is_clear(&|point| self.bounds.room(point), voxel) {
            Some(Misfit::Blocked)
        } else if !hull.is_clear(&|point| nearest(&self.taken, point), voxel) {
            Some(Misfit::Crowding)
        } else {
            footprint.porches.iter().position(is_cramped).map(Misfit::Door)
        }
    }
}
