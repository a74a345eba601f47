//! Rooms made by hand, and the pools that levels pick them from.

mod limits;
mod mesh;
mod obj;
pub(super) mod obj_text;
mod pool;
mod site;
mod validate;

use glam::Vec3;
pub use mesh::RoomMesh;
pub use obj_text::ObjError;
pub use pool::RoomPool;
use serde::{Deserialize, Serialize};
pub(crate) use site::{Footprint, Site};

use super::Recipe;
use crate::space::Shape;

/// A room made by hand. It starts as solid rock, and is described in metres in a frame of its own, with y up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Room {
    /// What [pools](RoomPool) call it. Unique within the recipe.
    pub name: String,
    /// Up to 256 shapes of air and rock, drawn in order after the mesh.
    pub shapes: Vec<RoomShape>,
    /// Up to 16 ways in. With none it is sealed, and must be dug into.
    pub doors: Vec<Door>,
    /// Up to 256 places for the game's own things.
    pub markers: Vec<Marker>,
    /// The rock that is kept round the box of its air, in metres from 0 to 100. It is raised to 2 voxels.
    pub wall: f32,
    /// A closed surface whose inside is air.
    pub mesh: Option<RoomMesh>,
}

impl Default for Room {
    fn default() -> Self {
        let (shapes, doors, markers) = Default::default();
        Self { name: "room".into(), shapes, doors, markers, wall: 1.0, mesh: None }
    }
}

/// One step in making a [`Room`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RoomShape {
    /// Carves this.
    Air(Shape),
    /// Fills this.
    Rock(Shape),
}

/// Where a tunnel meets a [`Room`]. A level passage, wide enough for the player, is bored out from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Door {
    /// Unique within its room.
    pub name: String,
    /// The middle of its threshold, where the floor meets the wall. In metres.
    pub position: Vec3,
    /// The way out. Its y is ignored.
    pub facing: Vec3,
}

impl Default for Door {
    fn default() -> Self {
        Self { name: "door".into(), position: Vec3::ZERO, facing: Vec3::NEG_Z }
    }
}

impl Door {
    /// The level, unit direction of the way out. Zero if it has none.
    pub(crate) fn outwards(&self) -> Vec3 {
        self.facing.with_y(0.0).normalize_or_zero()
    }
}

/// A place in a [`Room`] for one of the game's own things. It becomes a [prop](crate::Prop) of its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Marker {
    /// What the game calls it. Several may share one.
    pub name: String,
    /// In the room's air or on its rock, in metres.
    pub position: Vec3,
    /// The way it looks.
    pub facing: Vec3,
}

impl Default for Marker {
    fn default() -> Self {
        Self { name: "marker".into(), position: Vec3::ZERO, facing: Vec3::NEG_Z }
    }
}

impl Room {
    /// The lowest and highest corners of a box round its mesh and its shapes of air. `None` if it has neither.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let shapes = self.shapes.iter().filter_map(|shape| match shape {
            RoomShape::Air(shape) => Some(shape.bounds()),
            RoomShape::Rock(_) => None,
        });
        let corners = shapes.flat_map(|(min, max)| [min, max]);
        box_round(corners.chain(self.mesh.iter().flat_map(|mesh| mesh.vertices.iter().copied())))
    }

    fn is_air(&self, point: Vec3) -> bool {
        let last_drawn = self.shapes.iter().rev().find_map(|step| match step {
            RoomShape::Air(shape) => (shape.distance(point) <= 0.0).then_some(true),
            RoomShape::Rock(shape) => (shape.distance(point) <= 0.0).then_some(false),
        });
        last_drawn.unwrap_or_else(|| self.mesh.as_ref().is_some_and(|mesh| mesh.holds(point)))
    }
}

impl Recipe {
    /// The one of its [`rooms`](Self::rooms) that is called `name`.
    pub fn room(&self, name: &str) -> Option<&Room> {
        self.rooms.iter().find(|room| room.name == name)
    }
}

pub(super) fn box_round(points: impl Iterator<Item = Vec3>) -> Option<(Vec3, Vec3)> {
    points.map(|point| (point, point)).reduce(|(min, max), (point, _)| (min.min(point), max.max(point)))
}
