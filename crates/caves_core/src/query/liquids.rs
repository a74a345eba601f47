//! What liquid lies where, and how it moves.

use glam::{IVec3, Vec3};

use crate::{
    edit::cubic_metres,
    liquid::{Body, BodyId, TICKS_PER_SECOND},
    mesh,
    recipe::LiquidId,
    space::{ChunkCoord, GridBox, SectorCoord},
    store::Store,
};

/// Names a [`Pool`]. A lake gets another when play first comes near it, and of two that join, one keeps its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(Origin);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Origin {
    Generated(SectorCoord, usize),
    InPlay(BodyId),
}

/// A body of liquid with one level, however many sectors it lies in. Only a river that play has not come near
/// is a pool in each of its sectors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pool {
    /// Which it is.
    pub id: PoolId,
    /// What it is of.
    pub liquid: LiquidId,
    /// In cubic metres, exactly.
    pub volume_m3: f64,
    /// The height of its surface in metres, or of its top if it fills its cave.
    pub level: f32,
    /// Its lowest sample, in metres.
    pub point: Vec3,
    /// The box round its samples.
    pub samples: GridBox,
    /// How many it covers, those of its top layer too.
    pub sample_count: u64,
}

/// The liquid at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Immersion {
    /// What it is.
    pub liquid: LiquidId,
    /// How far the point is beneath the pool's level, in metres.
    pub depth: f32,
    /// In metres a second: towards the holes that the pool drains by.
    pub current: Vec3,
}

/// What has become of one liquid, in cubic metres. The cave's pools hold exactly what it was generated with,
/// plus the first two, less the other three.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LiquidLedger {
    /// Added by pours.
    pub poured_m3: f64,
    /// Added by springs.
    pub sprung_m3: f64,
    /// Taken by drains.
    pub drained_m3: f64,
    /// Turned to rock, or boiled away in doing that.
    pub quenched_m3: f64,
    /// Shut in rock that filled all the room it had. It comes back when that is dug out.
    pub buried_m3: f64,
}

/// The lakes of a loaded sector, unless play has taken them over.
fn still_lakes(store: &Store, coord: SectorCoord) -> impl Iterator<Item = (PoolId, &Body)> {
    let sector =
        store.sector(coord).filter(|it| !it.lakes.is_empty() && !store.liquids.woken.contains(&coord));
    let lakes = sector.into_iter().flat_map(|sector| sector.lakes.iter().enumerate());
    lakes.map(move |(index, lake)| (PoolId(Origin::Generated(coord, index)), lake))
}

/// Every pool that play has come near, and then the other lakes of the loaded sectors.
pub(crate) fn bodies(store: &Store) -> impl Iterator<Item = (PoolId, &Body)> {
    let mut with_lakes: Vec<SectorCoord> =
        store.coords().filter(|&it| still_lakes(store, it).next().is_some()).collect();
    with_lakes.sort_unstable();
    let in_play = store.liquids.bodies.iter().map(|(&id, body)| (PoolId(Origin::InPlay(id)), body));
    in_play.chain(with_lakes.into_iter().flat_map(|coord| still_lakes(store, coord)))
}

pub(crate) fn body(store: &Store, PoolId(origin): PoolId) -> Option<&Body> {
    match origin {
        Origin::Generated(coord, index) => still_lakes(store, coord).nth(index).map(|(_, lake)| lake),
        Origin::InPlay(id) => store.liquids.bodies.get(&id),
    }
}

/// The pool that covers a sample.
pub(crate) fn body_at(store: &Store, sample: IVec3) -> Option<(PoolId, &Body)> {
    let in_play = store.liquids.at(sample).map(|(id, body)| (PoolId(Origin::InPlay(id)), body));
    let mut lakes = still_lakes(store, store.grid.sector_of(ChunkCoord::of(sample)));
    in_play.or_else(|| lakes.find(|(_, lake)| lake.bounds.contains(sample) && lake.cells.has(sample)))
}

/// The pool that is over `position`, which may be in the rock of its bank.
pub(crate) fn body_over(store: &Store, position: Vec3) -> Option<(PoolId, &Body)> {
    let corners = store.grid.samples_around(position, position).iter();
    let mut bodies = corners.filter_map(|corner| body_at(store, corner));
    bodies.find(|(_, body)| position.y < body.surface() * store.grid.voxel_size)
}

pub(crate) fn describe(store: &Store, (id, body): (PoolId, &Body)) -> Pool {
    Pool {
        id,
        liquid: body.liquid,
        volume_m3: cubic_metres(store.grid, body.volume),
        level: body.surface() * store.grid.voxel_size,
        point: store.grid.position(body.lowest()),
        samples: body.bounds,
        sample_count: (body.under + body.area) as u64,
    }
}

pub(crate) fn immersion(store: &Store, position: Vec3) -> Option<Immersion> {
    let (id, body) = body_over(store, position).filter(|_| !mesh::is_rock(store, position))?;
    let (grid, level) = (store.grid, body.surface() * store.grid.voxel_size);
    let thickness = (level - grid.position(body.bounds.min).y).max(grid.voxel_size);
    // What goes through a hole comes through each half shell round it, which further off is a half ring.
    let outflows = store.liquids.passed.iter().filter(|it| id.0 == Origin::InPlay(it.from));
    let pulls = outflows.map(|passage| {
        let (outlet, rate) =
            (&passage.outlet, cubic_metres(grid, passage.units * i64::from(TICKS_PER_SECOND)) as f32);
        let (way, distance) = (outlet.middle * grid.voxel_size - position).normalize_and_length();
        let shell = std::f32::consts::PI * distance * (2.0 * distance).min(thickness);
        way * rate / shell.max(outlet.area() * grid.voxel_size * grid.voxel_size)
    });
    Some(Immersion { liquid: body.liquid, depth: level - position.y, current: pulls.sum() })
}

pub(crate) fn ledger(store: &Store, liquid: LiquidId) -> LiquidLedger {
    let (totals, volume) = (store.liquids.totals.get(&liquid).copied().unwrap_or_default(), |units| {
        cubic_metres(store.grid, units)
    });
    let buried = store.liquids.buried.iter().filter(|buried| buried.liquid == liquid);
    LiquidLedger {
        poured_m3: volume(totals.poured),
        sprung_m3: volume(totals.sprung),
        drained_m3: volume(totals.drained),
        quenched_m3: volume(totals.quenched),
        buried_m3: volume(buried.map(|buried| buried.volume).sum()),
    }
}
