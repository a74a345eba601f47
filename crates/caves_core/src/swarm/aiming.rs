//! Where a body on a field should make for: as far along its way as it can go straight. Lengths are in voxels.

use glam::{IVec3, Vec3};

use super::{field::Ways, tree::Step};
use crate::{field::Voxels, navigate::bit_of, space::split};

/// How far a crawler's legs reach beyond its radius.
const LEGS: f32 = 0.8;

/// A point that a body can go straight to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub point: Vec3,
    /// That of its place.
    pub cost: f32,
}

/// A field, as one creature reads it.
#[derive(Clone, Copy)]
pub(super) struct Guide<'a, V> {
    pub ways: &'a Ways,
    /// Towards the targets, or away.
    pub steps: &'a [Step],
    pub rock: &'a V,
}

impl<V: Voxels> Guide<'_, V> {
    /// Whether `node`, or the next on its way, is in rock.
    pub fn burrows(&self, node: u32) -> bool {
        [node, self.steps[node as usize].next]
            .into_iter()
            .any(|node| self.ways.network.place(node).toll > 0.0)
    }

    /// Points that are close together and joined, from `cell` of `node` through up to `count` more places.
    /// They stop short of a leap, and of rock unless it is next.
    pub fn corridor(&self, mut node: u32, cell: IVec3, count: usize) -> Vec<Vec3> {
        let (network, burrows) = (&self.ways.network, self.burrows(node));
        let (mut points, mut bit) = (Vec::with_capacity(6 * count + 8), bit_of(cell));
        for _ in 0..count {
            let Step { next, leaps, .. } = self.steps[node as usize];
            if next == node || leaps || !burrows && network.place(next).toll > 0.0 {
                break;
            } else if self.ways.gait.walks() {
                points.push(network.place(next).position);
            } else {
                bit = network.place(node).piece().cross_to(bit, network.place(next).piece(), &mut points);
            }
            node = next;
        }
        let (last, is_end) = (network.place(node), self.steps[node as usize].next == node);
        let goal = is_end.then(|| self.ways.goal(self.steps, node));
        if !self.ways.gait.walks() {
            last.piece().cross(bit, goal.map_or(bit, |(cell, _)| bit_of(cell)), &mut points);
        }
        points.extend(goal.map(|(_, point)| point));
        points
    }

    /// The point to make for from `at`, which is by `cell` of `node`. `None` if there is no straight way on.
    pub fn aim(&self, node: u32, cell: IVec3, at: Vec3) -> Option<Aim> {
        let (gait, burrows) = (self.ways.gait, self.burrows(node));
        let points = self.corridor(node, cell, gait.look_ahead());
        let reachable = |n: usize, holds_on: bool| {
            let is_last = n + 1 == points.len();
            let is_goal = is_last && points[n].fract() != Vec3::ZERO;
            let settled = (holds_on && !is_goal).then(|| gait.settle(self.rock, points[n], Vec3::Y, 1.5));
            let to = settled.flatten().map_or(points[n], |(point, _)| point);
            let is_far = to.distance(at) > if gait.clings() { 2.0 } else { 1.0 };
            ((is_last && !holds_on || is_far) && self.is_straight(at, to, burrows, holds_on))
                .then_some((to, points[n]))
        };
        // Each try is a quarter nearer than the last.
        let mut tries = std::iter::successors(points.len().checked_sub(1), |&n| n.checked_sub(n / 4 + 1));
        let holding_on = (gait.clings() && !burrows).then(|| tries.clone().find_map(|n| reachable(n, true)));
        let (point, sample) = holding_on.flatten().or_else(|| tries.find_map(|n| reachable(n, false)))?;
        let end = self.ways.network.at(split(sample).0);
        Some(Aim { point, cost: end.map_or(0.0, |node| self.steps[node as usize].cost) })
    }

    /// Whether a line keeps among open places, and if it `holds_on`, within a crawler's reach of the rock.
    pub fn is_straight(&self, from: Vec3, to: Vec3, burrows: bool, holds_on: bool) -> bool {
        let Ways { gait, network, barred, .. } = self.ways;
        let reach = if holds_on { gait.radius + LEGS } else { f32::MAX };
        let ((heading, length), step) =
            ((to - from).normalize_and_length(), if gait.walks() { 0.4 } else { 0.7 });
        let mut along = step;
        while along < length {
            let (at, mut spare) = (from + heading * along, 0.0);
            if !gait.walks() && !burrows {
                let room = -self.rock.depth(at);
                spare = room - 0.5 * gait.room();
                if spare < 0.0 || room > reach {
                    return false;
                }
            }
            let node = match burrows {
                true => network.at(split(at + 0.5).0),
                false => gait.locate(network, self.rock, at).map(|(node, _)| node),
            };
            if node.is_none_or(|node| barred[node as usize]) {
                return false;
            }
            along += spare.max(step);
        }
        true
    }
}
