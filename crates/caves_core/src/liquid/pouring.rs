//! Liquid that a game adds or takes.

use glam::IVec3;

use super::{Cells, Flood, Flow, Spring, Target, TileKey, UNIT, streams::Stream};
use crate::recipe::LiquidId;

impl Flow<'_> {
    /// `at`, or if another liquid is there, the first sample above that. `None` if that is rock.
    pub fn surface_over(&mut self, mut at: IVec3, liquid: LiquidId) -> Option<IVec3> {
        while self.air(TileKey::of(at)).has(at) {
            if self.state.at(at).is_none_or(|(_, body)| body.liquid == liquid) {
                return Some(at);
            }
            at.y += 1;
        }
        None
    }

    /// The units that would fit in the air round `at`. It stops counting at `enough`.
    pub fn room(&mut self, at: IVec3, liquid: LiquidId, enough: i64) -> i64 {
        let (mut flood, mut room, mut met) = (Flood::from(Cells::of(at)), 0, Vec::new());
        while room < enough
            && let Some((key, fresh)) =
                flood.step(|key| self.air(key) & !self.state.wet(key, |_, body| body.liquid != liquid))
        {
            room += (fresh & self.dry(key)).count() as i64 * UNIT;
            for id in self.state.holding(&Cells::from_iter([(key, fresh)])).into_keys() {
                if !met.contains(&id) {
                    met.push(id);
                    room += self.body(id).capacity() - self.body(id).volume;
                }
            }
        }
        room.max(0)
    }

    /// Lets liquid go at a sample that is dry, or in a pool of its own kind. It lands at once.
    pub(super) fn release(&mut self, at: IVec3, liquid: LiquidId, units: i64) {
        let stream = match self.state.at(at) {
            Some((id, _)) => Stream { course: vec![at], to: Target::Pool(id) },
            None => self.trace(at, liquid),
        };
        let id = self.deliver(&stream, liquid, units);
        self.rise(id);
    }

    /// `at` must be what [`surface_over`](Self::surface_over) gave.
    pub fn pour(&mut self, at: IVec3, liquid: LiquidId, units: i64) {
        if units > 0 {
            self.release(at, liquid, units);
            self.state.count(liquid, |totals| &mut totals.poured, units);
        }
    }

    /// Takes up to `units` from the pool at a sample, as a pump would: none from beneath that sample.
    pub fn drain(&mut self, at: IVec3, units: i64) -> Option<(LiquidId, i64)> {
        self.air(TileKey::of(at));
        let (liquid, mut taken) = (self.state.at(at)?.1.liquid, 0);
        // A layer at a time, since a ridge may part the pool as it falls.
        while taken < units
            && let Some((id, body)) = self.state.at(at)
        {
            let layer = body.spare().clamp(0, units - taken);
            self.state.credit(id, -layer);
            taken += layer;
            if self.body(id).spare() <= 0 {
                self.sink(id);
            }
        }
        self.state.count(liquid, |totals| &mut totals.drained, taken);
        Some((liquid, taken))
    }

    /// Puts a spring at a sample, in place of any that is there. With a `rate` of 0 there is none.
    pub fn set_spring(&mut self, at: IVec3, liquid: LiquidId, rate: i64) {
        self.state.springs.retain(|spring| spring.at != at);
        if rate > 0 {
            self.state.springs.push(Spring { at, liquid, rate, is_running: true, stream: None });
        }
    }
}
