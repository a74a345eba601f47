//! All the liquid that play has come near. The rest still lies in its sectors, as it was generated.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::IVec3;

use super::{
    Body, Cells, Tile, TileKey,
    body::Basin,
    outlets::{Outlet, Outlets},
    streams::Stream,
};
use crate::{
    recipe::LiquidId,
    space::{ChunkCoord, GridBox, SectorCoord},
};

pub(crate) const MOST_SPRINGS: usize = 1024;

/// Names a pool until it dries up or joins a larger one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BodyId(pub u64);

#[derive(Clone)]
pub(crate) struct Spring {
    pub at: IVec3,
    pub liquid: LiquidId,
    /// Units in a tick.
    pub rate: i64,
    /// False once it has been found under rock or liquid, until something changes there.
    pub is_running: bool,
    /// Where it runs to, and the samples that that depends on.
    pub stream: Option<(Stream, GridBox)>,
}

/// Liquid whose every sample was filled with rock. It comes back when that is dug out.
#[derive(Clone, Copy)]
pub(crate) struct Buried {
    pub at: IVec3,
    pub liquid: LiquidId,
    pub volume: i64,
}

/// What went through an outlet in one tick.
#[derive(Clone)]
pub(crate) struct Passage {
    pub from: BodyId,
    pub liquid: LiquidId,
    pub outlet: Arc<Outlet>,
    pub units: i64,
}

/// Units that have come into the cave or left it. They wrap round.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub poured: i64,
    pub sprung: i64,
    pub drained: i64,
    pub quenched: i64,
}

#[derive(Clone, Default)]
pub(crate) struct Liquids {
    pub bodies: BTreeMap<BodyId, Body>,
    pub next_id: BodyId,
    /// The sectors whose lakes are among `bodies`.
    pub woken: BTreeSet<SectorCoord>,
    /// The pools that the next tick must look at.
    pub stirring: BTreeSet<BodyId>,
    pub springs: Vec<Spring>,
    pub buried: Vec<Buried>,
    pub totals: BTreeMap<LiquidId, Totals>,
    /// A running hash of every change of volume.
    pub hash: u64,
    /// What flowed in the last tick. It is only for show, so saves leave it out.
    pub passed: Vec<Passage>,
    /// The pools that have samples in each tile.
    index: BTreeSet<(TileKey, BodyId)>,
    /// The outlets of stirring pools. They are dropped when anything that they were found from changes, so a
    /// cave fresh from a save, which has none, finds the same.
    pub(super) outlets: BTreeMap<BodyId, Arc<Outlets>>,
}

impl Liquids {
    pub fn is_flowing(&self) -> bool {
        !self.stirring.is_empty() || self.springs.iter().any(|spring| spring.is_running)
    }

    /// Whether a change to the rock in `samples` could matter to any of it.
    pub fn is_near(&self, samples: GridBox) -> bool {
        let column = |chunk: ChunkCoord| TileKey::of(chunk.samples().overlap(samples).min);
        let layers = |chunk: ChunkCoord| {
            (0..chunk.samples().overlap(samples).size().y).map(move |y| column(chunk).moved(0, y, 0))
        };
        let mut fixed =
            self.springs.iter().map(|spring| spring.at).chain(self.buried.iter().map(|buried| buried.at));
        self.is_flowing()
            || fixed.any(|at| samples.contains(at))
            || !self.bodies.is_empty()
                && samples.chunks().flat_map(layers).any(|key| self.in_tile(key).next().is_some())
    }

    /// The pools that have samples in a tile.
    pub fn in_tile(&self, key: TileKey) -> impl Iterator<Item = (BodyId, &Body)> {
        self.index.range((key, BodyId(0))..=(key, BodyId(u64::MAX))).map(|&(_, id)| (id, &self.bodies[&id]))
    }

    pub fn at(&self, sample: IVec3) -> Option<(BodyId, &Body)> {
        self.in_tile(TileKey::of(sample)).find(|(_, body)| body.cells.has(sample))
    }

    /// The samples of a tile that lie in the pools that `counts` accepts.
    pub fn wet(&self, key: TileKey, counts: impl Fn(BodyId, &Body) -> bool) -> Tile {
        let bodies = self.in_tile(key).filter(|(id, body)| counts(*id, body));
        bodies.fold(Tile::EMPTY, |wet, (_, body)| wet | body.cells.tile(key))
    }

    /// The pools that hold any of `cells`, each with those.
    pub fn holding(&self, cells: &Cells) -> BTreeMap<BodyId, Cells> {
        let mut held: BTreeMap<BodyId, Cells> = BTreeMap::new();
        for (key, tile) in cells.tiles() {
            let shares = self.in_tile(key).map(|(id, body)| (id, tile & body.cells.tile(key)));
            shares
                .filter(|(_, share)| !share.is_empty())
                .for_each(|(id, share)| held.entry(id).or_default().add(key, share));
        }
        held
    }

    /// Adds a pool that is at rest, or that a save holds.
    pub fn put(&mut self, id: BodyId, body: Body) {
        self.index.extend(body.cells.tiles().map(|(key, _)| (key, id)));
        self.bodies.insert(id, body);
    }

    pub(super) fn new_id(&mut self) -> BodyId {
        self.next_id.0 += 1;
        BodyId(self.next_id.0 - 1)
    }

    /// Adds a pool in air that was dry.
    pub(super) fn add(&mut self, body: Body) -> BodyId {
        let (id, basin) = (self.new_id(), body.basin.clone());
        self.put(id, body);
        self.stir_round(&basin.cells, basin.bounds);
        id
    }

    pub(super) fn remove(&mut self, id: BodyId) -> Body {
        let body = self.bodies.remove(&id).expect("the pool exists");
        body.cells.tiles().for_each(|(key, _)| _ = self.index.remove(&(key, id)));
        self.stirring.remove(&id);
        self.stir_round(&body.cells, body.bounds);
        body
    }

    /// Gives a pool other samples, and leaves its volume.
    pub(super) fn set_basin(&mut self, id: BodyId, basin: Basin) {
        let body = self.bodies.get_mut(&id).expect("the pool exists");
        let old = std::mem::replace(&mut body.basin, Arc::new(basin));
        let changed = old.cells.without(&body.cells).with(&body.cells.without(&old.cells));
        for (key, _) in changed.tiles() {
            match body.cells.tile(key).is_empty() {
                true => self.index.remove(&(key, id)),
                false => self.index.insert((key, id)),
            };
        }
        if let Some(rim) = &mut body.rim {
            Arc::make_mut(rim).stale.extend(changed.grown().tiles().map(|(key, _)| key));
        }
        // Whether a stream runs into a pool depends on which layer is its top, wherever that changed.
        let whole = old.bounds.union(body.bounds);
        self.stirring.insert(id);
        self.stir_round(&changed, whole);
    }

    /// Adds units to a pool, or takes them.
    pub(super) fn credit(&mut self, id: BodyId, units: i64) {
        self.bodies.get_mut(&id).expect("the pool exists").volume += units;
        self.stirring.insert(id);
        self.hash =
            (self.hash.rotate_left(23) ^ id.0 ^ (units as u64) << 20).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    pub(super) fn count(&mut self, liquid: LiquidId, total: fn(&mut Totals) -> &mut i64, units: i64) {
        let total = total(self.totals.entry(liquid).or_default());
        *total = total.wrapping_add(units);
    }

    /// Wakes the pools that touch `cells`, and forgets whatever was found from samples in `changed`.
    pub(super) fn stir_round(&mut self, cells: &Cells, changed: GridBox) {
        let touched = self.holding(&cells.grown());
        self.stirring.extend(touched.into_keys());
        self.outlets.retain(|_, outlets| outlets.seen.overlap(changed).count() == 0);
        for spring in &mut self.springs {
            spring.stream.take_if(|(_, seen)| seen.overlap(changed).count() > 0);
            spring.is_running |= changed.contains(spring.at);
        }
    }
}
