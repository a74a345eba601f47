//! How far along a mission a point lies.

use glam::Vec3;
use pathfinding::prelude::dijkstra_all;

use super::{MissionPlan, Way};

/// Where a point is in a mission. It goes by the plan, and knows nothing of what has been dug.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The place in [`MissionPlan::rooms`] of the room that it is in, or nearest to.
    pub room: usize,
    /// The shortest walk to it with every lock open, in metres.
    pub from_start: f32,
    /// From 0 at the start to 1 at the goal. A side way counts as the place where it leaves the way between them.
    pub share: f32,
}

impl MissionPlan {
    /// Where `position`, in metres, is in the mission. `None` if it is not a finite place.
    pub fn progress(&self, position: Vec3) -> Option<Progress> {
        let cell = position.is_finite().then(|| self.lattice.cell_at(position))?;
        // Its cell's own room comes first, since another's tunnel can be nearer through the rock.
        let gap = |&room: &usize| {
            if self.rooms[room].cell == cell { -1.0 } else { self.rooms[room].position.distance(position) }
        };
        let room = (0..self.rooms.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let own = self.ways.iter().filter(|way| way.from == room || way.to == room);
        let places = own.flat_map(|way| {
            let (ends, length) = ([way.from, way.to].map(|end| &self.rooms[end]), self.length(way));
            self.stations(way).map(move |(floor, along)| {
                let from_start = (ends[0].from_start + along).min(ends[1].from_start + length - along);
                (
                    floor.distance(position),
                    from_start,
                    (ends[0].to_goal + along).min(ends[1].to_goal + length - along),
                )
            })
        });
        let (_, from_start, to_goal) = places.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let whole = self.rooms[0].to_goal.max(f32::MIN_POSITIVE);
        Some(Progress {
            room,
            from_start,
            share: (0.5 + 0.5 * (from_start - to_goal) / whole).clamp(0.0, 1.0),
        })
    }

    /// The floor from the middle of one room to the middle of the other, each point with the metres to it.
    fn stations<'a>(&self, way: &'a Way) -> impl Iterator<Item = (Vec3, f32)> + use<'a> {
        let [first, last] = [way.from, way.to].map(|end| self.rooms[end].floor);
        let floor = [first].into_iter().chain(way.floor.iter().copied()).chain([last]);
        floor.scan((first, 0.0), |station, floor| {
            *station = (floor, station.1 + station.0.distance(floor));
            Some(*station)
        })
    }

    fn length(&self, way: &Way) -> f32 {
        self.stations(way).last().map_or(0.0, |(_, along)| along)
    }

    /// The metres from one room to each.
    pub(super) fn walks_from(&self, start: usize) -> Vec<f32> {
        const PER_METRE: f32 = 1000.0;
        let mut exits = vec![Vec::new(); self.rooms.len()];
        for way in &self.ways {
            let length = (self.length(way) * PER_METRE) as u64;
            exits[way.from].push((way.to, length));
            exits[way.to].push((way.from, length));
        }
        let walks = dijkstra_all(&start, |&room| exits[room].clone());
        (0..self.rooms.len())
            .map(|room| walks.get(&room).map_or(0.0, |walk| walk.1 as f32 / PER_METRE))
            .collect()
    }
}
