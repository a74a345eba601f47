//! A* over a graph that is read from the field as the search goes. Lengths are in voxels.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;

use super::Budget;

/// How much more the distance left counts than the distance gone. Above 1, the search looks at fewer
/// places and may settle for a slightly longer way.
const GREED: f32 = 1.15;
/// Costs are measured straight over this many steps, so that a staircase of steps along the axes costs
/// what the diagonal that it will be smoothed into does.
const STRIDE: usize = 4;

/// Where a point joins a graph.
pub(super) struct Entry {
    pub node: u32,
    /// A place in the node.
    pub at: Vec3,
    /// The point itself, if the agent can go straight there from `at`.
    pub exact: Option<Vec3>,
}

/// The places an agent can be, numbered from zero as they are found. Every move can be made both ways.
pub(super) trait Graph {
    /// How many times a path is pulled tight from each end.
    fn pulls(&self) -> usize;

    /// The nearest place to a point of air.
    fn enter(&mut self, point: Vec3) -> Option<Entry>;

    fn position(&self, node: u32) -> Vec3;

    /// Adds the nodes one move from `node` to `found`.
    fn neighbors(&mut self, node: u32, found: &mut Vec<u32>);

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

/// A search that did not arrive.
pub(super) struct Stopped {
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
    // The bits of a positive float sort as it does.
    let mut open = BinaryHeap::from([Reverse(u64::from(start))]);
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
        let behind = (1..STRIDE).fold(node, |node, _| parent(&node));
        if std::mem::replace(&mut visits[node as usize].done, true) {
            continue;
        }
        let gap = graph.position(node).distance_squared(target);
        if gap < nearest.0 {
            nearest = (gap, node);
        }
        budget = budget.checked_sub(1).ok_or(Stopped { nearest: nearest.1, exhausted: false })?;
        let (base, base_cost) = (graph.position(behind), visits[behind as usize].cost);
        graph.neighbors(node, &mut found);
        for next in found.drain(..) {
            if next as usize >= visits.len() {
                visits.resize(2 * next as usize + 1, UNSEEN);
            }
            let (visit, at) = (&mut visits[next as usize], graph.position(next));
            let cost = base_cost + base.distance(at);
            if !visit.done && cost < visit.cost {
                (visit.cost, visit.parent) = (cost, node);
                let estimate = cost + GREED * at.distance(target);
                open.push(Reverse(u64::from(estimate.to_bits()) << 32 | u64::from(next)));
            }
        }
    }
    Err(Stopped { nearest: nearest.1, exhausted: true })
}
