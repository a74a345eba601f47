//! Lakes, and liquids in play, each as one deflate stream of postcard. Its types are frozen.

use std::sync::Arc;

use glam::IVec3;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Invalid, deflate, inflate, require, wire::Bytes};
use crate::{
    liquid::{self, Basin, Body, BodyId, Cells, Liquids, MOST_SPRINGS, Tile, TileKey, UNIT},
    recipe::{LiquidId, Recipe},
    space::{GridBox, SectorCoord},
};

const FIELD: &str = "the liquids";
/// Enough for pools of two thousand million samples.
const MOST_BYTES: usize = 512 << 20;
/// More than any cave holds, and few enough that no sum of them overflows.
const MOST_UNITS: i64 = UNIT << 34;

#[derive(Serialize, Deserialize)]
struct Pool {
    liquid: u8,
    volume: i64,
    inlet: [i32; 3],
    /// Each tile's first sample, and each of its rows as the bits that differ from the last.
    tiles: Vec<([i32; 3], [u32; 32])>,
}

#[derive(Serialize, Deserialize)]
struct InPlay {
    /// Since the last edit.
    ticks: u32,
    hash: u64,
    next_id: u64,
    /// Each with its id, and whether it is stirring.
    pools: Vec<(u64, bool, Pool)>,
    woken: Vec<[i32; 3]>,
    /// Each with its liquid and its rate, and whether it is running.
    springs: Vec<([i32; 3], u8, i64, bool)>,
    /// Each with its liquid and its volume.
    buried: Vec<([i32; 3], u8, i64)>,
    /// For each liquid: poured, sprung, drained and quenched.
    totals: Vec<(u8, [i64; 4])>,
}

/// What stored values must lie within.
struct Limits {
    samples: GridBox,
    liquids: usize,
}

/// `None` if there are none.
pub(super) fn pack_lakes(lakes: &[Body]) -> Option<Bytes> {
    (!lakes.is_empty()).then(|| pack(&lakes.iter().map(Pool::of).collect::<Vec<_>>()))
}

pub(super) fn unpack_lakes(
    packed: Option<&Bytes>,
    recipe: &Recipe,
    coord: SectorCoord,
) -> Result<Arc<[Body]>, Invalid> {
    let Some(packed) = packed else { return Ok(Arc::default()) };
    let limits = Limits { samples: recipe.grid().samples_of(coord), liquids: recipe.every_liquid().len() };
    unpack::<Vec<Pool>>(packed)?.into_iter().map(|pool| pool.read(&limits)).collect()
}

/// `None` if play has never come near any liquid.
pub(crate) fn pack_liquids(liquids: &Liquids, ticks: u32) -> Option<Bytes> {
    let totals = |it: &liquid::Totals| [it.poured, it.sprung, it.drained, it.quenched];
    let stored = InPlay {
        ticks,
        hash: liquids.hash,
        next_id: liquids.next_id.0,
        pools: liquids
            .bodies
            .iter()
            .map(|(id, body)| (id.0, liquids.stirring.contains(id), Pool::of(body)))
            .collect(),
        woken: liquids.woken.iter().map(|sector| sector.0.into()).collect(),
        springs: liquids
            .springs
            .iter()
            .map(|it| (it.at.into(), it.liquid.0, it.rate, it.is_running))
            .collect(),
        buried: liquids.buried.iter().map(|it| (it.at.into(), it.liquid.0, it.volume)).collect(),
        totals: liquids.totals.iter().map(|(liquid, it)| (liquid.0, totals(it))).collect(),
    };
    (!stored.woken.is_empty() || !stored.springs.is_empty()).then(|| pack(&stored))
}

/// The liquids, and the ticks since the last edit. `samples` are all that the cave has.
pub(crate) fn unpack_liquids(
    packed: &Bytes,
    recipe: &Recipe,
    samples: GridBox,
) -> Result<(Liquids, u32), Invalid> {
    let (stored, mut liquids) = (unpack::<InPlay>(packed)?, Liquids::default());
    let limits = Limits { samples, liquids: recipe.every_liquid().len() };
    require(stored.next_id < 1 << 62, "the number of pools made", stored.next_id)?;
    (liquids.hash, liquids.next_id) = (stored.hash, BodyId(stored.next_id));
    for (id, is_stirring, pool) in stored.pools {
        let body = pool.read(&limits)?;
        let is_new = id < stored.next_id && !liquids.bodies.contains_key(&BodyId(id));
        require(is_new && liquids.holding(&body.cells).is_empty(), "a pool", id)?;
        liquids.put(BodyId(id), body);
        liquids.stirring.extend(is_stirring.then_some(BodyId(id)));
    }
    for sector in stored.woken {
        require(recipe.sectors().contains(sector.into()), "a sector with liquid", sector)?;
        liquids.woken.insert(SectorCoord(sector.into()));
    }
    require(stored.springs.len() <= MOST_SPRINGS, "the number of springs", stored.springs.len())?;
    for (at, liquid, rate, is_running) in stored.springs {
        let (at, liquid, rate) = limits.check(at, liquid, rate)?;
        liquids.springs.push(liquid::Spring { at, liquid, rate, is_running, stream: None });
    }
    for (at, liquid, volume) in stored.buried {
        let (at, liquid, volume) = limits.check(at, liquid, volume)?;
        liquids.buried.push(liquid::Buried { at, liquid, volume });
    }
    for (liquid, [poured, sprung, drained, quenched]) in stored.totals {
        liquids.totals.insert(LiquidId(liquid), liquid::Totals { poured, sprung, drained, quenched });
    }
    Ok((liquids, stored.ticks))
}

fn pack(value: &impl Serialize) -> Bytes {
    deflate(&postcard::to_stdvec(value).expect("it is plain data"))
}

fn unpack<T: DeserializeOwned>(packed: &Bytes) -> Result<T, Invalid> {
    postcard::from_bytes(&inflate(FIELD, packed, MOST_BYTES)?).map_err(|error| Invalid::new(FIELD, error))
}

impl Limits {
    fn check(&self, at: [i32; 3], liquid: u8, units: i64) -> Result<(IVec3, LiquidId, i64), Invalid> {
        require(self.samples.contains(at.into()), "a sample of liquid", at)?;
        require(usize::from(liquid) < self.liquids, "a liquid", liquid)?;
        require((0..MOST_UNITS).contains(&units), "a volume of liquid", units)?;
        Ok((at.into(), LiquidId(liquid), units))
    }
}

impl Pool {
    fn of(body: &Body) -> Self {
        let flips = |Tile(rows)| std::array::from_fn(|z| rows[z] ^ if z == 0 { 0 } else { rows[z - 1] });
        let tiles = body.cells.tiles().map(|(key, tile)| (key.samples().min.into(), flips(tile)));
        Self { liquid: body.liquid.0, volume: body.volume, inlet: body.inlet.into(), tiles: tiles.collect() }
    }

    fn read(self, limits: &Limits) -> Result<Body, Invalid> {
        let (inlet, liquid, volume) = limits.check(self.inlet, self.liquid, self.volume)?;
        let mut cells = Cells::default();
        for (corner, mut rows) in self.tiles {
            (1..32).for_each(|z| rows[z] ^= rows[z - 1]);
            cells.add(TileKey::of(limits.check(corner, self.liquid, 0)?.0), Tile(rows));
        }
        let basin = Basin::new(cells).ok_or_else(|| Invalid::new("a pool", format_args!("empty")))?;
        let mut body = Body::new(liquid, basin, volume);
        body.inlet = inlet;
        require(body.spare() >= 0, "a pool's volume", volume)?;
        Ok(body)
    }
}
