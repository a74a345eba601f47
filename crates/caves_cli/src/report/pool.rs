//! The part of the report that lists each body of liquid.

use std::{collections::BTreeMap, fmt};

use caves_core::{CaveWorld, glam::Vec3};
use serde::Serialize;

#[derive(Serialize)]
pub struct PoolReport<'a> {
    liquid: &'a str,
    volume_m3: f64,
    level: f32,
    point: Vec3,
}

pub(super) fn list(cave: &CaveWorld) -> Vec<PoolReport<'_>> {
    let mut pools: Vec<_> = cave.pools().collect();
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
