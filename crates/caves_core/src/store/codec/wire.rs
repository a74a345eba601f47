//! The values that the sections of a save hold, in the order that postcard writes them.
//!
//! These types are frozen, and so hold no live type: players' files have this shape. To store anything
//! else, add a section.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Metres in the cave's frame.
pub(crate) type Point = [f32; 3];
/// A sample in the level's frame.
pub(crate) type Sample = [i16; 3];

#[derive(Serialize, Deserialize)]
pub(crate) enum Chunk {
    Rock,
    Air,
    Mixed(Box<Packed>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Packed {
    /// The lengths of a run of clamped samples and of the run of others after it, again and again.
    pub runs: Bytes,
    /// For every eight of those others, the bits that each takes, in half a byte.
    pub widths: Bytes,
    pub bits: Bytes,
}

/// The samples that differ from the base, as two deflate streams.
#[derive(Serialize, Deserialize)]
pub(crate) struct Delta {
    pub runs: Bytes,
    pub residuals: Bytes,
}

/// Something of one chunk, as a deflate stream.
#[derive(Serialize, Deserialize)]
pub(crate) struct ChunkStream {
    /// The chunk's index in its sector.
    pub index: u32,
    pub stream: Bytes,
}

/// What play never changes.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Features {
    pub attempts: u32,
    pub volume_percent: f32,
    pub sky_percent: f32,
    pub threshold: f32,
    /// Each as RON, so that there can be new kinds.
    pub unmet: Vec<String>,
    pub start: Option<Point>,
    pub anchors: Vec<Anchor>,
    pub portals: Vec<Portal>,
    pub routes: Vec<Route>,
    /// Each with its mineral, and its crystals before any damage.
    pub veins: Vec<(Root, u8, u8)>,
    /// Each with its kind.
    pub props: Vec<(Root, u8)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub name: String,
    pub position: Point,
    pub radius: f32,
    pub open: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Portal {
    pub name: String,
    pub toward: [i32; 3],
    pub path: [Point; 3],
    pub radius: f32,
    pub anchor: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub from: String,
    pub to: String,
    pub points: Vec<Point>,
}

/// A sector's rooms, and which of its props are their markers.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Rooms {
    pub placed: Vec<Room>,
    pub props: Vec<MarkerProp>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Room {
    pub name: String,
    pub room: String,
    pub pool: Option<u32>,
    pub position: Point,
    pub turn: f32,
    pub bounds: [[f32; 3]; 2],
    pub doors: Vec<Spot>,
    pub markers: Vec<Spot>,
}

/// A door or a marker.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub name: String,
    pub position: Point,
    pub facing: [f32; 3],
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct MarkerProp {
    pub index: u32,
    pub facing: [f32; 3],
    pub floats: bool,
}

/// Where a vein or a prop stands.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Root {
    pub position: Point,
    pub normal: [f32; 3],
    pub air: Sample,
}

/// Written as a `Vec<u8>` is, but in one copy and not byte by byte.
pub(crate) struct Bytes(pub Box<[u8]>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytes.into()))
    }
}
