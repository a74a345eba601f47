//! The room that walkways and landings have taken.
//!
//! Two walkways may come near each other only where both are level at the same height. That is how
//! they meet at a landing; everywhere else they pass beside, over or under.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Gauge;
use crate::space::split;

/// An upright cylinder round a point of floor. In metres.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub floor: Vec3,
    pub reach: f32,
    pub above: f32,
    pub below: f32,
    /// Whether the floor is level on both sides.
    pub level: bool,
}

/// What may be built at a point, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Allowance {
    Anything,
    LevelFloor,
    Nothing,
}

impl Claim {
    /// For a post of a walkway.
    pub fn new(gauge: &Gauge, floor: Vec3, level: bool) -> Self {
        Self { floor, reach: gauge.apart, above: gauge.storey, below: gauge.storey, level }
    }

    #[inline]
    pub fn allowance(&self, floor: Vec3) -> Allowance {
        let offset = floor - self.floor;
        if offset.y >= self.above
            || offset.y <= -self.below
            || offset.xz().length_squared() >= self.reach * self.reach
        {
            Allowance::Anything
        } else if self.level && offset.y.abs() < 0.01 * self.reach {
            Allowance::LevelFloor
        } else {
            Allowance::Nothing
        }
    }
}

pub(super) struct Claims {
    gauge: Gauge,
    /// Each claim is in every square of the map that it touches.
    squares: FxHashMap<IVec2, Vec<Claim>>,
}

impl Claims {
    pub fn new(gauge: Gauge) -> Self {
        Self { gauge, squares: FxHashMap::default() }
    }

    fn square(&self, point: Vec3) -> IVec2 {
        split(point / (4.0 * self.gauge.apart)).0.xz()
    }

    pub fn add(&mut self, claim: Claim) {
        let (min, max) = (self.square(claim.floor - claim.reach), self.square(claim.floor + claim.reach));
        for square in (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| IVec2::new(x, z))) {
            self.squares.entry(square).or_default().push(claim);
        }
    }

    pub fn add_walkway(&mut self, floors: &[Vec3]) {
        for (n, &floor) in floors.iter().enumerate() {
            let mut beside = floors[n.saturating_sub(1)..].iter().take(2 + n.min(1));
            self.add(Claim::new(&self.gauge, floor, beside.all(|other| other.y == floor.y)));
        }
    }

    /// Those that may reach `floor`.
    pub fn near(&self, floor: Vec3) -> &[Claim] {
        self.squares.get(&self.square(floor)).map_or(&[], Vec::as_slice)
    }

    pub fn allowance(&self, floor: Vec3) -> Allowance {
        self.near(floor).iter().map(|claim| claim.allowance(floor)).max().unwrap_or(Allowance::Anything)
    }
}
