//! An edit on the wire.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    edit::{Author, Brush, Edit},
    mission::KeyId,
    recipe::{LiquidId, MaterialId},
    sector::{PropId, VeinId},
    space::{SectorCoord, Shape},
};

/// The longest that [`SequencedEdit::to_bytes`] can be. A dig or a fill with no power or author takes 47
/// at most, and five more if liquids have flowed since the last edit.
pub const MAX_EDIT_BYTES: usize = 80;

// The first byte. Saves hold edits that can be undone, so what these mean never changes.
const SPHERE: u8 = 0;
const CAPSULE: u8 = 1;
const BOX: u8 = 2;
const MINE: u8 = 3;
const FILL: u8 = 4;
const GRADUAL: u8 = 8;
const TAKE: u8 = 16;
const POWERED: u8 = 32;
const AUTHORED: u8 = 64;
/// A word names the edit, with any material, key or liquid in its second byte.
const NAMED: u8 = 128;

const FILL_WITH: u8 = 0;
const PAINT: u8 = 1;
const SMOOTH: u8 = 2;
const FLATTEN: u8 = 3;
const UNDO: u8 = 4;
const REDO: u8 = 5;
const UNLOCK: u8 = 6;
const POUR: u8 = 7;
const DRAIN: u8 = 8;
const SPRING: u8 = 9;
const SETTLE: u8 = 10;

/// A first byte that no edit has. A count of ticks follows it, and then the edit.
const TICKED: u8 = u8::MAX;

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
    /// Who did it.
    pub author: Author,
    /// For how many ticks the sender's liquids had [flowed](crate::CaveWorld::flow) since the edit before.
    pub ticks: u32,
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
        let (mut kind, mut words) = edit_words(self.edit);
        if self.author != Author::default() {
            kind |= AUTHORED;
            words.extend([self.author.0 as u32, (self.author.0 >> 32) as u32]);
        }
        let ticks = [TICKED].into_iter().chain(self.ticks.to_le_bytes()).filter(|_| self.ticks > 0);
        let head = ticks.chain([kind]).chain(self.sequence.to_le_bytes()).chain(self.check.to_le_bytes());
        head.chain(words.into_iter().flat_map(u32::to_le_bytes)).collect()
    }

    /// The inverse of [`to_bytes`](Self::to_bytes). The edit's numbers are checked when it is replayed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MalformedEdit> {
        Self::parse(bytes).ok_or(MalformedEdit { length: bytes.len() })
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (ticks, bytes) = match *bytes {
            [TICKED, t0, t1, t2, t3, ref rest @ ..] => (u32::from_le_bytes([t0, t1, t2, t3]), rest),
            _ => (0, bytes),
        };
        let (&[kind, s0, s1, s2, s3, c0, c1], body) = bytes.split_first_chunk()?;
        let (words, []) = body.as_chunks() else { return None };
        let mut words = words.iter().map(|&word| u32::from_le_bytes(word));
        let edit = parse_edit(kind & !AUTHORED, &mut words)?;
        let author = match kind & AUTHORED {
            0 => Author::default(),
            _ => Author(u64::from(words.next()?) | u64::from(words.next()?) << 32),
        };
        let (sequence, check) = (u32::from_le_bytes([s0, s1, s2, s3]), u16::from_le_bytes([c0, c1]));
        words.next().is_none().then_some(Self { sequence, check, edit, author, ticks })
    }
}

fn edit_words(edit: Edit) -> (u8, Vec<u32>) {
    let (kind, brush) = edit.brush().map(brush_words).unwrap_or_default();
    let named = |name: u8, id: u8, numbers: &[f32]| {
        let words = [u32::from_le_bytes([name, id, 0, 0])].into_iter().chain(brush.iter().copied());
        (kind | NAMED, words.chain(numbers.iter().map(|number| number.to_bits())).collect())
    };
    match edit {
        Edit::Dig(_) => (kind, brush),
        Edit::Fill(_) => (kind | FILL, brush),
        Edit::Mine { vein, damage } => {
            (MINE, [fixture_words(vein.sector, vein.index), vec![damage.to_bits()]].concat())
        }
        Edit::Take { prop } => (TAKE, fixture_words(prop.sector, prop.index)),
        Edit::FillWith { material, .. } => named(FILL_WITH, material.0, &[]),
        Edit::Paint { material, .. } => named(PAINT, material.0, &[]),
        Edit::Smooth(_) => named(SMOOTH, 0, &[]),
        Edit::Flatten { normal, .. } => named(FLATTEN, 0, normal.as_ref()),
        Edit::Unlock { key } => named(UNLOCK, key.0, &[]),
        Edit::Undo => named(UNDO, 0, &[]),
        Edit::Redo => named(REDO, 0, &[]),
        Edit::Pour { position, liquid, volume_m3 } => {
            named(POUR, liquid.0, position.extend(volume_m3).as_ref())
        }
        Edit::Drain { position, volume_m3 } => named(DRAIN, 0, position.extend(volume_m3).as_ref()),
        Edit::Spring { position, liquid, m3_per_second } => {
            named(SPRING, liquid.0, position.extend(m3_per_second).as_ref())
        }
        Edit::Settle => named(SETTLE, 0, &[]),
    }
}

fn parse_edit(kind: u8, words: &mut dyn Iterator<Item = u32>) -> Option<Edit> {
    if kind == MINE {
        let (sector, index) = parse_fixture(words)?;
        return Some(Edit::Mine { vein: VeinId { sector, index }, damage: f32::from_bits(words.next()?) });
    } else if kind == TAKE {
        let (sector, index) = parse_fixture(words)?;
        return Some(Edit::Take { prop: PropId { sector, index } });
    }
    let name = if kind & NAMED == 0 { None } else { Some(words.next()?.to_le_bytes()) };
    let numbers = &mut words.map(f32::from_bits);
    let mut brush = |flag: u8| parse_brush(kind & !flag, numbers);
    Some(match name {
        None if kind & FILL == 0 => Edit::Dig(brush(0)?),
        None => Edit::Fill(brush(FILL)?),
        Some([FILL_WITH, material, 0, 0]) => {
            Edit::FillWith { brush: brush(NAMED)?, material: MaterialId(material) }
        }
        Some([PAINT, material, 0, 0]) => Edit::Paint { brush: brush(NAMED)?, material: MaterialId(material) },
        Some([SMOOTH, 0, 0, 0]) => Edit::Smooth(brush(NAMED)?),
        Some([FLATTEN, 0, 0, 0]) => Edit::Flatten { brush: brush(NAMED)?, normal: parse_vector(numbers)? },
        Some([UNLOCK, key, 0, 0]) if kind == NAMED => Edit::Unlock { key: KeyId(key) },
        Some([UNDO, 0, 0, 0]) if kind == NAMED => Edit::Undo,
        Some([REDO, 0, 0, 0]) if kind == NAMED => Edit::Redo,
        Some([POUR, liquid, 0, 0]) if kind == NAMED => Edit::Pour {
            position: parse_vector(numbers)?,
            liquid: LiquidId(liquid),
            volume_m3: numbers.next()?,
        },
        Some([DRAIN, 0, 0, 0]) if kind == NAMED => {
            Edit::Drain { position: parse_vector(numbers)?, volume_m3: numbers.next()? }
        }
        Some([SPRING, liquid, 0, 0]) if kind == NAMED => Edit::Spring {
            position: parse_vector(numbers)?,
            liquid: LiquidId(liquid),
            m3_per_second: numbers.next()?,
        },
        Some([SETTLE, 0, 0, 0]) if kind == NAMED => Edit::Settle,
        Some(_) => return None,
    })
}

fn fixture_words(sector: SectorCoord, index: u32) -> Vec<u32> {
    sector.0.as_uvec3().extend(index).to_array().into()
}

fn parse_fixture(words: &mut dyn Iterator<Item = u32>) -> Option<(SectorCoord, u32)> {
    Some((SectorCoord::new(words.next()? as i32, words.next()? as i32, words.next()? as i32), words.next()?))
}

fn brush_words(brush: Brush) -> (u8, Vec<u32>) {
    let (shape, vectors, radius) = match brush.shape {
        Shape::Sphere { center, radius } => (SPHERE, vec![center], Some(radius)),
        Shape::Capsule { start, end, radius } => (CAPSULE, vec![start, end], Some(radius)),
        Shape::Box { center, half_size, rotation } => (BOX, vec![center, half_size, rotation], None),
    };
    let numbers =
        vectors.iter().flat_map(Vec3::to_array).chain(radius).chain(brush.strength).chain(brush.power);
    let flags = brush.strength.map_or(0, |_| GRADUAL) | brush.power.map_or(0, |_| POWERED);
    (shape | flags, numbers.map(f32::to_bits).collect())
}

fn parse_vector(numbers: &mut dyn Iterator<Item = f32>) -> Option<Vec3> {
    Some(Vec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
}

fn parse_brush(kind: u8, numbers: &mut dyn Iterator<Item = f32>) -> Option<Brush> {
    let mut vector = || parse_vector(numbers);
    let shape = match kind & !(GRADUAL | POWERED) {
        SPHERE => Shape::Sphere { center: vector()?, radius: numbers.next()? },
        CAPSULE => Shape::Capsule { start: vector()?, end: vector()?, radius: numbers.next()? },
        BOX => Shape::Box { center: vector()?, half_size: vector()?, rotation: vector()? },
        _ => return None,
    };
    let mut flagged = |flag: u8| if kind & flag == 0 { Some(None) } else { numbers.next().map(Some) };
    Some(Brush { shape, strength: flagged(GRADUAL)?, power: flagged(POWERED)? })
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
