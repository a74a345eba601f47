//! How far an agent must go to each place round it. Lengths are in voxels unless they say otherwise.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;

use super::{
    Agent, Barred, Judgement, Nearby, graph,
    search::{Entry, Graph, queue_key},
};
use crate::field::Voxels;

/// The most steps that are measured as one straight leg, as a smoothed path would take them.
const LONGEST_LEG: usize = 4;
/// The furthest that a place in a node lies from the node's position: across a flyer's block.
const LONGEST_STEP: f32 = 5.2;

/// The best way found to a node: so far to a `corner`, and then straight.
#[derive(Clone, Copy)]
struct Way {
    length: f32,
    corner: Vec3,
    to_corner: f32,
    previous: u32,
    is_final: bool,
}

const NO_WAY: Way =
    Way { length: f32::MAX, corner: Vec3::ZERO, to_corner: f32::MAX, previous: 0, is_final: false };

/// The shortest ways from one start, as far as they were followed. Its methods take and give metres.
pub(crate) struct Distances<'a> {
    graph: Box<dyn Graph + 'a>,
    rock: &'a Nearby<'a>,
    ways: Vec<Way>,
    voxel: f32,
}

impl Distances<'_> {
    /// The length of the way to a point, if one was found.
    pub fn to(&mut self, point: Vec3) -> Option<f32> {
        let end = self.graph.enter(self.rock.in_air(point / self.voxel)?)?;
        let way = self.ways.get(end.node as usize).filter(|way| way.length < NO_WAY.length)?;
        Some((way.to_corner + way.corner.distance(end.at)) * self.voxel)
    }

    /// The places that were reached by a way of at least `length`, give or take a step.
    pub fn places_beyond(&self, length: f32) -> impl Iterator<Item = Vec3> {
        let lengths = length / self.voxel - LONGEST_STEP..NO_WAY.length;
        let ways = (0..).zip(&self.ways).filter(move |(_, way)| lengths.contains(&way.length));
        ways.map(|(node, _)| self.graph.position(node) * self.voxel)
    }
}

/// Gives `work` the ways that `agent` has from `from`, up to `furthest` metres or a step more. `allows` says
/// where the middle of the body may be. `None` if it has no room or footing at the start.
pub(crate) fn with_distances<T>(
    voxels: &dyn Voxels,
    from: Vec3,
    agent: &Agent,
    allows: Option<&dyn Fn(Vec3) -> bool>,
    furthest: f32,
    work: impl FnOnce(Distances) -> T,
) -> Option<T> {
    let (rock, voxel) = (Nearby::new(voxels), voxels.voxel_size());
    let allows = allows.map(|allows| move |middle: Vec3| allows(middle * voxel));
    let mut graph = graph(&rock, agent, voxel, Judgement::Drawn);
    if let Some(allows) = &allows {
        graph = Box::new(Barred { graph, allows });
    }
    let start = graph.enter(rock.in_air(from / voxel)?)?;
    let ways = spread(&mut *graph, &rock, start, furthest / voxel);
    Some(work(Distances { graph, rock: &rock, ways, voxel }))
}

/// The way to each node that is within `furthest` of `start`, or one step more, by Dijkstra's method.
fn spread(graph: &mut dyn Graph, rock: &Nearby, start: Entry, furthest: f32) -> Vec<Way> {
    let mut ways = vec![NO_WAY; start.node as usize + 1];
    ways[start.node as usize] =
        Way { length: 0.0, corner: start.at, to_corner: 0.0, previous: start.node, is_final: false };
    let (mut open, mut found) = (BinaryHeap::from([queue_key(0.0, start.node)]), Vec::new());
    while let Some(Reverse(key)) = open.pop() {
        let node = key as u32;
        if std::mem::replace(&mut ways[node as usize].is_final, true) {
            continue;
        }
        let behind = (1..LONGEST_LEG).fold(node, |node, _| ways[node as usize].previous);
        let corners = [behind, ways[node as usize].previous, node].map(|corner| {
            let position = if corner == start.node { start.at } else { graph.position(corner) };
            (position, ways[corner as usize].length)
        });
        graph.neighbors(node, &mut found);
        for next in found.drain(..) {
            ways.resize(ways.len().max(next as usize + 1), NO_WAY);
            let (way, at) = (&mut ways[next as usize], graph.position(next));
            if way.is_final {
                continue;
            }
            // A leg that cut through a bend would make the way seem shorter than it is.
            let is_clear = |(corner, _): &(Vec3, f32)| rock.depth(graph.center(corner.midpoint(at))) < 0.0;
            let (corner, to_corner) = corners.into_iter().find(is_clear).unwrap_or(corners[2]);
            let length = to_corner + corner.distance(at);
            if length < way.length {
                *way = Way { length, corner, to_corner, previous: node, is_final: false };
                open.extend((length <= furthest).then_some(queue_key(length, next)));
            }
        }
    }
    ways
}
