//! Regions across sectors: which parts meet, and what they add up to.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Store;
use crate::{
    field::Voxels,
    mesh,
    regions::{Access, Part, Regions},
    space::{ChunkCoord, FACE_STEPS, SectorCoord, faces_in},
};

/// Names a region by one of its samples. It holds until the region is reshaped, or more of it is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegionId(pub IVec3);

/// A 6-connected body of air, over all the sectors that are loaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// Equal for two points exactly if air joins them.
    pub id: RegionId,
    /// Whether it is drawn, with colliders and veins. A closed region is sealed in the rock.
    pub open: bool,
    /// In cubic metres.
    pub volume_m3: f32,
}

/// Names a [`Part`] of a loaded sector, until that sector's air changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PartId {
    pub sector: SectorCoord,
    pub index: u32,
}

/// Where the regions of loaded sectors meet.
#[derive(Clone, Default)]
pub(super) struct Borders {
    /// For a sector and an axis, the parts that meet those of the next sector along it.
    pairs: FxHashMap<(SectorCoord, usize), Arc<[(u32, u32)]>>,
    /// The parts of each region that has been asked about since `pairs` changed, which few edits do.
    /// Finding them visits every sector that the region runs through: in an endless cave, all.
    members: Memo<Arc<[PartId]>>,
    /// What those regions add up to since any part changed, by their first parts.
    totals: Memo<Region>,
}

/// Snapshots of the store share one, so it is replaced and never cleared.
type Memo<T> = Arc<Mutex<FxHashMap<PartId, T>>>;

impl Borders {
    /// Drops all that names the parts of a sector, as it comes or goes.
    pub fn forget(&mut self, coord: SectorCoord) {
        for axis in 0..3 {
            self.pairs.remove(&(coord, axis));
            self.pairs.remove(&(coord + -IVec3::AXES[axis], axis));
        }
        (self.members, self.totals) = Default::default();
    }

    pub fn forget_totals(&mut self) {
        self.totals = Memo::default();
    }
}

impl Store {
    pub fn part(&self, id: PartId) -> &Part {
        &self.loaded[&id.sector].regions.parts[id.index as usize]
    }

    pub fn part_at(&self, sample: IVec3) -> Option<PartId> {
        let (sector, _) = self.locate(ChunkCoord::of(sample))?;
        Some(PartId {
            sector: sector.coord,
            index: sector.regions.at(&sector.field, sample - sector.offset())?,
        })
    }

    /// The part at `position`, unless that is in rock.
    pub fn part_near(&self, position: Vec3) -> Option<PartId> {
        self.part_at(self.air_corner(position).filter(|_| !mesh::is_rock(self, position))?)
    }

    pub fn region_at(&self, position: Vec3) -> Option<Region> {
        Some(self.region_of(self.part_near(position)?))
    }

    pub fn region_of(&self, part: PartId) -> Region {
        let parts = self.members(part);
        let (first, voxel) = (parts[0], self.grid.voxel_size);
        let mut totals = self.borders.totals.lock().unwrap_or_else(PoisonError::into_inner);
        *totals.entry(first).or_insert_with(|| {
            let samples: u64 = parts.iter().map(|&part| u64::from(self.part(part).samples)).sum();
            Region {
                id: RegionId(self.part(first).first + self.loaded[&first.sector].offset()),
                open: self.part(first).access > Access::Sealed,
                volume_m3: samples as f32 * voxel * voxel * voxel,
            }
        })
    }

    /// In order, every loaded part of the region that `part` is in.
    fn members(&self, part: PartId) -> Arc<[PartId]> {
        let mut members = self.borders.members.lock().unwrap_or_else(PoisonError::into_inner);
        if !members.contains_key(&part) {
            let parts: Arc<[PartId]> = self.joined_parts(part, |_| true).into();
            members.extend(parts.iter().map(|&part| (part, parts.clone())));
        }
        members[&part].clone()
    }

    /// In order, `start` and every loaded part that air joins to it by way of parts that `passes` accepts.
    pub fn joined_parts(&self, start: PartId, passes: impl Fn(&Part) -> bool) -> Vec<PartId> {
        let (mut seen, mut found) = (FxHashSet::from_iter([start]), vec![start]);
        let mut visited = 0;
        while let Some(&part) = found.get(visited) {
            visited += 1;
            found
                .extend(self.parts_beyond(part).filter(|&next| seen.insert(next) && passes(self.part(next))));
        }
        found.sort_unstable();
        found
    }

    /// The parts of other sectors that touch `part`.
    fn parts_beyond(&self, part: PartId) -> impl Iterator<Item = PartId> {
        faces_in(self.part(part).faces).flat_map(move |(face, step)| {
            let (sector, is_low) = (part.sector + step, face % 2 == 1);
            let pairs = self.borders.pairs.get(&(part.sector.min(sector), face / 2));
            pairs.into_iter().flat_map(|pairs| pairs.iter()).filter_map(move |&(low, high)| {
                let (own, index) = if is_low { (low, high) } else { (high, low) };
                (own == part.index).then_some(PartId { sector, index })
            })
        })
    }

    /// Finds which parts of a sector meet its neighbours', and gives those pairs.
    pub(super) fn find_borders(&mut self, coord: SectorCoord) -> Vec<[PartId; 2]> {
        let mut met = Vec::new();
        for (face, step) in FACE_STEPS.into_iter().enumerate() {
            let (axis, low, high) = (face / 2, coord.min(coord + step), coord.max(coord + step));
            let (Some(a), Some(b)) = (self.sector(low), self.sector(high)) else { continue };
            let pairs = Regions::border((&a.regions, &a.field), (&b.regions, &b.field), axis);
            let ids = |&(a, b)| [PartId { sector: low, index: a }, PartId { sector: high, index: b }];
            met.extend(pairs.iter().map(ids));
            if self.borders.pairs.get(&(low, axis)).is_none_or(|old| **old != pairs) {
                self.borders.pairs.insert((low, axis), pairs.into());
                self.borders.members = Memo::default();
            }
        }
        met
    }
}
