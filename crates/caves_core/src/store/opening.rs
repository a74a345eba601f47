//! How sealed regions open.
//!
//! Loaded parts that meet always have the same [`Access`]. A region that is open only by way of a sector
//! not yet loaded stays sealed until that sector comes, and then opens with no event.

use std::cmp::Reverse;

use super::{PartId, Store};
use crate::{
    field::{Mask, row_box},
    regions::Access,
    space::{ChunkCoord, GridBox, SectorCoord, faces_in},
};

/// The most sectors that are loaded to find out whether one region is sealed.
const MOST_SECTORS_TO_SETTLE: usize = 64;

/// Air in one chunk that counted as rock until now.
#[derive(Clone)]
pub(crate) struct Uncovered {
    pub chunk: ChunkCoord,
    pub air: Box<Mask>,
}

impl Uncovered {
    /// The box round its air.
    pub fn samples(&self) -> GridBox {
        let boxes = self.air.iter().enumerate().filter_map(|(row, &bits)| row_box(row, bits));
        let all = self.chunk.samples();
        boxes.reduce(GridBox::union).map_or(all, |inside| inside.moved(all.min))
    }
}

impl Store {
    /// Joins sectors that are new, or whose air has changed, to their neighbours, and lets access flow.
    pub fn rejoin(&mut self, coords: &[SectorCoord]) {
        self.borders.forget_totals();
        let met: Vec<[PartId; 2]> = coords.iter().flat_map(|&coord| self.find_borders(coord)).collect();
        let mut flows: Vec<(Access, PartId)> =
            met.into_iter().flat_map(|[a, b]| [(self.part(a).access, b), (self.part(b).access, a)]).collect();
        // Open first: it may overtake an entered part, whose other neighbours then follow it.
        flows.sort_by_key(|&(access, _)| Reverse(access));
        for (access, part) in flows {
            let parts = self.parts_below(part, access);
            for air in self.raise(&parts, access) {
                self.mark_shown(air.samples());
            }
        }
    }

    /// Gives the region of `part` at least `access` for good, and returns the air that has to be drawn.
    pub fn open(&mut self, part: PartId, access: Access) -> Vec<Uncovered> {
        let parts = self.parts_below(part, access);
        parts.iter().for_each(|part| self.keep(part.sector));
        self.raise(&parts, access)
    }

    /// Gives one part back the `access` that it had before an edit, and returns the air that is no longer drawn.
    pub fn close(&mut self, part: PartId, access: Access) -> Vec<Uncovered> {
        let had = self.set_access(part, access);
        let covered = if access == Access::Sealed && had > access { self.air_of(part) } else { Vec::new() };
        self.lost_air.iter_mut().for_each(|lost| lost.sealed.extend(covered.iter().map(|air| air.chunk)));
        for samples in covered.iter().map(Uncovered::samples) {
            self.mark_shown(samples);
            self.mark_solid(samples);
        }
        covered
    }

    /// Loads sectors until `part` turns out to be open, or is known to be sealed. An edit then does the
    /// same on every machine, whatever each had loaded.
    pub fn settle(&mut self, part: PartId) {
        let exists = self.generator.sectors();
        for _ in 0..MOST_SECTORS_TO_SETTLE {
            let parts = self.parts_below(part, Access::Open).into_iter();
            let mut beyond = parts
                .flat_map(|part| faces_in(self.part(part).faces).map(move |(_, step)| part.sector + step));
            let Some(next) = beyond.find(|&next| exists.contains(next.0) && self.sector(next).is_none())
            else {
                return;
            };
            self.load(next);
        }
    }

    /// The parts round `part` with less than `access`. The search stops at any other, so it does not tour
    /// the whole open network.
    pub fn parts_below(&self, part: PartId, access: Access) -> Vec<PartId> {
        match self.part(part).access < access {
            true => self.joined_parts(part, |part| part.access < access),
            false => Vec::new(),
        }
    }

    fn raise(&mut self, parts: &[PartId], access: Access) -> Vec<Uncovered> {
        let mut uncovered = Vec::new();
        for &part in parts {
            if self.set_access(part, access) == Access::Sealed {
                uncovered.extend(self.air_of(part));
            }
        }
        uncovered.iter().for_each(|air| self.mark_solid(air.samples()));
        uncovered
    }

    /// Gives what it had.
    fn set_access(&mut self, part: PartId, access: Access) -> Access {
        self.borders.forget_totals();
        std::mem::replace(&mut self.sector_mut(part.sector).regions.parts[part.index as usize].access, access)
    }

    fn air_of(&self, part: PartId) -> Vec<Uncovered> {
        let sector = &self.loaded[&part.sector];
        let (field, regions) = (&sector.field, &sector.regions);
        let holding = (0..field.chunks.len()).filter(|&chunk| regions.in_chunk(chunk).contains(&part.index));
        let air = holding.map(|chunk| Uncovered {
            chunk: sector.chunk_coord(chunk),
            air: Box::new(regions.mask(field, chunk, |index| index == part.index)),
        });
        air.collect()
    }
}
