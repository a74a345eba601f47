//! The materials of any samples.

use glam::{IVec3, Vec3};

use super::{
    Protection, VertexMaterial,
    biomes::{self, BiomeRocks},
    layers::Layers,
    paint, shell, soil,
};
use crate::{
    field::BAND,
    geology::Strata,
    recipe::{Geology, MaterialId},
    space::{ChunkCoord, GridBox, Points, SectorCoord, greater, picked},
    store::Store,
};

fn geology(store: &Store, sector: SectorCoord) -> Option<&Geology> {
    store.generator.recipe().biome_of(sector).geology
}

/// `None` if neither its level nor any biome has a deposit.
fn strata(store: &Store, sector: SectorCoord) -> Option<Strata<'_>> {
    let (geology, seed) = (geology(store, sector), store.generator.seed());
    let has_deposits = geology.is_some_and(|geology| !geology.deposits.is_empty())
        || store.generator.recipe().biomes().iter().any(|biome| !biome.deposits.is_empty());
    has_deposits.then(|| match geology {
        Some(geology) => Strata::new(geology, seed, store.grid, sector),
        None => Strata::flat(seed, store.grid, sector),
    })
}

pub(super) fn named(store: &Store, name: &str) -> MaterialId {
    store.generator.materials().id(name).expect("a recipe within its limits lists what it names")
}

/// The material that a sector is mostly made of.
pub(crate) fn host(store: &Store, sector: SectorCoord) -> MaterialId {
    named(store, Geology::rock_of(geology(store, sector)))
}

/// The material that a sector was generated with, protected rock aside, if it has no deposits, no
/// biome's rock and no locks.
pub(crate) fn sole_generated(store: &Store, sector: SectorCoord) -> Option<MaterialId> {
    let is_plain = strata(store, sector).is_none() && biomes::materials(store).next().is_none();
    (is_plain && shell::materials(store).is_none()).then(|| host(store, sector))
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
            .chain(biomes::materials(store).map(|name| named(store, name)))
            .any(&is_wanted)
        || strata(store, sector.coord).is_some_and(in_deposits)
}

/// Somewhere to read the material of.
pub(crate) trait Place: Copy {
    /// The sample whose paint and soil it has.
    fn sample(self) -> IVec3;

    /// From there to where deposits, walls and protected rock are measured, in voxels.
    fn nudge(self) -> Vec3;

    /// Whether it is known to lie under a level floor, even if its sector is not loaded.
    fn is_level_ground(self) -> bool {
        false
    }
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
    let Some(within) = GridBox::round(places.iter().map(|place| place.sample())) else { return Vec::new() };
    let sectors = store.grid.sectors_over(within);
    if sectors.count() == 1 {
        return read_in(store, SectorCoord(sectors.min), places, within);
    }
    let mut all = vec![VertexMaterial { material: MaterialId(0), margin: 0.0 }; places.len()];
    let mut left: Vec<usize> = (0..places.len()).collect();
    while let Some(&first) = left.first() {
        let sector = store.grid.sector_of(ChunkCoord::of(places[first].sample()));
        let part = within.overlap(store.grid.samples_of(sector));
        let indices: Vec<usize> =
            left.extract_if(.., |&mut index| part.contains(places[index].sample())).collect();
        let own: Vec<P> = indices.iter().map(|&index| places[index]).collect();
        indices
            .into_iter()
            .zip(read_in(store, sector, &own, part))
            .for_each(|(index, read)| all[index] = read);
    }
    all
}

/// For places whose samples lie `within` a box in one sector.
fn read_in<P: Place>(
    store: &Store,
    coord: SectorCoord,
    places: &[P],
    within: GridBox,
) -> Vec<VertexMaterial> {
    let (sector, offset) = (store.sector(coord), store.grid.level_offset(coord));
    let samples: Vec<IVec3> = places.iter().map(|place| place.sample() - offset).collect();
    let (points, within) =
        (Points::new(places.len(), |n| samples[n].as_vec3() + places[n].nudge()), within.moved(-offset));
    let mut layers = Layers::new(places.len(), host(store, coord), BAND * store.grid.voxel_size);
    let biomes = BiomeRocks::at(store, coord, &points);
    biomes.overlay_rock(store, &mut layers);
    if let Some(strata) = strata(store, coord) {
        let sites = strata.sites(&points);
        let floors = |depth| match sector {
            Some(sector) => soil::floors(sector, &samples, within, depth),
            None => picked(places.len(), |n| places[n].is_level_ground()),
        };
        let of_biomes =
            biomes.found.iter().map(|(biome, border)| (strata.with(&biome.deposits), Some(border)));
        for (strata, border) in [(strata, None)].into_iter().chain(of_biomes) {
            for placed in strata.deposits() {
                let mut distances = strata.distances(placed, &sites, &floors);
                if let Some(border) = border {
                    distances.iter_mut().zip(border).for_each(|(own, &border)| *own = greater(*own, border));
                }
                layers.overlay(named(store, &placed.deposit.material), &distances);
            }
        }
    }
    // A point lies within two voxels of its sample, and a body further than the band from it changes nothing.
    let near = within.grown(2 * BAND as i32);
    shell::overlay(store, coord, &points, near, &mut layers);
    if let Some(sector) = sector {
        paint::overlay(sector, &samples, &mut layers);
        if let Some(distances) = Protection::new(store, sector).distances(&points, near) {
            layers.overlay(store.generator.materials().bedrock(), &distances);
        }
    }
    layers.finish()
}
