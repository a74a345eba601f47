//! The part of the report that lists each body of liquid.

use std::{collections::BTreeMap, fmt};

use caves_core::{
    CaveWorld, Pool, PoolId, SectorCoord,
    glam::{IVec3, Vec3},
};
use serde::Serialize;

#[derive(Serialize)]
pub struct PoolReport<'a> {
    liquid: &'a str,
    volume_m3: f64,
    level: f32,
    point: Vec3,
}

pub(super) fn list(cave: &CaveWorld) -> Vec<PoolReport<'_>> {
    let mut pools = joined(cave);
    // By place, so that a lake keeps its line when an edit comes near it.
    pools.sort_by_key(|pool| (-pool.samples.max.y, cave.grid().cell(pool.point).to_array()));
    let pools = pools.into_iter().map(|pool| PoolReport {
        liquid: &cave.liquids()[usize::from(pool.liquid.0)].name,
        volume_m3: pool.volume_m3,
        level: pool.level,
        point: pool.point,
    });
    pools.collect()
}

/// The cave's pools, with the reaches of each river as one.
fn joined(cave: &CaveWorld) -> Vec<Pool> {
    let mut left: BTreeMap<PoolId, Pool> = cave.pools().map(|pool| (pool.id, pool)).collect();
    let mut pools = Vec::new();
    while let Some((_, mut whole)) = left.pop_first() {
        let mut reaches = vec![whole];
        while let Some(reach) = reaches.pop() {
            for next in across_faces(cave, reach).filter_map(|id| left.remove(&id)) {
                whole.volume_m3 += next.volume_m3;
                whole.level = whole.level.max(next.level);
                whole.samples = whole.samples.union(next.samples);
                whole.point = if next.point.y < whole.point.y { next.point } else { whole.point };
                reaches.push(next);
            }
        }
        pools.push(whole);
    }
    pools
}

/// The pools of the same liquid that touch `pool` in other sectors. There may be repeats.
fn across_faces(cave: &CaveWorld, pool: Pool) -> impl Iterator<Item = PoolId> {
    let home = cave.grid().sectors_over(pool.samples);
    let inside = cave.grid().samples_of(SectorCoord(home.min));
    let steps = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(move |_| home.count() == 1);
    let pairs = steps.flat_map(move |step| {
        let beyond = inside.moved(step * inside.size());
        pool.samples.moved(step).overlap(beyond).iter().map(move |sample| [sample - step, sample])
    });
    pairs.filter_map(move |pair| {
        let [own, other] = pair.map(|sample| cave.pool_at(sample));
        other
            .filter(|other| other.liquid == pool.liquid && own.is_some_and(|own| own.id == pool.id))
            .map(|other| other.id)
    })
}

/// Writes a line for each liquid that there is any of.
pub(super) fn sum_up(f: &mut fmt::Formatter<'_>, pools: &[PoolReport]) -> fmt::Result {
    let mut sums: BTreeMap<&str, (usize, f64)> = BTreeMap::new();
    for pool in pools {
        let (count, volume) = sums.entry(pool.liquid).or_default();
        (*count, *volume) = (*count + 1, *volume + pool.volume_m3);
    }
    sums.iter()
        .try_for_each(|(liquid, (count, volume))| writeln!(f, "{liquid}: {volume:.1} m³, pools {count}"))
}
