//! The part of the report that describes a mission.

use std::fmt;

use caves_core::{CaveWorld, KeyId, MissionPlan, Role, WayKind, glam::Vec3};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct MissionReport<'a> {
    start: Vec3,
    goal: Vec3,
    power: f32,
    keys: Vec<KeyReport<'a>>,
    locks: Vec<LockReport<'a>>,
    rooms: Vec<RoomReport<'a>>,
    ways: Vec<WayReport<'a>>,
}

#[derive(Serialize)]
struct KeyReport<'a> {
    name: &'a str,
    position: Vec3,
    room: usize,
}

#[derive(Serialize)]
struct LockReport<'a> {
    key: &'a str,
    position: Vec3,
    behind: Vec3,
    /// `None` if its level is outside the area.
    open: Option<bool>,
}

#[derive(Serialize)]
struct RoomReport<'a> {
    name: &'a str,
    role: &'static str,
    hand_made: Option<&'a str>,
    position: Vec3,
    zone: usize,
    from_start: f32,
}

#[derive(Serialize)]
struct WayReport<'a> {
    from: usize,
    to: usize,
    kind: &'static str,
    key: Option<&'a str>,
}

impl<'a> MissionReport<'a> {
    pub fn new(cave: &CaveWorld, plan: &'a MissionPlan) -> Self {
        let key_name = |key: KeyId| plan.keys[usize::from(key.0)].name.as_str();
        let keys =
            plan.keys.iter().map(|key| KeyReport { name: &key.name, position: key.position, room: key.room });
        let locks = plan.locks.iter().map(|lock| LockReport {
            key: key_name(lock.key),
            position: lock.position,
            behind: lock.behind,
            open: cave.is_unlocked(lock.key),
        });
        let rooms = plan.rooms.iter().map(|room| RoomReport {
            name: &room.name,
            role: match room.role {
                Role::Start => "start",
                Role::Goal => "goal",
                Role::DeadEnd => "dead_end",
                Role::Secret => "secret",
                Role::Stairs => "stairs",
                _ => "through",
            },
            hand_made: room.hand_made.as_deref(),
            position: room.position,
            zone: room.zone,
            from_start: room.from_start,
        });
        let ways = plan.ways.iter().map(|way| {
            let (kind, key) = match way.kind {
                WayKind::Stairs => ("stairs", None),
                WayKind::Locked(key) => ("locked", Some(key_name(key))),
                WayKind::Secret => ("secret", None),
                _ => ("open", None),
            };
            WayReport { from: way.from, to: way.to, kind, key }
        });
        Self {
            start: plan.start,
            goal: plan.goal,
            power: plan.power,
            keys: keys.collect(),
            locks: locks.collect(),
            rooms: rooms.collect(),
            ways: ways.collect(),
        }
    }
}

impl fmt::Display for MissionReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |role| self.rooms.iter().filter(|room| room.role == role).count();
        let (secrets, locks) = (count("secret"), self.locks.len());
        let rooms = self.rooms.len() - secrets - count("stairs");
        writeln!(
            f,
            "mission: rooms {rooms}, secrets {secrets}, locks {locks}, proved against power {}",
            self.power
        )?;
        self.keys.iter().zip(&self.locks).try_for_each(|(key, lock)| {
            let state = lock.open.map_or("outside the area", |open| if open { "open" } else { "shut" });
            writeln!(f, "  the {} key is in {}, and its lock is {state}", key.name, self.rooms[key.room].name)
        })
    }
}
