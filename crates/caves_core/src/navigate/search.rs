//! A* over a graph that is read from the field as the search goes. Lengths are in voxels.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec3, Vec3};

use super::Budget;
use crate::space::GridBox;

/// How much more the distance left counts than the distance gone. Above 1, the search looks at fewer
/// places and may settle for a slightly longer way.
const GREED: f32 = 1.15;
/// Costs are measured straight over this many steps, so that a staircase of steps along the axes costs
/// what the diagonal that it will be smoothed into does.
const STRIDE: usize = 4;

/// Where a point joins a graph.
pub(crate) struct Entry {
    pub node: u32,
    /// A place in the node.
    pub at: Vec3,
    /// The point itself, if the agent can go straight there from `at`.
    pub exact: Option<Vec3>,
}

/// The places an agent can be, numbered from zero as they are found.
pub(crate) trait Graph {
    /// How many times a path is pulled tight from each end.
    fn pulls(&self) -> usize;

    /// The nearest place to a point of air.
    fn enter(&mut self, point: Vec3) -> Option<Entry>;

    /// Every node whose position lies in a box of whole blocks.
    fn nodes_in(&mut self, samples: GridBox) -> Vec<u32>;

    /// How far from a node's cell or block rock can matter to it, and to the moves from it.
    fn sight(&self) -> IVec3;

    /// No two nodes have theirs in one cell.
    fn position(&self, node: u32) -> Vec3;

    /// The samples that a node stands for in its block, if it is more than a point.
    fn bits(&self, _node: u32) -> u64 {
        0
    }

    /// How many more voxels each voxel of the way through a node counts for.
    fn toll(&self, _node: u32) -> f32 {
        0.0
    }

    /// Adds to `found` the nodes that are one move from `node`, and one move back.
    fn walks(&mut self, node: u32, found: &mut Vec<u32>);

    /// Adds those that it can leap to.
    fn leaps(&mut self, _node: u32, _found: &mut Vec<u32>) {}

    /// Adds both kinds.
    fn neighbors(&mut self, node: u32, found: &mut Vec<u32>) {
        self.walks(node, found);
        self.leaps(node, found);
    }

    /// Positions, close together, that lead through `nodes`.
    fn trace(&self, nodes: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3>;

    /// Whether the agent can go straight. If so, the positions after `from` have been added to `passed`.
    fn line(&self, from: Vec3, to: Vec3, passed: &mut Vec<Vec3>) -> bool;

    /// A corner of a finished path, moved off any rock that the samples did not show.
    fn eased(&self, position: Vec3) -> Vec3;

    /// The middle of the body at a position.
    fn center(&self, position: Vec3) -> Vec3;

    /// The nodes from `start` to `goal`. It is a method so that each graph gets its own inner loop.
    fn shortest(&mut self, start: u32, goal: u32, budget: Budget) -> Result<Vec<u32>, Stopped> {
        shortest(self, start, goal, budget)
    }
}

/// The last few steps of the way to a node, as one straight line.
#[derive(Clone, Copy)]
struct Stride {
    /// The node where it starts.
    from: u32,
    tolls: f32,
}

impl Stride {
    #[inline]
    fn to(node: u32, parent: impl Fn(u32) -> u32, toll: impl Fn(u32) -> f32) -> Self {
        let start = Self { from: node, tolls: 0.0 };
        (1..STRIDE)
            .fold(start, |Self { from, tolls }, _| Self { from: parent(from), tolls: tolls + toll(from) })
    }

    /// What it costs with one more step, to a node that is `length` from its start and has this `toll`.
    #[inline]
    fn cost(self, length: f32, toll: f32) -> f32 {
        length * (1.0 + (self.tolls + toll) / STRIDE as f32)
    }
}

/// Where a node comes in a queue that gives the cheapest first. The bits of a positive float sort as it does.
#[inline]
pub(crate) fn queue_key(cost: f32, node: u32) -> Reverse<u64> {
    Reverse(u64::from(cost.to_bits()) << 32 | u64::from(node))
}

/// A search that did not arrive.
pub(crate) struct Stopped {
    pub nearest: u32,
    /// Whether it had been everywhere.
    pub exhausted: bool,
}

#[derive(Clone, Copy)]
struct Visit {
    cost: f32,
    parent: u32,
    done: bool,
}

/// Whether each node can be reached from `start`. Those past the end cannot.
pub(super) fn flood(graph: &mut dyn Graph, start: u32) -> Vec<bool> {
    let (mut reached, mut open) = (Vec::new(), vec![start]);
    while let Some(node) = open.pop() {
        reached.resize(reached.len().max(node as usize + 1), false);
        if !std::mem::replace(&mut reached[node as usize], true) {
            graph.neighbors(node, &mut open);
        }
    }
    reached
}

fn shortest(
    graph: &mut (impl Graph + ?Sized),
    start: u32,
    goal: u32,
    Budget(mut budget): Budget,
) -> Result<Vec<u32>, Stopped> {
    const UNSEEN: Visit = Visit { cost: f32::MAX, parent: 0, done: false };
    let target = graph.position(goal);
    let mut visits = vec![UNSEEN; start as usize + 1];
    visits[start as usize] = Visit { cost: 0.0, parent: start, done: false };
    let mut open = BinaryHeap::from([queue_key(0.0, start)]);
    let (mut nearest, mut found) = ((f32::MAX, start), Vec::new());
    while let Some(Reverse(key)) = open.pop() {
        let node = key as u32;
        let parent = |node: &u32| visits[*node as usize].parent;
        if node == goal {
            let back = std::iter::successors(Some(goal), |node| (*node != start).then(|| parent(node)));
            let mut nodes: Vec<u32> = back.collect();
            nodes.reverse();
            return Ok(nodes);
        }
        let stride = Stride::to(node, |node| parent(&node), |node| graph.toll(node));
        if std::mem::replace(&mut visits[node as usize].done, true) {
            continue;
        }
        let gap = graph.position(node).distance_squared(target);
        if gap < nearest.0 {
            nearest = (gap, node);
        }
        budget = budget.checked_sub(1).ok_or(Stopped { nearest: nearest.1, exhausted: false })?;
        let (base, base_cost) = (graph.position(stride.from), visits[stride.from as usize].cost);
        graph.neighbors(node, &mut found);
        for next in found.drain(..) {
            if next as usize >= visits.len() {
                visits.resize(2 * next as usize + 1, UNSEEN);
            }
            let (visit, at) = (&mut visits[next as usize], graph.position(next));
            let cost = base_cost + stride.cost(base.distance(at), graph.toll(next));
            if !visit.done && cost < visit.cost {
                (visit.cost, visit.parent) = (cost, node);
                open.push(queue_key(cost + GREED * at.distance(target), next));
            }
        }
    }
    Err(Stopped { nearest: nearest.1, exhausted: true })
}
