//! What digging and filling do to the pools round them.

use std::sync::Arc;

use glam::IVec3;

use super::{BodyId, Buried, Cells, Flow};
use crate::recipe::LiquidId;

/// A way out of a pool that an edit made.
pub(crate) struct Leak {
    pub liquid: LiquidId,
    /// The lowest sample of its mouth.
    pub at: IVec3,
    /// How far that is beneath the surface, in voxels.
    pub depth: f32,
}

impl Flow<'_> {
    /// Brings pools up to date with rock in which `opened` has become air, and `closed` has become rock.
    pub fn follow_rock(&mut self, opened: &Cells, closed: &Cells) -> Vec<Leak> {
        let changed = opened.clone().with(closed);
        let Some(bounds) = changed.bounds() else { return Vec::new() };
        for id in self.state.holding(&changed.grown()).into_keys() {
            if let Some(rim) = &mut self.state.bodies.get_mut(&id).expect("it was just found").rim {
                Arc::make_mut(rim).stale.extend(changed.tiles().map(|(key, _)| key));
            }
        }
        self.state.stir_round(&changed, bounds);
        // No liquid is put anywhere until every pool is out of the rock.
        let covered = self.state.holding(closed).into_keys();
        let mut homeless: Vec<Buried> = covered.filter_map(|id| self.displace(id, closed)).collect();
        homeless.extend(self.state.buried.extract_if(.., |buried| opened.has(buried.at)));
        for Buried { at, liquid, volume } in homeless {
            match self.surface_over(at, liquid) {
                Some(at) => self.release(at, liquid, volume),
                None => self.state.buried.push(Buried { at, liquid, volume }),
            }
        }
        let beside = self.state.holding(&opened.grown()).into_keys();
        beside.filter_map(|id| self.leak(id, opened)).collect()
    }

    /// Takes a pool out of the new rock. If that covers its surface, it gives what is squeezed out, and where.
    fn displace(&mut self, id: BodyId, closed: &Cells) -> Option<Buried> {
        let body = self.body(id).clone();
        let left = body.cells.without(closed);
        let mut squeezed = None;
        let excess = body.volume - left.count() as i64 * super::UNIT;
        if excess > 0 && left.layers(body.top(), body.top()).next().is_none() {
            // It goes through the new rock only, so never through a wall that was there before.
            let plug = closed.and(&body.cells).flooded(|key| closed.tile(key));
            let air = plug.grown().without(&body.cells).masked(|key| self.air(key));
            let lowest = body.lowest();
            let at = air.nearest(lowest.with_y(body.top())).or(left.is_empty().then_some(lowest));
            squeezed = at.map(|at| Buried { at, liquid: body.liquid, volume: excess });
        }
        squeezed.inspect(|squeezed| self.state.credit(id, -squeezed.volume));
        self.confine(id, left);
        squeezed
    }

    /// Where `opened` lets a pool out into air that was there already. A mere hollow in its bank does not count.
    fn leak(&mut self, id: BodyId, opened: &Cells) -> Option<Leak> {
        let top = self.body(id).top();
        let (mouth, opened) = (self.dry_rim(id, i32::MIN, top).and(opened), opened.up_to(top));
        let at = mouth.samples().next()?;
        let round = mouth.flooded(|key| opened.tile(key)).grown().up_to(top).without(&opened);
        let leads_out = !round.masked(|key| self.dry(key)).is_empty();
        let body = self.body(id);
        leads_out.then(|| Leak { liquid: body.liquid, at, depth: (body.surface() - at.y as f32).max(0.0) })
    }
}
