//! The passages that are open so far, and how more are opened.

use glam::{Vec3, Vec3Swizzles};

use super::{Growth, limestone::Limestone};
use crate::network::Site;

pub(super) struct Conduits {
    pub reaches: Vec<Reach>,
    /// The nodes that passages have come to, in that order.
    pub opened: Vec<u32>,
    /// One for each of the rock's nodes.
    stations: Vec<Station>,
}

#[derive(Clone, Default)]
pub(super) struct Station {
    /// Its place among the network's points, once it is open.
    pub point: Option<u32>,
    pub reaches: Vec<usize>,
    /// Whether a walkway passes it, which nothing may undermine.
    pub is_walked: bool,
}

/// A passage from one node to the next.
pub(super) struct Reach {
    pub nodes: [u32; 2],
    /// Places among the network's points, from the first node to the second.
    pub points: Vec<u32>,
    /// The water that has passed, where one sink's is 1.
    pub flow: f32,
    /// Whether water has filled it.
    pub was_flooded: bool,
    /// Whether a stream has run along its floor.
    pub was_streamway: bool,
}

impl Reach {
    pub fn beyond(&self, node: u32) -> u32 {
        self.nodes[usize::from(self.nodes[0] == node)]
    }
}

impl Conduits {
    pub fn new(nodes: usize) -> Self {
        Self { reaches: Vec::new(), opened: Vec::new(), stations: vec![Station::default(); nodes] }
    }

    pub fn station(&self, node: u32) -> &Station {
        &self.stations[node as usize]
    }

    pub fn is_open(&self, node: u32) -> bool {
        self.station(node).point.is_some()
    }

    pub fn mark_walked(&mut self, node: u32) {
        self.stations[node as usize].is_walked = true;
    }

    /// The nodes that passages lead to from `node`.
    pub fn onward(&self, node: u32) -> impl Iterator<Item = u32> {
        self.station(node).reaches.iter().map(move |&reach| self.reaches[reach].beyond(node))
    }

    pub fn reach_between(&self, from: u32, to: u32) -> Option<usize> {
        self.station(from).reaches.iter().copied().find(|&reach| self.reaches[reach].beyond(from) == to)
    }

    /// Calls `visit` with each node that a new passage could lead to, and the cost of a metre of it.
    #[inline]
    pub fn openings(&self, rock: &Limestone, site: &Site, from: u32, mut visit: impl FnMut(u32, f32)) {
        let (here, least_room) = (&rock.nodes[from as usize], site.player.height / 2.0 + site.voxel_size);
        rock.weaknesses(from, |to, resistance| {
            let there = &rock.nodes[to as usize];
            let step = there.position - here.position;
            let upper = if step.y < 0.0 { from } else { to };
            let undermines = self.station(upper).is_walked && step.y.abs() > 0.15 * step.xz().length();
            let has_room = || {
                here.room + there.room > step.length() + 2.0 * least_room
                    || site.bounds.room(here.position + step / 2.0) > least_room
            };
            if !undermines && has_room() {
                visit(to, resistance);
            }
        });
    }
}

impl Growth<'_> {
    /// Opens `node` at `position`, unless it is open, and gives its place among the network's points.
    pub(super) fn open_node(&mut self, node: u32, position: Vec3) -> u32 {
        let points = &mut self.plan.network.points;
        *self.conduits.stations[node as usize].point.get_or_insert_with(|| {
            let moved = &mut self.rock.nodes[node as usize];
            (moved.position, moved.room) = (position, self.site.bounds.room(position));
            self.conduits.opened.push(node);
            points.push(position);
            points.len() as u32 - 1
        })
    }

    /// Opens a passage through `nodes` along `line`, which has as many points between each two.
    pub(super) fn open_line(&mut self, nodes: &[u32], line: &[Vec3]) {
        let pieces = (line.len() - 1) / (nodes.len() - 1);
        for (pair, line) in nodes.windows(2).zip(line.windows(pieces + 1).step_by(pieces)) {
            let mut points = vec![self.open_node(pair[0], line[0])];
            points.extend((self.plan.network.points.len() as u32..).take(pieces - 1));
            self.plan.network.points.extend(&line[1..pieces]);
            points.push(self.open_node(pair[1], line[pieces]));
            let Conduits { reaches, stations, .. } = &mut self.conduits;
            pair.iter().for_each(|&node| stations[node as usize].reaches.push(reaches.len()));
            let nodes = [pair[0], pair[1]];
            reaches.push(Reach { nodes, points, flow: 0.0, was_flooded: false, was_streamway: false });
        }
    }

    /// Opens whatever of `way` is still rock. It [winds](Self::winding) by `table` and `kinks`.
    pub(super) fn open_way(&mut self, way: &[u32], table: f32, kinks: f32) {
        let mut first = 0;
        for last in 1..way.len() {
            if last + 1 < way.len() && !self.conduits.is_open(way[last]) {
                continue;
            }
            let run = &way[std::mem::replace(&mut first, last)..=last];
            if run.len() > 2 || self.conduits.reach_between(run[0], run[1]).is_none() {
                let corners: Vec<Vec3> = run.iter().map(|&node| self.rock.at(node)).collect();
                let line = self.winding(&corners, table, kinks);
                self.open_line(run, &line);
            }
        }
    }

    /// Sends `flow` along an open `way`, while the water stands at the height `table`.
    pub(super) fn pour(&mut self, way: &[u32], flow: f32, table: f32) {
        for pair in way.windows(2) {
            let is_flooded = self.rock.at(pair[0]).y.midpoint(self.rock.at(pair[1]).y) < table;
            let reach = self.conduits.reach_between(pair[0], pair[1]).expect("the way is open");
            let reach = &mut self.conduits.reaches[reach];
            reach.flow += flow;
            reach.was_flooded |= is_flooded;
            reach.was_streamway |= !is_flooded;
        }
    }
}
