//! A room as it stands in a sector.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    recipe::{Door, Marker},
    space::Pose,
};

/// A [`Room`](crate::Room) that has been turned and placed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedRoom {
    /// Unique in its sector: its room's name and a number from 1, as in `"crypt 2"`.
    pub name: String,
    /// The name of its room in the recipe.
    pub room: String,
    /// The place in its level's [`rooms`](crate::Level::rooms) of the pool that picked it, if one did.
    pub pool: Option<usize>,
    /// From the room's own frame to the cave's.
    pub pose: Pose,
    /// The lowest and highest corners of a box round its air, in metres in the room's own frame.
    pub bounds: (Vec3, Vec3),
    /// In the cave's frame. Each faces a unit direction.
    pub doors: Vec<Door>,
    /// In the cave's frame. Each faces a unit direction, and is also one of the sector's props.
    pub markers: Vec<Marker>,
}

impl PlacedRoom {
    /// Whether `position`, in metres in the cave's frame, is within its [`bounds`](Self::bounds).
    pub fn contains(&self, position: Vec3) -> bool {
        let own = self.pose.axes().transpose() * (position - self.pose.position);
        own.cmpge(self.bounds.0).all() && own.cmple(self.bounds.1).all()
    }

    /// What [routes](crate::Route) call one of its doors.
    pub fn route_end(&self, door: &Door) -> String {
        format!("{}/{}", self.name, door.name)
    }

    pub(crate) fn moved(mut self, step: Vec3) -> Self {
        self.pose.position += step;
        self.doors.iter_mut().for_each(|door| door.position += step);
        self.markers.iter_mut().for_each(|marker| marker.position += step);
        self
    }
}
