//! What an edit overwrote, and putting it back. Undo and prediction both rest on this.

use glam::IVec3;

use super::{
    Applied,
    breach::sealed_parts,
    fixtures,
    reactions::replace_chunks,
    sculpting::{Replacement, Sculpting},
};
use crate::{
    field::{Rows, row_bits, row_box, row_of, set_bits},
    regions::Access,
    sector::{Paint, PropId, PropState, VeinId, VeinState},
    space::{ChunkCoord, GridBox},
    store::{PartId, Store},
};

/// It can be put back only on the cave that its edit left, with every later edit taken back first.
#[derive(Default)]
pub(crate) struct Record {
    /// The brush, and then the fall if there was one.
    pub steps: Vec<Step>,
    /// Each vein that was damaged, with the integrity it had.
    pub veins: Vec<(VeinId, f32)>,
    pub unsupported: Vec<PropId>,
    pub taken: Vec<PropId>,
}

pub(crate) struct Step {
    /// In the order of their coordinates.
    pub chunks: Vec<Overwritten>,
    /// A sample of each part that was not open, and that the step opened or laid rock in, with its access.
    pub sealed: Vec<(IVec3, Access)>,
}

pub(crate) struct Overwritten {
    pub coord: ChunkCoord,
    pub samples: Former,
    pub paint: Former,
}

/// The bytes of a chunk that were changed, as they were.
#[derive(Default)]
pub(crate) struct Former {
    /// Each row that has any, and a bit for each.
    pub rows: Vec<(u16, u32)>,
    pub bytes: Vec<u8>,
}

impl Former {
    fn between(before: &Rows, after: &Rows, samples: GridBox) -> Self {
        let mut former = Self::default();
        for row in samples.rows().map(row_of).filter(|&row| before[row] != after[row]) {
            let changed = row_bits(|x| before[row][x] != after[row][x]);
            former.rows.push((row as u16, changed));
            former.bytes.extend(set_bits(changed).map(|x| before[row][x as usize]));
        }
        former
    }

    /// Calls `write` with each row, and a function that puts that row's bytes back.
    fn put_back(&self, mut write: impl FnMut(usize, &mut dyn FnMut(&mut [u8; 32]))) {
        let mut bytes = self.bytes.iter();
        for &(row, changed) in &self.rows {
            write(row.into(), &mut |row| {
                set_bits(changed).zip(&mut bytes).for_each(|(x, &byte)| row[x as usize] = byte)
            });
        }
    }

    /// The boxes round its bytes, counted from the chunk's corner.
    fn spans(&self) -> impl Iterator<Item = GridBox> {
        self.rows.iter().filter_map(|&(row, changed)| row_box(row.into(), changed))
    }
}

impl Record {
    /// Starts a step. The store must be as it was before it.
    pub(super) fn note_sculpting(&mut self, store: &Store, sculpting: &Sculpting) {
        let chunks = sculpting.chunks.iter().map(|chunk| {
            let (sector, index) = store.locate(chunk.coord).expect("it was drawn on");
            let repainted =
                |new: &Paint| Former::between(sector.traces.paint(index).rows(), new.rows(), chunk.samples);
            Overwritten {
                coord: chunk.coord,
                samples: Former::between(
                    chunk.before.dense().samples(),
                    chunk.after.dense().samples(),
                    chunk.samples,
                ),
                paint: chunk.paint.as_ref().map(repainted).unwrap_or_default(),
            }
        });
        self.steps.push(Step { chunks: chunks.collect(), sealed: Vec::new() });
        // Air that comes back is taken for new, and new air is open.
        for chunk in &sculpting.chunks {
            let (before, after) = (chunk.before.dense().air(), chunk.after.dense().air());
            if chunk.samples.rows().map(row_of).any(|row| before[row] & !after[row] != 0) {
                self.note_sealed(store, sealed_parts(store, chunk.samples));
            }
        }
    }

    /// Adds to the latest step some parts that are not open. The store must be as it was before that step.
    pub(super) fn note_sealed(&mut self, store: &Store, parts: impl IntoIterator<Item = PartId>) {
        let sample = |part: PartId| store.part(part).first + store.grid.level_offset(part.sector);
        let step = self.steps.last_mut().expect("a step is noted before its reactions");
        step.sealed.extend(parts.into_iter().map(|part| (sample(part), store.part(part).access)));
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        let chunks = self.steps.iter().flat_map(|step| &step.chunks);
        chunks
            .flat_map(|chunk| [&chunk.samples, &chunk.paint])
            .map(|it| 8 * it.rows.len() + it.bytes.len())
            .sum()
    }

    /// Takes its edit back, first loading any sector it needs. It gives the chunks whose air it sealed again too.
    pub fn put_back(&self, store: &mut Store) -> (Applied, Vec<ChunkCoord>) {
        let mut applied = Applied::default();
        let sealed = self.steps.iter().rev().flat_map(|step| step.put_back(store, &mut applied)).collect();
        for &(id, integrity) in self.veins.iter().rev() {
            fixtures::restore(store, id, |state| VeinState { integrity, ..state });
        }
        for &id in &self.unsupported {
            fixtures::restore(store, id, |state| PropState { supported: true, ..state });
        }
        for &id in &self.taken {
            fixtures::restore(store, id, |state| PropState { taken: false, ..state });
        }
        (applied, sealed)
    }
}

impl Step {
    fn put_back(&self, store: &mut Store, applied: &mut Applied) -> Vec<ChunkCoord> {
        let chunks = self.chunks.iter().map(|chunk| chunk.coord);
        for chunk in chunks.chain(self.sealed.iter().map(|&(sample, _)| ChunkCoord::of(sample))) {
            let sector = store.grid.sector_of(chunk);
            store.load(sector);
            store.keep(sector);
        }
        // A player may have been put in a sealed cave since, and that is no part of any edit.
        let is_entered =
            |sample| store.part_at(sample).is_some_and(|part| store.part(part).access == Access::Entered);
        let sealed = self
            .sealed
            .iter()
            .map(|&(at, access)| (at, if is_entered(at) { Access::Entered } else { access }));
        let sealed: Vec<(IVec3, Access)> = sealed.collect();

        let chunks: Vec<Replacement> =
            self.chunks.iter().filter_map(|chunk| chunk.replacement(store)).collect();
        let mut reshaped = replace_chunks(store, &chunks, applied);
        let mut covered = Vec::new();
        for (sample, access) in sealed {
            let Some(part) = store.part_at(sample) else { continue };
            covered.extend(store.close(part, access).iter().map(|air| air.chunk));
            reshaped.push(part.sector);
        }
        reshaped.sort_unstable();
        reshaped.dedup();
        store.rejoin(&reshaped);
        covered
    }
}

impl Overwritten {
    fn replacement(&self, store: &Store) -> Option<Replacement> {
        let samples = self.samples.spans().chain(self.paint.spans()).reduce(GridBox::union)?;
        let mut chunk = Replacement::unchanged(store, self.coord, samples.moved(self.coord.samples().min))?;
        self.samples.put_back(|row, write| chunk.after.dense_mut().write_row(row, write));
        chunk.after.shrink();
        if !self.paint.rows.is_empty() {
            let (sector, index) = store.locate(self.coord)?;
            let paint = chunk.paint.insert(sector.traces.paint(index).clone());
            self.paint.put_back(|row, write| write(&mut paint.rows_mut()[row]));
            paint.shrink();
        }
        Some(chunk)
    }
}
