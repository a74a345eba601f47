//! A mission as a game reads it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Furnishing, Wall};
use crate::{
    recipe::{Anchor, Cell, Lattice},
    space::SectorCoord,
};

/// The rooms, ways, locks and keys that a seed makes of a [`Mission`](crate::Mission). It is known with nothing
/// loaded, and edits do not change it. Positions are where the middle of a standing player is, in metres in
/// the cave's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissionPlan {
    /// The anchor `entrance`.
    pub start: Vec3,
    /// The anchor `exit`.
    pub goal: Vec3,
    /// The strongest tool that the locks are proved against.
    pub power: f32,
    /// With the secrets, and the head and the foot of each stair.
    pub rooms: Vec<MissionRoom>,
    /// What joins them.
    pub ways: Vec<Way>,
    /// In the order they can be had. Each is also a prop: `"red key"`.
    pub keys: Vec<Key>,
    /// One for each key, in the same order. Each has a prop on its gate: `"red lock"`.
    pub locks: Vec<Lock>,
    pub(crate) lattice: Lattice,
    /// What parts each zone from the others, and each secret from its neighbour.
    pub(crate) walls: Vec<Wall>,
    /// What the recipe asks for and this lacks, in words.
    pub(crate) lacks: Vec<String>,
}

/// Names a key by its place in [`MissionPlan::keys`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct KeyId(pub u8);

/// One place of a mission.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissionRoom {
    /// What routes call it: `"entrance"`, `"exit"`, `"secret 1"`, `"stairs 2"` or `"room 7"`.
    pub name: String,
    /// What it is for.
    pub role: Role,
    /// The name of the recipe's room that stands here, unless it is a natural chamber.
    pub hand_made: Option<String>,
    /// Where its ways meet. In a hand-made room that is its marker `"spot"`, or else a door.
    pub position: Vec3,
    /// Its level.
    pub sector: SectorCoord,
    /// How many locks must have been opened to reach it. Rooms of one zone need no key between them.
    pub zone: usize,
    /// The shortest walk to it with every lock open, in metres.
    pub from_start: f32,
    /// The same from it to the goal.
    pub to_goal: f32,
    pub(crate) cell: Cell,
    pub(crate) floor: Vec3,
    pub(crate) furnishing: Option<Furnishing>,
}

/// What a [`MissionRoom`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The player starts here.
    Start,
    /// The mission ends here.
    Goal,
    /// Ways lead through it.
    Through,
    /// A side way stops here.
    DeadEnd,
    /// It is sealed, and must be dug into.
    Secret,
    /// The head or the foot of the stairs between two levels.
    Stairs,
}

/// A tunnel between two rooms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// A place in [`MissionPlan::rooms`]. For a lock or a secret, it is the side that the player comes from.
    pub from: usize,
    /// The other end.
    pub to: usize,
    /// What is in the way.
    pub kind: WayKind,
    /// The middle of its floor, at every other step or so.
    pub floor: Vec<Vec3>,
    /// At each of those points, in metres.
    pub(crate) half_widths: Vec<f32>,
}

/// What a [`Way`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WayKind {
    /// A tunnel.
    Open,
    /// A ramp that winds down to the next level.
    Stairs,
    /// A tunnel with a gate across it.
    Locked(KeyId),
    /// A tunnel with ordinary rock across it.
    Secret,
}

/// What opens a [`Lock`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// What the recipe calls it.
    pub name: String,
    /// A place in [`MissionPlan::rooms`]. It is never a secret.
    pub room: usize,
    /// Where it lies.
    pub position: Vec3,
}

/// A gate that only an [unlock](crate::Edit::Unlock) opens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lock {
    /// What opens it.
    pub key: KeyId,
    /// A place in [`MissionPlan::ways`].
    pub way: usize,
    /// In the middle of the gate.
    pub position: Vec3,
    /// In the room that it guards.
    pub behind: Vec3,
    /// Its place among the plan's walls.
    pub(crate) wall: usize,
}

impl Key {
    /// What its prop is called, or with `"lock"` that of its lock.
    pub(crate) fn prop_name(&self, what: &str) -> String {
        format!("{} {what}", self.name)
    }
}

impl MissionPlan {
    /// The key called `name`.
    pub fn key_id(&self, name: &str) -> Option<KeyId> {
        self.keys.iter().position(|key| key.name == name).map(|place| KeyId(place as u8))
    }

    /// The start, the goal and the secrets of one level.
    pub(crate) fn anchors(&self, sector: SectorCoord) -> impl Iterator<Item = Anchor> {
        let named = [Role::Start, Role::Goal, Role::Secret].into_iter();
        let rooms = named.flat_map(move |role| {
            self.rooms.iter().filter(move |room| room.role == role && room.sector == sector)
        });
        rooms.map(|room| Anchor {
            open: room.role == Role::Start,
            ..Anchor::new(&room.name, room.position, self.lattice.scale.gauge.narrow)
        })
    }
}
