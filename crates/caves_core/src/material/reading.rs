//! The materials of any samples.

use glam::{IVec3, Vec3};

use super::{Protection, paint, shell, soil};
use crate::{
    field::BAND,
    geology::Strata,
    recipe::{Geology, MaterialId},
    space::{ChunkCoord, GridBox, SectorCoord},
    store::Store,
};

/// The material of a vertex, which is that of the rock just behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexMaterial {
    /// What it is made of.
    pub material: MaterialId,
    /// Roughly how far the nearest other material is, in metres up to two voxels. The border between two
    /// vertices divides the way from one to the other as their margins do.
    pub margin: f32,
}

impl VertexMaterial {
    /// Lays over it a body of `material` that is `distance` metres away, or negative if it is inside.
    #[inline(always)]
    pub(super) fn overlay(&mut self, material: MaterialId, distance: f32, band: f32) {
        let (margin, limit) = (distance.abs(), if distance <= 0.0 { band } else { self.margin });
        self.margin = if margin < limit { margin } else { limit };
        self.material = if distance <= 0.0 { material } else { self.material };
    }
}

fn geology(store: &Store, sector: SectorCoord) -> Option<&Geology> {
    store.generator.recipe().biome_of(sector).geology
}

fn strata(store: &Store, sector: SectorCoord) -> Option<Strata<'_>> {
    let geology = geology(store, sector).filter(|geology| !geology.deposits.is_empty())?;
    Some(Strata::new(geology, store.generator.seed(), store.grid, sector))
}

pub(super) fn named(store: &Store, name: &str) -> MaterialId {
    store.generator.materials().id(name).expect("a recipe within its limits lists what it names")
}

/// The material that a sector is mostly made of.
pub(crate) fn host(store: &Store, sector: SectorCoord) -> MaterialId {
    named(store, Geology::rock_of(geology(store, sector)))
}

/// The material that a sector was generated with, protected rock aside, if it has no deposits and
/// no locks.
pub(crate) fn sole_generated(store: &Store, sector: SectorCoord) -> Option<MaterialId> {
    (strata(store, sector).is_none() && shell::materials(store).is_none()).then(|| host(store, sector))
}

/// The one material of all the rock in `samples` that is not protected, if it is plain that there is only one.
pub(crate) fn sole_material(store: &Store, samples: GridBox) -> Option<MaterialId> {
    let mut hosts = store.grid.sectors_over(samples).iter().map(SectorCoord).map(|coord| {
        let is_painted = store.sector(coord).is_some_and(|sector| !sector.traces.is_unpainted());
        sole_generated(store, coord).filter(|_| !is_painted)
    });
    let first = hosts.next()??;
    hosts.all(|other| other == Some(first)).then_some(first)
}

/// Whether a chunk is loaded, and might have a material that `is_wanted` picks.
pub(crate) fn may_hold(store: &Store, chunk: ChunkCoord, is_wanted: impl Fn(MaterialId) -> bool) -> bool {
    let Some((sector, index)) = store.locate(chunk) else { return false };
    let in_deposits =
        |strata: Strata| strata.deposits().any(|placed| is_wanted(named(store, &placed.deposit.material)));
    !sector.traces.paint(index).is_empty()
        || [host(store, sector.coord), store.generator.materials().bedrock()]
            .into_iter()
            .chain(shell::materials(store).into_iter().flatten())
            .any(&is_wanted)
        || strata(store, sector.coord).is_some_and(in_deposits)
}

/// Somewhere to read the material of.
pub(crate) trait Place: Copy {
    /// The sample whose paint and soil it has.
    fn sample(self) -> IVec3;

    /// From there to where deposits, walls and protected rock are measured, in voxels.
    fn nudge(self) -> Vec3;
}

impl Place for IVec3 {
    fn sample(self) -> IVec3 {
        self
    }

    fn nudge(self) -> Vec3 {
        Vec3::ZERO
    }
}

/// The material at each of `places`, rock or not. One in a sector that is not loaded has only its geology.
pub(crate) fn read<P: Place>(store: &Store, places: &[P]) -> Vec<VertexMaterial> {
    let Some(&first) = places.first() else { return Vec::new() };
    let sector_of = |place: P| store.grid.sector_of(ChunkCoord::of(place.sample()));
    let read_some = |sector: SectorCoord, places: &[P]| {
        let offset = store.grid.level_offset(sector);
        let points = places.iter().map(|place| (place.sample() - offset).as_vec3() + place.nudge()).collect();
        read_in(
            store,
            sector,
            &places.iter().map(|place| place.sample() - offset).collect::<Vec<_>>(),
            points,
        )
    };
    let own = store.grid.samples_of(sector_of(first));
    if places.iter().all(|place| own.contains(place.sample())) {
        return read_some(sector_of(first), places);
    }
    let mut order: Vec<(SectorCoord, usize)> =
        places.iter().map(|&place| sector_of(place)).zip(0..).collect();
    order.sort_by_key(|&(sector, _)| sector);
    let mut all = vec![VertexMaterial { material: MaterialId(0), margin: 0.0 }; places.len()];
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        let own: Vec<P> = group.iter().map(|&(_, index)| places[index]).collect();
        group.iter().zip(read_some(group[0].0, &own)).for_each(|(&(_, index), read)| all[index] = read);
    }
    all
}

/// Each place is given as a sample and as a point, in voxels in the level's frame.
fn read_in(store: &Store, coord: SectorCoord, samples: &[IVec3], points: Vec<Vec3>) -> Vec<VertexMaterial> {
    let (sector, band) = (store.sector(coord), BAND * store.grid.voxel_size);
    let mut all = vec![VertexMaterial { material: host(store, coord), margin: band }; samples.len()];
    if let Some(strata) = strata(store, coord) {
        let sites = strata.sites(&points);
        let is_floor =
            |index: usize, depth| sector.is_some_and(|sector| soil::is_floor(sector, samples[index], depth));
        for placed in strata.deposits() {
            let (material, distances) =
                (named(store, &placed.deposit.material), strata.distances(placed, &sites, is_floor));
            all.iter_mut().zip(distances).for_each(|(read, distance)| read.overlay(material, distance, band));
        }
    }
    shell::overlay(store, coord, &points, &mut all);
    if let Some(sector) = sector {
        paint::overlay(sector, samples, &mut all);
        let (protection, bedrock) = (Protection::new(store, sector), store.generator.materials().bedrock());
        all.iter_mut()
            .zip(protection.distances(&points))
            .for_each(|(read, distance)| read.overlay(bedrock, distance, band));
    }
    all
}
