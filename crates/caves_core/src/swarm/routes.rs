//! What a creature does when it cannot go straight: it follows the graph itself, leaps, falls or scrambles.
//! Lengths are in voxels.

use glam::{IVec3, Vec3, Vec3Swizzles};

use super::{Pursuit, aiming::Guide, gait::Kind, steering::Mover};
use crate::{
    field::Voxels,
    mesh::is_rock,
    navigate::{Nearby, arc},
    space::split,
};

/// How near to rock its middle may come before that gets a closer look.
const GRAZE: f32 = 0.5;
/// In metres a second, each second.
const GRAVITY: f32 = 9.81;
/// The seconds between a lost creature's looks for a place.
const DAZE: f32 = 0.25;

impl Mover<'_> {
    /// Binds it to the graph's own way from `cell` of `node` to the next place, or at the end to its goal.
    pub(super) fn plan_route(&mut self, guide: &Guide<Nearby>, node: u32, cell: IVec3) {
        let step = guide.steps[node as usize];
        // A sliver of rock may lie between a ball and a corner of its own cell.
        let is_hidden = !self.gait.walks()
            && !guide.burrows(node)
            && !self.gait.is_clear(self.rock, self.at, cell.as_vec3(), 0.2);
        if is_hidden && self.memory.bound_for.is_none() && self.scramble() {
            return;
        }
        let [here, next] = [node, step.next].map(|node| self.ways.network.place(node).position);
        let mut route = if step.leaps { arc(here, next).collect() } else { guide.corridor(node, cell, 1) };
        let is_last = guide.steps[step.next as usize].next == step.next;
        let end = match route.last() {
            _ if self.gait.walks() => split(next).0,
            Some(&last) if !is_last => split(last).0,
            _ => self.ways.goal(guide.steps, step.next).0,
        };
        if self.gait.walks() && here.xz().distance(next.xz()) > 1.5 {
            route.insert(0, here);
        } else if !self.gait.walks() && !guide.burrows(node) {
            route = self.eased(route);
        }
        route.reverse();
        let memory = &mut *self.memory;
        (memory.route, memory.is_leaping, memory.bound_for, memory.aim) =
            (route, step.leaps, Some(end), None);
    }

    /// Samples as a ball would pass them: down on the rock if it crawls, and with the corners cut.
    fn eased(&self, mut samples: Vec<Vec3>) -> Vec<Vec3> {
        let (gait, rock) = (self.gait, self.rock);
        let (mut from, mut eased) = (self.at, Vec::new());
        while !samples.is_empty() {
            let settled = |n: usize| Some((n, gait.settle(rock, samples[n], self.up, 1.5)?.0));
            let mut cuts =
                (0..samples.len().min(if gait.clings() { 3 } else { 8 })).rev().filter_map(settled);
            let cut = cuts.find(|&(n, to)| {
                gait.is_clear(rock, from, to, 0.5) && gait.is_clear(rock, to, samples[n], 0.5)
            });
            // Without a cut it goes by the samples, which are known to be joined.
            let (n, to) = cut.unwrap_or((0, samples[0]));
            eased.push(to);
            let passed = samples.drain(..=n).next_back();
            let is_parted = samples.first().is_some_and(|&next| !gait.is_clear(rock, to, next, 0.3));
            from = passed.filter(|_| is_parted).inspect(|&sample| eased.push(sample)).unwrap_or(to);
        }
        eased
    }

    pub(super) fn follow_route(&mut self, mut stride: f32) -> Pursuit {
        let (gait, rock, start) = (self.gait, self.rock, self.at);
        let is_buried = rock.depth(self.at + gait.lift()) >= 0.0;
        if gait.kind == Kind::Digging && is_buried {
            let node = gait.locate(&self.ways.network, rock, self.at);
            stride /= 1.0 + node.map_or(0.0, |(node, _)| self.ways.network.place(node).toll);
        }
        while let Some(&next) = self.memory.route.last().filter(|_| stride > 0.0) {
            let (to, gap) = (self.at.move_towards(next, stride), self.at.distance(next));
            if gait.kind != Kind::Digging && !is_buried && self.is_walled(to + gait.lift()) {
                (self.memory.route, self.memory.bound_for) = (Vec::new(), None);
                break;
            }
            self.memory.route.pop_if(|_| gap <= stride);
            (self.at, stride) = (to, stride - gap);
        }
        if let Some(up) = gait.clings().then(|| gait.up(rock, self.at, self.up)).flatten() {
            self.turn_up(up, self.at.distance(start));
        }
        match (self.memory.is_leaping, gait.kind == Kind::Digging && is_buried) {
            (true, _) => Pursuit::Airborne,
            (_, true) => Pursuit::Burrowing,
            _ => Pursuit::Moving,
        }
    }

    /// Whether a point of a route is in rock, or by any that has been laid since the field was made.
    fn is_walled(&self, middle: Vec3) -> bool {
        let depth = self.rock.depth(middle);
        depth > -GRAZE
            && (depth > self.ways.tiles.rock.depth(middle) || depth >= 0.0 || is_rock(self.rock, middle))
    }

    /// It has no place. So it falls if nothing holds it, and then scrambles to one if any is near.
    pub(super) fn recover(&mut self, seconds: f32) -> Pursuit {
        let (gait, rock) = (self.gait, self.rock);
        let memory = &mut *self.memory;
        (memory.bound_for, memory.is_leaping, memory.dazed) = (None, false, memory.dazed - seconds);
        let underside = self.at - Vec3::Y * if gait.walks() { 0.0 } else { gait.radius };
        let is_held = gait.kind == Kind::Flying || gait.clings() && rock.depth(self.at) > -1.9;
        let floor = rock.floor_beneath(self.at + gait.lift()).filter(|_| !is_held);
        if let Some(drop) = floor.map(|floor| underside.y - floor.y).filter(|&drop| drop > 0.01) {
            memory.fall_speed += GRAVITY * seconds;
            self.at.y -= drop.min(memory.fall_speed * seconds / gait.voxel);
            return Pursuit::Airborne;
        }
        memory.fall_speed = 0.0;
        if memory.dazed <= 0.0 {
            memory.dazed = DAZE;
            if self.scramble() {
                return Pursuit::Moving;
            }
        }
        Pursuit::Lost
    }

    /// Binds it to go to the nearest place, and gives whether there is one.
    fn scramble(&mut self) -> bool {
        let network = &self.ways.network;
        let Some((node, cell)) = self.gait.nearest(network, self.rock, self.at) else { return false };
        let point = if self.gait.walks() { network.place(node).position } else { cell.as_vec3() };
        (self.memory.route, self.memory.bound_for, self.memory.is_leaping) = (vec![point], Some(cell), false);
        true
    }
}
