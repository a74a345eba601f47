//! Moving a creature along a field. Lengths are in voxels.
//!
//! It goes straight for a point further along its way, and slides where the rock is in the way. Where that
//! fails or gets it no nearer, it follows the graph itself to the next place, which always works.

use glam::{IVec3, Vec3};

use super::{
    Creature, Pursuit, TargetField, aiming::Guide, creature::Memory, field::Ways, gait::Gait, tree::Step,
};
use crate::{field::Voxels, navigate::Nearby, store::Store};

/// The longest move between two looks at the rock.
const STRIDE: f32 = 0.45;
/// The furthest that one call moves a creature.
const LONGEST_STEP: f32 = 32.0;
/// How many widths of a place it may go without getting nearer.
const PATIENCE: f32 = 2.0;
/// How much of each move a crawler spends on getting back down to the rock.
const GRIP: f32 = 0.35;
/// How much more it gives way to one side than backwards, so that a swarm spreads out and does not queue.
const SIDESTEP: f32 = 2.0;
/// A push of less than this does not excuse that.
const NUDGE: f32 = 0.3;

/// A creature, for the length of one call.
pub(super) struct Mover<'a> {
    pub ways: &'a Ways,
    pub gait: Gait,
    pub rock: &'a Nearby<'a>,
    pub at: Vec3,
    pub up: Vec3,
    flees: bool,
    stop_within: f32,
    distance: Option<f32>,
    pub memory: &'a mut Memory,
}

pub(crate) fn steer(
    store: &Store,
    field: &TargetField,
    creature: &mut Creature,
    push: Vec3,
    seconds: f32,
) -> Pursuit {
    let Some(ways) = field.0.as_ref().filter(|_| creature.position.is_finite()) else { return Pursuit::Lost };
    let (gait, start) = (ways.gait, creature.position / ways.gait.voxel - ways.gait.lift());
    let mut mover = Mover {
        ways,
        gait,
        rock: &Nearby::new(store),
        at: start,
        up: creature.up,
        flees: creature.flees,
        stop_within: (creature.stop_within / gait.voxel).max(0.1),
        distance: creature.distance.map(|metres| metres / gait.voxel),
        memory: &mut creature.memory,
    };
    let up_to = |most: f32, value: f32| if value > 0.0 { value.min(most) } else { 0.0 };
    let push =
        if push.is_finite() { push.clamp(Vec3::splat(-1000.0), Vec3::splat(1000.0)) } else { Vec3::ZERO };
    let seconds = up_to(60.0, seconds);
    let length = up_to(LONGEST_STEP, creature.speed * seconds / gait.voxel);
    let strides = (length / STRIDE) as u32 + 1;
    let mut pursuit = Pursuit::Lost;
    for _ in 0..strides {
        pursuit = mover.advance(push, length / strides as f32, seconds / strides as f32);
    }
    (creature.up, creature.distance) = (mover.up, mover.distance.map(|voxels| voxels * gait.voxel));
    if mover.at != start {
        creature.position = (mover.at + gait.lift()) * gait.voxel;
    }
    pursuit
}

/// Where a body goes that has this unit `wish`, as a share of its speed.
fn jostled(wish: Vec3, push: Vec3) -> Vec3 {
    (wish + push + push.reject_from_normalized(wish) * SIDESTEP).clamp_length_max(1.0)
}

impl Mover<'_> {
    fn advance(&mut self, push: Vec3, stride: f32, seconds: f32) -> Pursuit {
        if !self.memory.route.is_empty() {
            return self.follow_route(stride);
        }
        let Some((node, cell)) = self.locate() else { return self.recover(seconds) };
        let Some(steps) = self.ways.steps(self.flees) else { return Pursuit::Lost };
        self.memory.fall_speed = 0.0;
        let guide = Guide { ways: self.ways, steps, rock: self.rock };
        let (step, burrows) = (steps[node as usize], guide.burrows(node));
        let stride = stride / (1.0 + self.ways.network.place(node).toll);
        let distance = *self.distance.insert(self.ways.distance(node, self.at));
        let is_there = if self.flees { step.next == node } else { distance <= self.stop_within };
        let push = if self.gait.clings() && !burrows { push.reject_from_normalized(self.up) } else { push };
        let push = self.gait.along(push) * push.length();
        self.note_headway(step, if is_there || push.length() > NUDGE { -stride } else { stride });
        if is_there {
            _ = push != Vec3::ZERO && self.slide(node, burrows, push.clamp_length_max(1.0) * stride);
            return if step.short_by > 0.0 { Pursuit::Blocked } else { Pursuit::Arrived };
        }

        let to_next = self.gait.along(self.ways.network.place(step.next).position - self.at);
        if stride > 0.0 && push.dot(to_next) <= -1.0 {
            // The crowd in front is too much for it.
            self.slide(node, burrows, jostled(to_next, push) * stride);
        } else if stride > 0.0 && !self.go_straight(&guide, (node, cell), push, stride) {
            self.plan_route(&guide, node, cell);
            return self.follow_route(stride);
        }
        if burrows { Pursuit::Burrowing } else { Pursuit::Moving }
    }

    /// Moves towards a point further on, and gives whether it could.
    fn go_straight(
        &mut self,
        guide: &Guide<Nearby>,
        (node, cell): (u32, IVec3),
        push: Vec3,
        stride: f32,
    ) -> bool {
        if guide.steps[node as usize].leaps || self.memory.wandered >= PATIENCE * self.gait.pace() {
            return false;
        }
        let Some(wish) = self.wish(guide, node, cell, stride) else { return false };
        let burrows = guide.burrows(node);
        if push != Vec3::ZERO && self.slide(node, burrows, jostled(wish, push) * stride) {
            return true;
        }
        // Even where a wall stops it from giving way, a crowd in front holds it back.
        let eagerness = (1.0 + push.dot(wish)).min(1.0);
        eagerness <= 0.0 || self.slide(node, burrows, wish * eagerness * stride)
    }

    /// The unit direction in which it can go straight on, if there is one.
    fn wish(&mut self, guide: &Guide<Nearby>, node: u32, cell: IVec3, stride: f32) -> Option<Vec3> {
        let old = self.memory.aim.take().filter(|(aim, _)| aim.point.distance(self.at) > 0.5 + stride);
        let (aim, left) = old.filter(|&(_, left)| left > 0.0).or_else(|| {
            // Two places side by side may lead different ways, and it must not dither between them.
            let (old, new) = (old.map(|(aim, _)| aim), guide.aim(node, cell, self.at));
            let old = old.filter(|old| new.is_none_or(|new| old.cost < new.cost));
            let old = old.filter(|old| guide.is_straight(self.at, old.point, guide.burrows(node), false));
            Some((old.or(new)?, self.gait.glance()))
        })?;
        self.memory.aim = Some((aim, left - stride));
        Some(self.gait.along(aim.point - self.at)).filter(|&wish| wish != Vec3::ZERO)
    }

    fn locate(&mut self) -> Option<(u32, IVec3)> {
        let slid_to = self.memory.slid_to.take();
        // The field may be older than a dig or a fill.
        if self.gait.walks() && self.rock.depth(self.at).abs() > 0.5 {
            return None;
        }
        if let Some((_, found)) = slid_to.filter(|&(version, _)| version == self.ways.version) {
            return Some(found);
        }
        let bound_for = self.memory.bound_for.and_then(|cell| Some((self.ways.network.at(cell)?, cell)));
        bound_for.or_else(|| self.gait.locate(&self.ways.network, self.rock, self.at))
    }

    fn note_headway(&mut self, step: Step, wandered: f32) {
        let memory = &mut *self.memory;
        memory.wandered = (memory.wandered + wandered).max(0.0);
        match memory.best {
            Some((version, best)) if version == self.ways.version && step.cost >= best && wandered > 0.0 => {
                return;
            }
            Some((version, best)) if version == self.ways.version && step.cost < best => {
                memory.wandered = 0.0
            }
            Some((version, _)) if version == self.ways.version => {}
            // What it aimed for may now be the wrong way.
            _ => memory.aim.iter_mut().for_each(|(aim, _)| aim.cost = f32::MAX),
        }
        memory.best = Some((self.ways.version, step.cost));
    }

    /// Moves by about `offset`, if that keeps it among places that are close by on the graph.
    fn slide(&mut self, node: u32, burrows: bool, offset: Vec3) -> bool {
        let (ways, length) = (self.ways, offset.length());
        let settled = match burrows {
            true => Some((self.at + offset, self.up)),
            false => self.gait.settle(self.rock, self.at + offset, self.up, GRIP * length),
        };
        let Some((to, up)) = settled.filter(|(to, _)| (*to - self.at).dot(offset) >= 0.3 * length * length)
        else {
            return false;
        };
        let Some((next, cell)) = self.gait.locate(&ways.network, self.rock, to) else { return false };
        let [own, other] = [node, next].map(|node| ways.towards[node as usize]);
        let toll = ways.network.place(node).toll.max(ways.network.place(next).toll);
        let is_joined = own.short_by == other.short_by
            && (own.cost - other.cost).abs() <= 3.0 * self.gait.pace() * (1.0 + toll)
            && !ways.barred[next as usize]
            && (toll > 0.0 || self.rock.depth(to + self.gait.lift()) < 0.0);
        if next != node && !is_joined {
            return false;
        }
        self.turn_up(up, length);
        (self.at, self.memory.bound_for, self.memory.slid_to) =
            (to, None, Some((self.ways.version, (next, cell))));
        true
    }

    /// Over about a voxel of its way.
    pub fn turn_up(&mut self, up: Vec3, moved: f32) {
        self.up = self.up.lerp(up, (2.0 * moved).min(1.0)).normalize_or(up);
    }
}
