//! An edit on the wire.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    edit::{Brush, Edit},
    sector::{PropId, VeinId},
    space::{SectorCoord, Shape},
};

/// The longest that [`SequencedEdit::to_bytes`] can be.
pub const MAX_EDIT_BYTES: usize = 47;

const SPHERE: u8 = 0;
const CAPSULE: u8 = 1;
const BOX: u8 = 2;
const MINE: u8 = 3;
const FILL: u8 = 4;
const GRADUAL: u8 = 8;
const TAKE: u8 = 16;

/// An edit that one machine has applied, for the others to [replay](crate::CaveWorld::replay). Serde
/// writes it as the list of its [bytes](Self::to_bytes).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct SequencedEdit {
    /// How many edits came before it. It wraps round.
    pub sequence: u32,
    /// The low bits of the sender's [state hash](crate::CaveWorld::state_hash) after it.
    pub check: u16,
    /// What was done.
    pub edit: Edit,
}

/// Bytes were not a [`SequencedEdit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("these {length} bytes are not an edit: their kind is unknown, or has another length")]
pub struct MalformedEdit {
    /// In bytes.
    pub length: usize,
}

impl SequencedEdit {
    /// At most [`MAX_EDIT_BYTES`] that give this exact value on any machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (kind, words) = match self.edit {
            Edit::Dig(brush) => brush_words(brush, 0),
            Edit::Fill(brush) => brush_words(brush, FILL),
            Edit::Mine { vein, damage } => {
                (MINE, [fixture_words(vein.sector, vein.index), vec![damage.to_bits()]].concat())
            }
            Edit::Take { prop } => (TAKE, fixture_words(prop.sector, prop.index)),
        };
        let head = [kind].into_iter().chain(self.sequence.to_le_bytes()).chain(self.check.to_le_bytes());
        head.chain(words.into_iter().flat_map(u32::to_le_bytes)).collect()
    }

    /// The inverse of [`to_bytes`](Self::to_bytes). The edit's numbers are checked when it is replayed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MalformedEdit> {
        Self::parse(bytes).ok_or(MalformedEdit { length: bytes.len() })
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (&[kind, s0, s1, s2, s3, c0, c1], body) = bytes.split_first_chunk()?;
        let (words, []) = body.as_chunks() else { return None };
        let mut words = words.iter().map(|&word| u32::from_le_bytes(word));
        let edit = if kind == MINE {
            let (sector, index) = parse_fixture(&mut words)?;
            Edit::Mine { vein: VeinId { sector, index }, damage: f32::from_bits(words.next()?) }
        } else if kind == TAKE {
            let (sector, index) = parse_fixture(&mut words)?;
            Edit::Take { prop: PropId { sector, index } }
        } else {
            let brush = parse_brush(kind, &mut words.by_ref().map(f32::from_bits))?;
            if kind & FILL == 0 { Edit::Dig(brush) } else { Edit::Fill(brush) }
        };
        let (sequence, check) = (u32::from_le_bytes([s0, s1, s2, s3]), u16::from_le_bytes([c0, c1]));
        words.next().is_none().then_some(Self { sequence, check, edit })
    }
}

fn fixture_words(sector: SectorCoord, index: u32) -> Vec<u32> {
    sector.0.as_uvec3().extend(index).to_array().into()
}

fn parse_fixture(words: &mut dyn Iterator<Item = u32>) -> Option<(SectorCoord, u32)> {
    Some((SectorCoord::new(words.next()? as i32, words.next()? as i32, words.next()? as i32), words.next()?))
}

fn brush_words(brush: Brush, action: u8) -> (u8, Vec<u32>) {
    let (shape, vectors, radius) = match brush.shape {
        Shape::Sphere { center, radius } => (SPHERE, vec![center], Some(radius)),
        Shape::Capsule { start, end, radius } => (CAPSULE, vec![start, end], Some(radius)),
        Shape::Box { center, half_size, rotation } => (BOX, vec![center, half_size, rotation], None),
    };
    let numbers = vectors.iter().flat_map(Vec3::to_array).chain(radius).chain(brush.strength);
    (shape | action | brush.strength.map_or(0, |_| GRADUAL), numbers.map(f32::to_bits).collect())
}

fn parse_brush(kind: u8, numbers: &mut dyn Iterator<Item = f32>) -> Option<Brush> {
    let mut vector = || Some(Vec3::new(numbers.next()?, numbers.next()?, numbers.next()?));
    let shape = match kind & !(FILL | GRADUAL) {
        SPHERE => Shape::Sphere { center: vector()?, radius: numbers.next()? },
        CAPSULE => Shape::Capsule { start: vector()?, end: vector()?, radius: numbers.next()? },
        BOX => Shape::Box { center: vector()?, half_size: vector()?, rotation: vector()? },
        _ => return None,
    };
    Some(Brush { shape, strength: if kind & GRADUAL == 0 { None } else { Some(numbers.next()?) } })
}

impl From<SequencedEdit> for Vec<u8> {
    fn from(edit: SequencedEdit) -> Self {
        edit.to_bytes()
    }
}

impl TryFrom<Vec<u8>> for SequencedEdit {
    type Error = MalformedEdit;

    fn try_from(bytes: Vec<u8>) -> Result<Self, MalformedEdit> {
        Self::from_bytes(&bytes)
    }
}
