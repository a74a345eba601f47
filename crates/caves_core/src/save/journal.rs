//! What can be undone and redone, as one deflate stream of postcard. Its types are frozen.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::sections::decode;
use crate::{
    edit::{self, Journal, Record},
    field::ROWS,
    generate::Generator,
    material::Volumes,
    recipe::MaterialId,
    regions::Access,
    replicate::SequencedEdit,
    sector::{PropId, VeinId},
    space::{ChunkCoord, SectorCoord},
    store::codec::{Invalid, deflate, inflate, require, require_paint, wire::Bytes},
};

const FIELD: &str = "the undo history";
/// Twice what a journal keeps in memory.
const MOST_BYTES: usize = 128 << 20;

#[derive(Serialize, Deserialize)]
struct Stored {
    done: Vec<Done>,
    undone: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// As on the wire, with no sequence number or check.
    message: Vec<u8>,
    number: u64,
}

/// A sector, and an index among its veins or its props.
type Fixture = ([i32; 3], u32);

#[derive(Serialize, Deserialize)]
struct Done {
    entry: Entry,
    number: u64,
    removed: Vec<(u8, f32)>,
    added: Vec<(u8, f32)>,
    steps: Vec<Step>,
    veins: Vec<(Fixture, f32)>,
    unsupported: Vec<Fixture>,
    taken: Vec<Fixture>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    /// Each chunk, with its samples and then its paint.
    chunks: Vec<([i32; 3], Former, Former)>,
    /// Each sample, and whether its part had been entered.
    sealed: Vec<([i32; 3], bool)>,
}

/// Neighbouring rows and bytes are much alike, so each is kept as its change from the last.
#[derive(Serialize, Deserialize)]
struct Former {
    row_steps: Vec<u16>,
    bit_flips: Vec<u32>,
    byte_steps: Vec<u8>,
}

/// `None` if there is nothing in it.
pub(super) fn pack(journal: &Journal) -> Option<Bytes> {
    let stored = Stored {
        done: journal.done().map(Done::of).collect(),
        undone: journal.undone.iter().map(Entry::of).collect(),
    };
    let is_empty = stored.done.is_empty() && stored.undone.is_empty();
    (!is_empty).then(|| deflate(&postcard::to_stdvec(&stored).expect("it is plain data")))
}

pub(super) fn unpack(packed: &Bytes, generator: &Generator) -> Result<Journal, Invalid> {
    let Stored { done, undone } = decode(FIELD, &inflate(FIELD, packed, MOST_BYTES)?)?;
    let (mut journal, steps) = (Journal::default(), generator.recipe().undo_steps);
    require(
        done.len() + undone.len() <= steps as usize,
        "the length of the undo history",
        done.len() + undone.len(),
    )?;
    journal.undone = undone.into_iter().map(Entry::read).collect::<Result<_, _>>()?;
    for done in done {
        journal.push(done.read(generator)?, steps);
    }
    Ok(journal)
}

impl Entry {
    fn of(&edit::Entry { edit, author, number }: &edit::Entry) -> Self {
        Self { message: SequencedEdit { sequence: 0, check: 0, edit, author, ticks: 0 }.to_bytes(), number }
    }

    fn read(self) -> Result<edit::Entry, Invalid> {
        let message = SequencedEdit::from_bytes(&self.message).ok();
        let message = message.filter(|message| message.edit.can_be_taken_back());
        let SequencedEdit { edit, author, .. } =
            message.ok_or_else(|| Invalid::new("an edit in the undo history", format_args!("unreadable")))?;
        Ok(edit::Entry { edit, author, number: self.number })
    }
}

impl Done {
    fn of(edit::Done { entry, number, record, removed, added }: &edit::Done) -> Self {
        let volumes =
            |volumes: &Volumes| volumes.iter().map(|(material, volume)| (material.0, volume)).collect();
        let props = |ids: &[PropId]| ids.iter().map(|id| (id.sector.0.into(), id.index)).collect();
        Self {
            entry: Entry::of(entry),
            number: *number,
            removed: volumes(removed),
            added: volumes(added),
            steps: record.steps.iter().map(Step::of).collect(),
            veins: record
                .veins
                .iter()
                .map(|&(id, integrity)| ((id.sector.0.into(), id.index), integrity))
                .collect(),
            unsupported: props(&record.unsupported),
            taken: props(&record.taken),
        }
    }

    fn read(self, generator: &Generator) -> Result<edit::Done, Invalid> {
        for &(id, volume) in self.removed.iter().chain(&self.added) {
            let is_sound = usize::from(id) < generator.materials().len() && volume.is_finite();
            require(is_sound, "a volume in the undo history", (id, volume))?;
        }
        for &(_, integrity) in &self.veins {
            require((0.0..=1.0).contains(&integrity), "a vein's integrity in the undo history", integrity)?;
        }
        let volumes = |volumes: Vec<(u8, f32)>| {
            volumes.into_iter().map(|(id, volume)| (MaterialId(id), volume)).collect()
        };
        let props = |props: Vec<Fixture>| {
            props.into_iter().map(|(at, index)| PropId { sector: SectorCoord(at.into()), index }).collect()
        };
        let veins = self
            .veins
            .into_iter()
            .map(|((at, index), integrity)| (VeinId { sector: SectorCoord(at.into()), index }, integrity));
        let record = Record {
            steps: self.steps.into_iter().map(|step| step.read(generator)).collect::<Result<_, _>>()?,
            veins: veins.collect(),
            unsupported: props(self.unsupported),
            taken: props(self.taken),
        };
        Ok(edit::Done {
            entry: self.entry.read()?,
            number: self.number,
            record,
            removed: volumes(self.removed),
            added: volumes(self.added),
        })
    }
}

impl Step {
    fn of(step: &edit::Step) -> Self {
        let chunks =
            step.chunks.iter().map(|it| (it.coord.0.into(), Former::of(&it.samples), Former::of(&it.paint)));
        let sealed = step.sealed.iter().map(|&(sample, access)| (sample.into(), access == Access::Entered));
        Self { chunks: chunks.collect(), sealed: sealed.collect() }
    }

    fn read(self, generator: &Generator) -> Result<edit::Step, Invalid> {
        let (all, mut step) = (generator.samples(), edit::Step { chunks: Vec::new(), sealed: Vec::new() });
        for (at, samples, paint) in self.chunks {
            let coord = ChunkCoord(at.into());
            let is_in_cave = coord.0.clamp(ChunkCoord::of(all.min).0, ChunkCoord::of(all.max).0) == coord.0;
            let is_in_order = step.chunks.last().is_none_or(|last| last.coord < coord);
            require(is_in_cave && is_in_order, "a chunk in the undo history", at)?;
            let (samples, paint) = (samples.read()?, paint.read()?);
            require_paint(&paint.bytes, generator.materials())?;
            step.chunks.push(edit::Overwritten { coord, samples, paint });
        }
        for (at, is_entered) in self.sealed {
            require(all.contains(at.into()), "a sample in the undo history", at)?;
            step.sealed.push((IVec3::from(at), if is_entered { Access::Entered } else { Access::Sealed }));
        }
        Ok(step)
    }
}

/// What `change` gives for each value and the one before it, which for the first is zero.
fn changes<T: Copy + Default>(values: impl Iterator<Item = T>, change: fn(T, T) -> T) -> Vec<T> {
    values.scan(T::default(), |last, value| Some(change(value, std::mem::replace(last, value)))).collect()
}

/// The inverse of [`changes`].
fn totals<T: Copy + Default>(changes: Vec<T>, add: fn(T, T) -> T) -> impl Iterator<Item = T> {
    changes.into_iter().scan(T::default(), move |total, change| {
        *total = add(*total, change);
        Some(*total)
    })
}

impl Former {
    fn of(former: &edit::Former) -> Self {
        Self {
            row_steps: changes(former.rows.iter().map(|row| row.0), u16::wrapping_sub),
            bit_flips: changes(former.rows.iter().map(|row| row.1), |a, b| a ^ b),
            byte_steps: changes(former.bytes.iter().copied(), u8::wrapping_sub),
        }
    }

    fn read(self) -> Result<edit::Former, Invalid> {
        let rows = totals(self.row_steps, u16::wrapping_add).zip(totals(self.bit_flips, |a, b| a ^ b));
        let former =
            edit::Former { rows: rows.collect(), bytes: totals(self.byte_steps, u8::wrapping_add).collect() };
        let count: usize = former.rows.iter().map(|row| row.1.count_ones() as usize).sum();
        let is_sound = former.rows.iter().all(|&(row, bits)| usize::from(row) < ROWS && bits != 0);
        require(
            is_sound && count == former.bytes.len(),
            "a chunk in the undo history",
            format_args!("unreadable"),
        )?;
        Ok(former)
    }
}
