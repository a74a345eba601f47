//! The cheapest way from every place to where it should go. Lengths are in voxels.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;

use super::network::Network;
use crate::navigate::queue_key;

/// A step costs its share of the straight line over this many, so that a staircase of steps along the axes
/// costs what the diagonal does.
const STRIDE: usize = 4;
/// The toll of a place where a body may not be, so that one which is there takes a short way out.
const BARRED_TOLL: f32 = 10.0;
/// What a voxel further from the threat is worth, in voxels run. Over 1, a creature in a dead end will
/// dash past the threat to somewhere much further off.
const FEAR: f32 = 1.25;

/// A place's part of a way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    /// The place to go to. At the end of a way it is the same place.
    pub next: u32,
    /// It falls along each way. Towards a target it is what is left of it.
    pub cost: f32,
    /// How far the end of the way is from the nearest target, or 0 if it is at one.
    pub short_by: f32,
    /// Whether the way to `next` is a leap.
    pub leaps: bool,
    is_known: bool,
}

struct Search<'a> {
    network: &'a Network,
    barred: &'a [bool],
    steps: Vec<Step>,
    open: BinaryHeap<Reverse<u64>>,
}

/// The ways to the nearest of `roots`. From a place that has none, they lead to the one nearest to any of
/// `targets` that it can reach.
pub(super) fn towards(network: &Network, barred: &[bool], roots: &[u32], targets: &[Vec3]) -> Vec<Step> {
    let mut search = Search::new(network, barred);
    roots.iter().for_each(|&root| search.start(root, 0.0, 0.0));
    search.run();
    let gap = |node: u32| {
        let gaps = targets.iter().map(|target| target.distance_squared(network.place(node).position));
        gaps.fold(f32::MAX, f32::min).sqrt().max(f32::MIN_POSITIVE)
    };
    for is_barred in [false, true] {
        let left =
            (0..).zip(&search.steps).filter(|&(node, it)| !it.is_known && barred[node as usize] == is_barred);
        let mut left: Vec<u64> = left.map(|(node, _)| queue_key(gap(node), node).0).collect();
        left.sort_unstable();
        for node in left.into_iter().map(|key| key as u32) {
            if !search.steps[node as usize].is_known {
                search.start(node, 0.0, gap(node));
                search.run();
            }
        }
    }
    search.steps
}

/// The ways away from the targets that `towards` leads to.
pub(super) fn away(network: &Network, barred: &[bool], towards: &[Step]) -> Vec<Step> {
    let mut search = Search::new(network, barred);
    let safety = |step: &Step| step.cost + step.short_by;
    let safest = towards.iter().map(safety).fold(0.0, f32::max);
    for (node, step) in (0..).zip(towards) {
        let safety = if barred[node as usize] { -safest } else { safety(step) };
        search.start(node, FEAR * (safest - safety), 0.0);
    }
    search.run();
    search.steps
}

impl<'a> Search<'a> {
    fn new(network: &'a Network, barred: &'a [bool]) -> Self {
        let unseen = Step { next: 0, cost: f32::MAX, short_by: 0.0, leaps: false, is_known: false };
        Self { network, barred, steps: vec![unseen; network.places.len()], open: BinaryHeap::new() }
    }

    fn start(&mut self, node: u32, cost: f32, short_by: f32) {
        self.steps[node as usize] = Step { next: node, cost, short_by, leaps: false, is_known: false };
        self.open.push(queue_key(cost, node));
    }

    fn run(&mut self) {
        let Self { network, barred, steps, open } = self;
        let toll = |node: u32| if barred[node as usize] { BARRED_TOLL } else { network.place(node).toll };
        while let Some(Reverse(key)) = open.pop() {
            let node = key as u32;
            if std::mem::replace(&mut steps[node as usize].is_known, true) {
                continue;
            }
            let Step { cost, short_by, .. } = steps[node as usize];
            let (mut ahead, mut hops) = (node, 1.0);
            for _ in 1..STRIDE {
                let next = steps[ahead as usize].next;
                (ahead, hops) = (next, hops + f32::from(next != ahead));
            }
            let base = network.place(ahead).position;
            let mut offer = |from: u32, leaps: bool| {
                let step = &mut steps[from as usize];
                // Only a body that is already where it may not be goes on through such places.
                if step.is_known || barred[node as usize] && !barred[from as usize] {
                    return;
                }
                let cost = cost + base.distance(network.place(from).position) * (1.0 + toll(from)) / hops;
                if cost < step.cost {
                    *step = Step { next: node, cost, short_by, leaps, is_known: false };
                    open.push(queue_key(cost, from));
                }
            };
            network.walks(node).iter().for_each(|&from| offer(from, false));
            network.leaps_to(node).for_each(|from| offer(from, true));
        }
    }
}
