//! Refuses rooms that cannot work, and pools that cannot fit.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{Footprint, Room, RoomPool, Site, site::Misfit};
use crate::{
    recipe::{Bounds, Recipe},
    setting::{Path, Verdict},
    space::{FACE_STEPS, Pose, SectorCoord},
};

/// The share of a level that rooms can fill when they are dropped at random, and leave space for tunnels.
const DENSEST: f32 = 0.4;
/// How many even turns are tried for a room whose turn is left to the seed.
const TURNS: u32 = 24;

impl Recipe {
    pub(in crate::recipe) fn validate_rooms(&self) -> Verdict {
        let mut names = FxHashSet::default();
        for (number, room) in self.rooms.iter().enumerate() {
            let path = Path::default().field("rooms").item(number);
            path.field("name").require(names.insert(&room.name), &room.name, "another room has that name")?;
            self.validate_room(&path, room)?;
        }
        Ok(())
    }

    fn validate_room(&self, path: &Path, room: &Room) -> Verdict {
        if let Some(edge) = room.mesh.as_ref().and_then(|mesh| mesh.open_edge()) {
            return path.field("mesh").require(false, format_args!("not closed"), edge);
        }
        let (player, voxel, mut names) = (self.player, self.voxel_size, FxHashSet::default());
        for (number, door) in room.doors.iter().enumerate() {
            let (path, name) = (path.field("doors").item(number), &door.name);
            path.field("name").require(
                names.insert(name),
                name,
                "another door of this room has that name",
            )?;
            let middle = door.position + Vec3::Y * (player.height / 2.0);
            path.field("position").require(
                [0.0, voxel]
                    .iter()
                    .any(|more| room.is_air(middle - door.outwards() * (player.radius + more))),
                door.position.to_array(),
                format_args!(
                    "door {name:?} has rock behind it: put it where the floor meets the wall, facing out"
                ),
            )?;
        }
        for (number, marker) in room.markers.iter().enumerate() {
            let mut beside = FACE_STEPS.iter().map(|step| marker.position + step.as_vec3() * (voxel / 2.0));
            path.field("markers").item(number).field("position").require(
                beside.any(|point| room.is_air(point)),
                marker.position.to_array(),
                format_args!("marker {:?} is buried in rock", marker.name),
            )?;
        }
        Ok(())
    }

    pub(in crate::recipe) fn validate_pools(&self, path: &Path, home: SectorCoord) -> Verdict {
        let (level, bounds, gauge) = (self.level_of(home), Bounds::new(self, home), self.gauge(home));
        let (min, max) = bounds.hollow();
        let space = (max - min).max(Vec3::ZERO);
        let mut site = Site::new(&bounds, gauge, self.voxel_size);
        let fixed = level.anchors().iter().filter(|anchor| level.is_fixed(anchor));
        fixed.for_each(|anchor| site.avoid_anchor(anchor));
        let (mut count, mut volume) = (0, 0.0);
        for (number, pool) in level.rooms.iter().enumerate() {
            let path = path.item(number);
            let has_choice = pool.offered().next().is_some();
            path.field("pool").require(has_choice, &pool.pool, "it needs a room whose weight is above 0")?;
            let is_one = pool.position.is_none() || pool.count.1 <= 1;
            path.field("count").require(is_one, pool.count, "a pool with a `position` places one room")?;
            let mut smallest = f32::MAX;
            for room in pool.offered().filter_map(|(name, _)| self.room(name)) {
                let footprint = Footprint::new(room, &gauge, self.voxel_size);
                pool.validate_size(&path, room, &footprint, space)?;
                pool.validate_depth(&path, room, &footprint, &bounds)?;
                pool.validate_pin(&path, room, &footprint, &site)?;
                let (min, max) = footprint.hull.bounds();
                smallest = smallest.min((max - min).element_product());
            }
            count += pool.count.0;
            volume += smallest * pool.count.0 as f32;
        }
        let most = DENSEST * space.element_product();
        path.require(
            count <= 1 || volume <= most,
            format_args!("at least {count} rooms"),
            format_args!(
                "with their walls they take {volume:.0} m³, and the level has space for {most:.0} m³ of rooms: ask \
                 for fewer or smaller ones, or raise `sector_chunks`"
            ),
        )
    }
}

impl RoomPool {
    fn turns(&self) -> impl Iterator<Item = f32> {
        let any = (0..TURNS).map(|n| n as f32 * 360.0 / TURNS as f32).filter(|_| self.turn.is_none());
        self.turn.into_iter().chain(any)
    }

    fn validate_size(&self, path: &Path, room: &Room, footprint: &Footprint, space: Vec3) -> Verdict {
        let size = |turn| {
            let (min, max) = footprint.posed_bounds(Pose { position: Vec3::ZERO, turn });
            max - min
        };
        path.field("pool").require(
            self.turns().any(|turn| size(turn).cmple(space).all()),
            &self.pool,
            format_args!(
                "room {:?} needs {:.1} m with its walls and doors, and the level has {space:.1} m",
                room.name,
                size(self.turn.unwrap_or(0.0))
            ),
        )
    }

    fn validate_depth(&self, path: &Path, room: &Room, footprint: &Footprint, bounds: &Bounds) -> Verdict {
        let (hollow, hull) = (bounds.hollow(), footprint.hull.bounds());
        let half = (hull.1.y - hull.0.y) / 2.0;
        let [highest, lowest] = [hollow.1.y - half, hollow.0.y + half].map(|y| y / bounds.min.y);
        path.field("depth").require(
            self.position.is_some() || self.depth.0 <= lowest && self.depth.1 >= highest,
            self.depth,
            format_args!("the middle of room {:?} can be only from {highest:.2} to {lowest:.2}", room.name),
        )
    }

    fn validate_pin(&self, path: &Path, room: &Room, footprint: &Footprint, site: &Site) -> Verdict {
        let Some(position) = self.position else { return Ok(()) };
        let misfits: Option<Vec<Misfit>> =
            self.turns().map(|turn| site.misfit(footprint, Pose { position, turn })).collect();
        // The turn that gets furthest says most.
        let fault = match misfits.into_iter().flatten().max() {
            None => return Ok(()),
            Some(Misfit::Blocked) => "meets protected rock, or the level's walls, floor or top".into(),
            Some(Misfit::Crowding) => "is too near an anchor".into(),
            Some(Misfit::Door(door)) => format!("has no space before its door {:?}", room.doors[door].name),
        };
        path.field("position").require(
            false,
            position.to_array(),
            format_args!("room {:?} {fault}", room.name),
        )
    }
}
