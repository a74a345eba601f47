//! One tick of flow.

use std::sync::Arc;

use super::{BodyId, Flow, Spring, UNIT, outlets::Outlet, state::Passage};
use crate::space::GridBox;

/// How many times liquids move in a second of game time.
pub const TICKS_PER_SECOND: u32 = 20;

/// Pools that touch become one when their levels are this near.
const LEVEL_ENOUGH: i64 = UNIT / 64;
/// How far a pool that liquid runs through may stand over its top layer, before it takes another.
const BRIMFUL: i64 = UNIT / 32;

impl Flow<'_> {
    pub fn tick(&mut self) {
        self.state.passed.clear();
        (0..self.state.springs.len()).for_each(|spring| self.run_spring(spring));
        for id in std::mem::take(&mut self.state.stirring) {
            if self.state.bodies.contains_key(&id) {
                self.step(id);
            }
        }
        let stirring = &self.state.stirring;
        self.state.outlets.retain(|id, _| stirring.contains(id));
    }

    fn run_spring(&mut self, index: usize) {
        let Spring { at, liquid, rate, is_running, ref mut stream } = self.state.springs[index];
        if !is_running {
            return;
        }
        let (stream, seen) = match stream.take() {
            Some(known) => known,
            None if self.is_dry(at) => {
                self.watching(GridBox { min: at, max: at }, |flow| flow.trace(at, liquid))
            }
            None => return self.state.springs[index].is_running = false,
        };
        self.state.springs[index].stream = Some((stream.clone(), seen));
        self.deliver(&stream, liquid, rate);
        self.state.count(liquid, |totals| &mut totals.sprung, rate);
    }

    /// A pool stirs again only if this, or another's step, changes it.
    fn step(&mut self, id: BodyId) {
        let outlets = self.outlets(id);
        let mut neighbors = outlets.list.iter().filter_map(|outlet| outlet.neighbor());
        let gap = |other: BodyId| self.body(other).head() - self.body(id).head();
        if let Some(other) = neighbors.clone().find(|&other| gap(other).abs() <= LEVEL_ENOUGH) {
            return self.join(id, other);
        }
        let higher: Vec<BodyId> = neighbors.clone().filter(|&other| gap(other) > 0).collect();
        self.state.stirring.extend(higher);
        let (mut has_flowed, mut wants_more) = (false, false);
        for outlet in &outlets.list {
            let body = self.body(id);
            let wanted = outlet.rate(body, self.state, self.kind(body.liquid), self.grid.voxel_size);
            let units = wanted.min(body.spare());
            wants_more |= wanted > units && outlet.sill() < body.top();
            has_flowed |= units > 0;
            self.pass(id, outlet, units);
        }
        // A new layer opens more of each outlet at once, and might drain again in the next tick.
        let slack = if has_flowed { self.body(id).area * BRIMFUL } else { 0 };
        // An empty top layer is kept while liquid runs across it, or it would come and go in every tick.
        if self.body(id).spare() <= 0 && (wants_more || !has_flowed) {
            self.sink(id);
        } else if self.body(id).excess() > slack && !self.rise(id) {
            let brim = self.body(id).brim();
            let higher = neighbors.find(|&other| self.body(other).head() >= brim);
            let leaks = outlets.list.iter().filter(|outlet| !outlet.is_shared_face);
            match (higher.filter(|_| self.is_covered(id)), leaks.max_by_key(|outlet| outlet.area() as u64)) {
                // It is full to its roof, and so bears the other's head.
                (Some(other), _) => self.join(id, other),
                (None, Some(widest)) => self.pass(id, widest, self.body(id).excess()),
                (None, None) => {}
            }
        }
        if let Some(molten) = outlets.molten.filter(|_| self.state.bodies.contains_key(&id)) {
            self.quench(id, molten);
        }
    }

    fn pass(&mut self, from: BodyId, outlet: &Arc<Outlet>, units: i64) {
        if units > 0 {
            self.state.credit(from, -units);
            let liquid = self.body(from).liquid;
            self.deliver(&outlet.stream, liquid, units);
            match self
                .state
                .passed
                .iter_mut()
                .rev()
                .take_while(|it| it.from == from)
                .find(|it| Arc::ptr_eq(&it.outlet, outlet))
            {
                Some(earlier) => earlier.units += units,
                None => self.state.passed.push(Passage { from, liquid, outlet: outlet.clone(), units }),
            }
        }
    }
}
