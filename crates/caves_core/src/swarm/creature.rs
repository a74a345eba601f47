//! One creature that follows a field.

use glam::{IVec3, Vec3};

use super::{Member, aiming::Aim};

/// A body that [`steer`](crate::CaveWorld::steer) moves along a [`TargetField`](super::TargetField).
#[derive(Clone, Debug)]
pub struct Creature {
    /// In metres a second, 3 by default. Rock slows a digger by as much as it costs it.
    pub speed: f32,
    /// It stops when what is left of its way is this short, in metres. It is 1 by default.
    pub stop_within: f32,
    /// Whether it runs from the targets. The field must be one that [can be fled](super::FieldPlan::can_be_fled).
    pub flees: bool,
    pub(super) position: Vec3,
    pub(super) up: Vec3,
    pub(super) distance: Option<f32>,
    pub(super) memory: Memory,
}

/// What steering keeps from one step to the next. Lengths are in voxels.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    /// Points that it is bound to pass, the next last.
    pub route: Vec<Vec3>,
    /// Whether the route is a leap.
    pub is_leaping: bool,
    /// The cell or sample that the last route led to, until it has moved on from there.
    pub bound_for: Option<IVec3>,
    /// The place and the cell or sample that its last straight move ended in, and in which field.
    pub slid_to: Option<(u64, (u32, IVec3))>,
    /// The point that it makes for, and how much further it goes before it looks again.
    pub aim: Option<(Aim, f32)>,
    /// Which field it has been following, and the least cost that it has come to in that.
    pub best: Option<(u64, f32)>,
    /// How far it has gone since that last fell.
    pub wandered: f32,
    /// Downwards, in metres a second.
    pub fall_speed: f32,
    /// The seconds until it next looks for a place, if it has none.
    pub dazed: f32,
}

/// How a creature's chase is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pursuit {
    /// It is on its way.
    Moving,
    /// It is in mid-leap, or has lost its hold.
    Airborne,
    /// It is a digger, and its way is through rock.
    Burrowing,
    /// It is at a target, or has fled as far as it can.
    Arrived,
    /// No target can be reached, and it has come as near as it can.
    Blocked,
    /// The field has no way from where it is: it is out of range, there is no target, or it has no room.
    #[default]
    Lost,
}

impl Creature {
    /// One whose middle is at `position`, in metres. If that is in mid-air, any but a flyer falls.
    pub fn new(position: Vec3) -> Self {
        Self {
            speed: 3.0,
            stop_within: 1.0,
            flees: false,
            position,
            up: Vec3::Y,
            distance: None,
            memory: Memory::default(),
        }
    }

    /// The middle of its body, in metres.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The unit direction away from the rock that a crawler is on. For the rest it is y.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// What was left of its way towards the target when it was last steered, in metres.
    pub fn distance(&self) -> Option<f32> {
        self.distance
    }

    /// It, as a [`Crowd`](super::Crowd) sees it, keeping this many metres round its middle to itself.
    pub fn member(&self, radius: f32) -> Member {
        let distance = self.distance.unwrap_or(0.0);
        Member { middle: self.position, radius, to_go: if self.flees { -distance } else { distance } }
    }

    /// Puts it somewhere else, and ends any leap.
    pub fn move_to(&mut self, position: Vec3) {
        (self.position, self.memory) = (position, Memory::default());
    }
}
