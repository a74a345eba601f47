//! Finds the course of one walkway: a best-first search in which each step may turn, climb or sink a
//! little. Switchbacks and spirals are what it finds when there is more height than distance to cover.

use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::PI};

use caves_seed::Seed;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::{
    Gauge,
    claims::{Allowance, Claim, Claims},
    lie::Lie,
    prospect::Prospect,
};
use crate::{
    draft::Draft,
    space::{direction, split},
    stages::worms::{Sway, guide},
};

/// The sharpest turn of one step, in radians. Two such steps end more than `Gauge::apart` apart.
const TURN: f32 = 0.48;
/// The weight of the distance still to go, against the cost so far. Over 1 finds a course sooner, if a longer one.
const GREED: f32 = 2.0;
/// The same for a search that follows the caverns, which adds what they will cost to the distance.
const FOLLOWING_GREED: f32 = 1.25;
/// How many steps back a course looks, so as not to run into itself.
const MEMORY: usize = 256;
const FIRST_HEADINGS: u32 = 12;

#[derive(Clone, Copy)]
struct Step {
    floor: Vec3,
    heading: Vec2,
    /// The index of the step before it, among those taken. A first step has none, and holds 0.
    before: u32,
    number: u32,
    cost: f32,
}

/// One way that the next step may turn.
#[derive(Clone, Copy)]
struct Way {
    heading: Vec2,
    /// At the height of the step before.
    place: Vec3,
    /// Known only to a search that follows the caverns.
    lie: Option<Lie>,
    /// How much the turn is disliked.
    swerve: f32,
}

pub(super) struct Search<'a> {
    pub draft: &'a Draft<'a>,
    pub gauge: &'a Gauge,
    pub claims: &'a Claims,
    pub from: Claim,
    pub to: Claim,
    /// The spare room to keep from protected rock, where the ends have that much.
    pub margin: f32,
    /// Set if it is to follow the caverns.
    pub prospect: Option<Prospect>,
}

impl Search<'_> {
    /// The floor at each post, from the middle of one landing to near the middle of the other. Each
    /// step tried takes one from `effort`.
    pub fn run(&self, seed: Seed, effort: &mut u32) -> Option<Vec<Vec3>> {
        let (gauge, worms) = (self.gauge, self.draft.biome(|biome| biome.worms));
        let (sway, wander) = (Sway::new(seed, worms.wavelength), (0.12 * worms.wander).min(0.8));
        let turns = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| (share, direction(share * TURN)));
        let spares = [self.from, self.to].map(|end| (end.floor, 0.9 * self.spare(end.floor)));
        let (mut offered, mut taken) = (Vec::<Step>::new(), Vec::<Step>::new());
        let (mut open, mut seen) = (BinaryHeap::new(), FxHashSet::default());
        let offer = |step: Step, offered: &mut Vec<Step>, open: &mut BinaryHeap<_>| {
            let estimate = step.cost
                + match &self.prospect {
                    Some(prospect) => FOLLOWING_GREED * (self.way_left(&step) + prospect.cost(step.floor)),
                    None => GREED * self.way_left(&step),
                };
            // The bits of a positive float sort as it does.
            open.push(Reverse(u64::from(estimate.to_bits()) << 32 | offered.len() as u64));
            offered.push(step);
        };
        let first = seed.rng().unit();
        for n in 0..FIRST_HEADINGS {
            let heading = direction((first + n as f32) * 2.0 * PI / FIRST_HEADINGS as f32);
            offer(
                Step { floor: self.from.floor, heading, before: 0, number: 0, cost: 0.0 },
                &mut offered,
                &mut open,
            );
        }
        while let Some(Reverse(key)) = open.pop() {
            *effort = effort.checked_sub(1)?;
            let step = offered[key as u32 as usize];
            if seen.contains(&self.cell(&step)) {
                continue;
            }
            let Some(allowance) = self.admit(&step, &taken, spares) else { continue };
            seen.insert(self.cell(&step));
            if self.has_arrived(step.floor) {
                let mut floors: Vec<Vec3> = history(&step, &taken).map(|step| step.floor).collect();
                floors.reverse();
                return Some(floors);
            }
            let (before, number) = (taken.len() as u32, step.number + 1);
            taken.push(step);
            let wanted_turn = (2.5 * sway.at(0, number as f32 * gauge.step)).clamp(-1.0, 1.0);
            let ways = turns.map(|(share, turn)| {
                let heading = turn.rotate(step.heading);
                let place = step.floor + Vec3::new(heading.x, 0.0, heading.y) * gauge.step;
                let lie = self.has_choice(place).then(|| Lie::at(self.draft, place));
                Way { heading, place, lie, swerve: wander * (share - wanted_turn).abs() / 2.0 }
            });
            let plain = self.heights(step.floor, allowance).flat_map(|height| ways.map(|way| (way, height)));
            let on_ground = ways.into_iter().filter(|_| allowance == Allowance::Anything).filter_map(|way| {
                let ground = way.lie?.ground?;
                ((ground - step.floor.y).abs() <= gauge.grade * gauge.step).then_some((way, (ground, 0.0)))
            });
            for (Way { heading, place, lie, swerve }, (height, penalty)) in plain.chain(on_ground) {
                let toll = lie.map_or(0.0, |lie| lie.toll(self.draft, height));
                let cost = step.cost + gauge.step * (1.0 + penalty + swerve + toll);
                offer(
                    Step { floor: place.with_y(height), heading, before, number, cost },
                    &mut offered,
                    &mut open,
                );
            }
        }
        None
    }

    /// Whether the caverns are to be followed at `floor`. On a landing the height is already settled.
    fn has_choice(&self, floor: Vec3) -> bool {
        self.prospect.is_some() && self.to.allowance(floor) == Allowance::Anything
    }

    fn spare(&self, floor: Vec3) -> f32 {
        self.draft.bounds.spare_room(&self.draft.player, self.gauge.player_on(floor))
    }

    fn is_clear(&self, from: Vec3, to: Vec3, needed: f32) -> bool {
        guide::is_clear(self.draft, self.gauge.player_on(from), self.gauge.player_on(to), needed)
    }

    /// What may follow a step, if it can be taken.
    fn admit(&self, step: &Step, taken: &[Step], spares: [(Vec3, f32); 2]) -> Option<Allowance> {
        if step.number == 0 {
            return Some(Allowance::LevelFloor);
        }
        let last = taken[step.before as usize].floor;
        let most = if last.y == step.floor.y { Allowance::LevelFloor } else { Allowance::Anything };
        let mut allowance = Some(self.claims.allowance(step.floor)).filter(|&allowance| allowance <= most)?;
        let needed = spares.into_iter().fold(self.margin, |needed, (end, spare)| {
            let from_end = end.distance(step.floor).min(end.distance(last));
            needed.min(spare + 0.2 * (from_end - 3.0 * self.gauge.apart).max(0.0))
        });
        self.is_clear(last, step.floor, needed.min(self.spare(last)).max(0.0)).then_some(())?;
        let mut after = last;
        for earlier in history(step, taken).skip(2).take(MEMORY) {
            let before = taken[earlier.before as usize].floor;
            let level = earlier.floor.y == after.y && (earlier.number == 0 || earlier.floor.y == before.y);
            allowance = allowance.max(Claim::new(self.gauge, earlier.floor, level).allowance(step.floor));
            after = earlier.floor;
        }
        (allowance <= most).then_some(allowance)
    }

    fn has_arrived(&self, floor: Vec3) -> bool {
        floor.xz().distance(self.to.floor.xz()) <= 1.2 * self.gauge.narrow
            && self.to.allowance(floor) == Allowance::LevelFloor
            && self.is_clear(floor, self.to.floor, 0.0)
    }

    /// The heights that the next post may have, each with how much it is disliked.
    fn heights(&self, floor: Vec3, allowance: Allowance) -> impl Iterator<Item = (f32, f32)> {
        let (goal, most) = (self.to.floor.y, self.gauge.grade * self.gauge.step);
        let toward = |limit: f32| goal.clamp(floor.y - limit, floor.y + limit);
        let steps_left = (floor.xz().distance(self.to.floor.xz()) - self.to.reach) / self.gauge.step - 2.0;
        let paced = toward(((goal - floor.y).abs() / steps_left.max(1.0)).min(most));
        let away = most.copysign(floor.y - goal);
        let hurried = if goal == floor.y { floor.y - away } else { toward(most) };
        let all = [(floor.y, 0.1), (paced, 0.0), (hurried, 0.3), (floor.y + away, 0.3)];
        let distinct = (0..4).filter(move |&n| all[..n].iter().all(|earlier| earlier.0 != all[n].0));
        distinct.map(move |n| all[n]).take(if allowance == Allowance::Anything { 4 } else { 1 })
    }

    /// About how far there is still to go, on the map.
    fn way_left(&self, step: &Step) -> f32 {
        let (offset, radius) = (self.to.floor - step.floor, self.gauge.step / TURN);
        let distance = offset.xz().length().max(1e-3);
        let astray = 0.5 - 0.5 * offset.xz().dot(step.heading) / distance;
        let from_pivot =
            Vec2::new(offset.xz().dot(step.heading), offset.xz().perp_dot(step.heading).abs() - radius);
        // A goal inside the tightest turn takes a loop to reach.
        let looping =
            from_pivot.length_squared() < (radius - self.gauge.narrow) * (radius - self.gauge.narrow);
        let across = distance + PI * radius * if looping { 1.5 } else { astray * astray };
        let down = if offset.y == 0.0 { 0.0 } else { offset.y.abs() / self.gauge.grade + self.to.reach };
        // With height still to lose, it is better to swing wide than to arrive overhead.
        across.max(down) + 0.3 * (down.min(5.0 * radius) - across).max(0.0)
    }

    /// Steps in one cell are too alike to be worth trying twice.
    fn cell(&self, step: &Step) -> (IVec3, [u8; 3]) {
        let size = Vec3::new(0.7, 0.9 * self.gauge.grade, 0.7) * self.gauge.step;
        let facing = step.heading * 1.6 + 2.0;
        let arrived = step.floor.y == self.to.floor.y;
        (split(step.floor / size).0, [facing.x as u8, facing.y as u8, u8::from(arrived)])
    }
}

/// A step and those before it, latest first.
fn history<'a>(step: &'a Step, taken: &'a [Step]) -> impl Iterator<Item = &'a Step> {
    std::iter::successors(Some(step), |step| (step.number > 0).then(|| &taken[step.before as usize]))
}
