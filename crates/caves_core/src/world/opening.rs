//! Regions across sectors, and how closed ones open.
//!
//! Loaded regions that meet are always both open or both closed. A region that is open only by way of
//! a sector not yet loaded stays closed until that sector comes, and then opens with no event.

use std::{collections::BTreeSet, sync::Arc};

use glam::{IVec3, Vec3};

use super::CaveWorld;
use crate::{
    ChunkCoord, GridBox, SectorCoord,
    coords::FACE_STEPS,
    field::{Mask, offset_of},
    regions::{Body, Regions},
};

/// The most sectors that are loaded to find out whether one region is sealed.
const MOST_SECTORS_TO_SETTLE: usize = 64;

/// The part of a region in one sector.
pub(super) type Part = (SectorCoord, u32);

/// Open air that is still drawn as rock.
#[derive(Clone)]
pub(super) struct Waiting {
    pub air: Arc<Mask>,
    /// From the breach to the middle of the chunk, in metres.
    distance: f32,
}

impl CaveWorld {
    /// The chunks of opened regions that are not drawn yet, in the order they will be.
    pub fn waiting_chunks(&self) -> Vec<ChunkCoord> {
        let mut chunks: Vec<_> = self.waiting.iter().collect();
        chunks.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        chunks.into_iter().map(|(chunk, _)| *chunk).collect()
    }

    /// Lets up to `count` [waiting chunks](Self::waiting_chunks) be drawn, nearest to the breach first.
    /// Call it once a frame to spread the work of a large cave.
    pub fn reveal(&mut self, count: usize) {
        self.waiting_chunks().into_iter().take(count).for_each(|chunk| self.reveal_chunk(chunk));
    }

    pub(super) fn reveal_chunk(&mut self, chunk: ChunkCoord) {
        if let Some(waiting) = self.waiting.remove(&chunk) {
            self.mark_shown(extent(chunk, &waiting.air));
        }
    }

    pub(super) fn body(&self, (coord, region): Part) -> &Body {
        &self.sectors[&coord].regions.list[region as usize]
    }

    pub(super) fn part_at(&self, sample: IVec3) -> Option<Part> {
        let (sector, _) = self.locate(ChunkCoord::of(sample))?;
        Some((sector.coord, sector.regions.at(&sector.field, sample - sector.offset())?))
    }

    /// Every loaded part of the region that `start` belongs to. While sectors are being joined, a closed
    /// part may meet an open one: the search stops there, and does not tour the whole open network.
    pub(super) fn whole_region(&self, start: Part) -> BTreeSet<Part> {
        let (mut found, mut stack) = (BTreeSet::from([start]), vec![start]);
        let is_open = self.body(start).open;
        while let Some(part @ (coord, region)) = stack.pop() {
            let faces = self.body(part).faces;
            for (face, step) in FACE_STEPS.into_iter().enumerate().filter(|(face, _)| faces >> face & 1 == 1)
            {
                let is_low = face % 2 == 1;
                let pairs = self.borders.get(&(if is_low { coord } else { coord + step }, face / 2));
                let pairs = pairs
                    .into_iter()
                    .flat_map(|pairs| pairs.iter())
                    .map(|&(low, high)| if is_low { (low, high) } else { (high, low) });
                let beyond = pairs.filter(|pair| pair.0 == region).map(|pair| (coord + step, pair.1));
                stack.extend(beyond.filter(|&part| self.body(part).open == is_open && found.insert(part)));
            }
        }
        found
    }

    /// Finds which regions of a sector meet its neighbours', and lets openness flow between them.
    pub(super) fn join_borders(&mut self, coord: SectorCoord) {
        let mut unequal = Vec::new();
        for (face, step) in FACE_STEPS.into_iter().enumerate() {
            let (axis, low, high) = (face / 2, coord.min(coord + step), coord.max(coord + step));
            let (Some(a), Some(b)) = (self.sectors.get(&low), self.sectors.get(&high)) else { continue };
            let pairs = Regions::border((&a.regions, &a.field), (&b.regions, &b.field), axis);
            let differ = pairs.iter().filter(|pair| a.regions.is_open(pair.0) != b.regions.is_open(pair.1));
            unequal.extend(differ.flat_map(|pair| [(low, pair.0), (high, pair.1)]));
            self.borders.insert((low, axis), pairs.into());
        }
        for part in unequal {
            if !self.body(part).open {
                self.open(&self.whole_region(part), None);
            }
        }
    }

    /// Loads sectors until `part` turns out to be open, or is known to be sealed. An edit then does the
    /// same on every machine, whatever each had loaded.
    pub(super) fn settle(&mut self, part: Part) {
        for _ in 0..MOST_SECTORS_TO_SETTLE {
            if self.body(part).open {
                return;
            }
            let mut beyond = self.whole_region(part).into_iter().flat_map(|part| {
                let faces = self.body(part).faces;
                (0..6).filter(move |face| faces >> face & 1 == 1).map(move |face| part.0 + FACE_STEPS[face])
            });
            let exists = self.generator.sectors();
            let Some(next) = beyond.find(|next| exists.contains(next.0) && !self.sectors.contains_key(next))
            else {
                return;
            };
            self.load_within(GridBox::sized(next.0, IVec3::ONE));
        }
    }

    /// Opens the closed ones of `parts`. After a `breach` their chunks wait their turn to be drawn.
    pub(super) fn open(&mut self, parts: &BTreeSet<Part>, breach: Option<Vec3>) {
        for &(coord, region) in parts {
            if self.body((coord, region)).open {
                continue;
            }
            let sector = self.sector_mut(coord);
            sector.regions.list[region as usize].open = true;
            sector.touched |= breach.is_some();
            let holding = (0..sector.field.chunks.len())
                .filter(|&index| sector.regions.in_chunk(index).contains(&region));
            let masks: Vec<_> = holding
                .map(|index| (sector.chunk_coord(index), sector.regions.mask(&sector.field, index, region)))
                .collect();
            for (chunk, mut air) in masks {
                let samples = extent(chunk, &air);
                self.mark_solid(samples);
                let Some(breach) = breach else {
                    self.mark_shown(samples);
                    continue;
                };
                let mut distance = self.grid.chunk_center(chunk).distance(breach);
                if let Some(earlier) = self.waiting.get(&chunk) {
                    air.iter_mut().zip(earlier.air.iter()).for_each(|(row, earlier)| *row |= earlier);
                    distance = distance.min(earlier.distance);
                }
                self.waiting.insert(chunk, Waiting { air: Arc::new(air), distance });
            }
        }
    }
}

/// The box round the samples of `mask`.
fn extent(chunk: ChunkCoord, mask: &Mask) -> GridBox {
    let rows = mask.iter().enumerate().filter(|(_, bits)| **bits != 0);
    let boxes = rows.map(|(row, bits)| GridBox {
        min: offset_of(row, bits.trailing_zeros()),
        max: offset_of(row, bits.ilog2()),
    });
    boxes.reduce(GridBox::union).map_or(chunk.samples(), |inside| inside.moved(chunk.samples().min))
}
