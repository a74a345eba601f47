//! The cheapest way through a graph of numbered nodes. It is the project's own, because which of two equal
//! ways is taken must never change.

use std::{cmp::Reverse, collections::BinaryHeap};

/// A move to a node, and its cost.
pub(super) type Step = (u32, f32);

/// Buffers that one search leaves for the next.
pub(super) struct Search {
    visits: Vec<Visit>,
    touched: Vec<u32>,
    open: BinaryHeap<Reverse<u64>>,
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
struct Visit {
    cost: f32,
    parent: u32,
    is_done: bool,
}

const UNSEEN: Visit = Visit { cost: f32::MAX, parent: 0, is_done: false };

impl Search {
    pub fn new(nodes: usize) -> Self {
        let (touched, open, steps) = Default::default();
        Self { visits: vec![UNSEEN; nodes], touched, open, steps }
    }

    /// The nodes from `start` to the first that `is_goal`. `steps_from` lists the moves from a node, and
    /// `pull` is a cost, never negative, that stands for the rest of the way from one.
    pub fn cheapest(
        &mut self,
        start: u32,
        is_goal: impl Fn(u32) -> bool,
        pull: impl Fn(u32) -> f32,
        steps_from: impl Fn(u32, &mut Vec<Step>),
    ) -> Option<Vec<u32>> {
        let Self { visits, touched, open, steps } = self;
        touched.drain(..).for_each(|node| visits[node as usize] = UNSEEN);
        open.clear();
        visits[start as usize] = Visit { cost: 0.0, parent: start, is_done: false };
        touched.push(start);
        open.push(Reverse(start.into()));
        while let Some(Reverse(key)) = open.pop() {
            let node = key as u32;
            if std::mem::replace(&mut visits[node as usize].is_done, true) {
                continue;
            } else if is_goal(node) {
                let before = |&node: &u32| (node != start).then(|| visits[node as usize].parent);
                let mut way: Vec<u32> = std::iter::successors(Some(node), before).collect();
                way.reverse();
                return Some(way);
            }
            steps_from(node, steps);
            let so_far = visits[node as usize].cost;
            for (next, cost) in steps.drain(..) {
                let (visit, cost) = (&mut visits[next as usize], so_far + cost);
                if !visit.is_done && cost < visit.cost {
                    (visit.cost, visit.parent) = (cost, node);
                    touched.push(next);
                    // The bits of a positive float sort as it does.
                    open.push(Reverse(u64::from((cost + pull(next)).to_bits()) << 32 | u64::from(next)));
                }
            }
        }
        None
    }
}
