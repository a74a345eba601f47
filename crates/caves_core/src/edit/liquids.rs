//! Edits of liquid, and what joins liquids to the store: they follow its rock, load it, and harden into it.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::{Applied, Breach, Edit, EditError, Record, crust, error::require_amount};
use crate::{
    field::{Mask, Voxels},
    liquid::{Body, Cells, Flow, Ground, Leak, MOST_SPRINGS, TICKS_PER_SECOND, UNIT},
    mesh,
    recipe::LiquidId,
    sector::Sector,
    space::{Grid, SectorCoord},
    store::Store,
};

/// The most that one pour adds, or a spring in a minute, in voxels: 125,000 m³ at the default size.
pub const MAX_POUR_VOXELS: u32 = 1_000_000;
/// An hour.
const TICKS_TO_SETTLE: u32 = 3600 * TICKS_PER_SECOND;

struct Rock<'a> {
    store: &'a mut Store,
    /// How to take back each crust that has formed, oldest first.
    crusts: Vec<Record>,
}

impl Ground for Rock<'_> {
    fn voxels(&self) -> &dyn Voxels {
        self.store
    }

    fn load(&mut self, sector: SectorCoord) -> Option<Arc<[Body]>> {
        if self.store.sector(sector).is_none() {
            self.store.load(sector);
        }
        Some(self.store.sector(sector)?.lakes.clone())
    }

    fn harden(&mut self, cells: &Cells, liquid: LiquidId) {
        self.crusts.extend(crust::lay(self.store, cells, liquid));
    }
}

/// Runs `work` on the store's liquids. It also gives how to take back the rock that they made.
fn with_flow<T>(store: &mut Store, work: impl FnOnce(&mut Flow) -> T) -> (T, Vec<Record>) {
    let (mut liquids, kinds, grid) =
        (std::mem::take(&mut store.liquids), store.generator.liquids().clone(), store.grid);
    let mut rock = Rock { store, crusts: Vec::new() };
    let result = work(&mut Flow::new(Arc::make_mut(&mut liquids), &mut rock, &kinds, grid));
    rock.store.liquids = liquids;
    (result, rock.crusts)
}

/// Runs up to `most` ticks, and stops at rest. It gives how many it ran, and how to take back their rock.
pub(crate) fn run_ticks(store: &mut Store, most: u32) -> (u32, Vec<Record>) {
    with_flow(store, |flow| {
        let mut ticks = 0;
        while ticks < most && flow.state.is_flowing() {
            flow.tick();
            ticks += 1;
        }
        ticks
    })
}

/// Lets liquids know of the rock that an edit changed.
pub(super) fn follow_rock(store: &mut Store, applied: &mut Applied) {
    let Some(reach) = applied.reach.map(|reach| reach.grown(1)) else { return };
    let grid = store.grid;
    let mut with_lakes = Vec::new();
    if store.generator.recipe().may_have_lakes() && !applied.reshaped.is_empty() {
        // A river may lie just across a face.
        store.load_within(grid.sectors_over(reach));
        let is_in_reach =
            |sector: &Sector| sector.lakes.iter().any(|lake| lake.bounds.overlap(reach).count() > 0);
        let sectors = grid.sectors_over(reach).iter().map(SectorCoord);
        with_lakes.extend(sectors.filter(|&coord| store.sector(coord).is_some_and(is_in_reach)));
    }
    if with_lakes.is_empty() && !store.liquids.is_near(reach) {
        return;
    }
    let (mut opened, mut closed) = (Cells::default(), Cells::default());
    for (coord, before) in &applied.reshaped {
        let (before, after) =
            (before.dense().air(), store.chunk(*coord).expect("it was edited").dense().air());
        let only = |one: &Mask, other: &Mask| {
            Cells::of_chunk(*coord, &std::array::from_fn(|row| one[row] & !other[row]))
        };
        (opened, closed) = (opened.with(&only(after, before)), closed.with(&only(before, after)));
    }
    let (leaks, _) = with_flow(store, |flow| {
        with_lakes.into_iter().for_each(|sector| flow.wake(sector));
        flow.follow_rock(&opened, &closed)
    });
    let breach = |Leak { liquid, at, depth }| Breach {
        liquid,
        position: grid.position(at),
        depth: depth * grid.voxel_size,
    };
    applied.outcome.breaches = leaks.into_iter().map(breach).collect();
}

/// Applies a pour, a drain, a spring or a settling.
pub(super) fn apply(store: &mut Store, edit: &Edit) -> Result<Applied, EditError> {
    let (mut applied, grid) = (Applied::default(), store.grid);
    match *edit {
        Edit::Pour { position, liquid, volume_m3 } => {
            let units = units(grid, "volume", volume_m3, 1.0)?;
            let at = air_at(store, position, Some(liquid))?.ok_or(EditError::InRock(position))?;
            // Looking for room wakes lakes, which a refusal must not.
            let before = store.liquids.clone();
            let (room, _) = with_flow(store, |flow| {
                let at = flow.surface_over(at, liquid).ok_or(0)?;
                let room = flow.room(at, liquid, units);
                (room >= units).then(|| flow.pour(at, liquid, units)).ok_or(room)
            });
            if let Err(room) = room {
                store.liquids = before;
                return Err(EditError::NoRoom { volume_m3, room_m3: cubic_metres(grid, room) as f32 });
            }
            applied.outcome.liquid = Some((liquid, cubic_metres(grid, units)));
        }
        Edit::Drain { position, volume_m3 } => {
            require_amount("volume", volume_m3)?;
            let units = (f64::from(volume_m3) / cubic_metres(grid, 1)).round() as i64;
            let at = air_at(store, position, None)?;
            let taken = at.and_then(|at| with_flow(store, |flow| flow.drain(at, units)).0);
            applied.outcome.liquid = taken.map(|(liquid, units)| (liquid, -cubic_metres(grid, units)));
        }
        Edit::Spring { position, liquid, m3_per_second } => {
            let rate = units(grid, "rate", m3_per_second, 60.0)? / i64::from(TICKS_PER_SECOND);
            let (rate, air) =
                (rate.max((m3_per_second > 0.0).into()), air_at(store, position, Some(liquid))?);
            // Rock may have come or gone since it was placed.
            let is_here = |at: &IVec3| (grid.position(*at) - position).abs().max_element() <= grid.voxel_size;
            let known = store.liquids.springs.iter().map(|spring| spring.at).find(is_here);
            let at = known.or(air).ok_or(EditError::InRock(position))?;
            if rate > 0 && known.is_none() && store.liquids.springs.len() >= MOST_SPRINGS {
                return Err(EditError::TooManySprings { limit: MOST_SPRINGS });
            }
            with_flow(store, |flow| flow.set_spring(at, liquid, rate));
        }
        _ => _ = run_ticks(store, TICKS_TO_SETTLE),
    }
    Ok(applied)
}

/// The volume of so many units.
pub(crate) fn cubic_metres(grid: Grid, units: i64) -> f64 {
    let side = f64::from(grid.voxel_size);
    units as f64 / UNIT as f64 * (side * side * side)
}

/// `amount` cubic metres in units, unless `times` that is over the limit.
fn units(grid: Grid, name: &'static str, amount: f32, times: f64) -> Result<i64, EditError> {
    require_amount(name, amount)?;
    let limit = (cubic_metres(grid, i64::from(MAX_POUR_VOXELS) * UNIT) / times) as f32;
    let units = (f64::from(amount) / cubic_metres(grid, 1)).round() as i64;
    (amount <= limit).then_some(units).ok_or(EditError::TooMuch { name, value: amount, limit })
}

/// The sample of air at `position`, once the arguments of an edit are known to be sound.
fn air_at(store: &mut Store, position: Vec3, liquid: Option<LiquidId>) -> Result<Option<IVec3>, EditError> {
    let liquids = store.generator.liquids();
    if let Some(LiquidId(number)) = liquid.filter(|liquid| usize::from(liquid.0) >= liquids.len()) {
        return Err(EditError::no_such_liquid(number, liquids));
    } else if !position.is_finite() {
        return Err(EditError::InRock(position));
    }
    store.load_within(store.grid.sectors_over(store.grid.samples_around(position, position)));
    Ok(store.air_corner(position).filter(|_| !mesh::is_rock(store, position)))
}
