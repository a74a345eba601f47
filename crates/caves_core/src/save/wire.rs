//! The body of format 1, in the order that postcard writes it.
//!
//! These types are frozen, and so hold no live type: players' files have this shape. To store
//! anything else, add a format beside this one.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Metres in the cave's frame.
pub(super) type Point = [f32; 3];
/// A sample in the level's frame.
pub(super) type Sample = [i16; 3];

#[derive(Serialize, Deserialize)]
pub(super) struct Save {
    pub seed: u64,
    pub edit_count: u64,
    pub state_hash: u64,
    /// Resolved, as RON, so that recipes can gain fields.
    pub recipe: String,
    /// By z, then y, then x.
    pub sectors: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub coord: [i32; 3],
    pub loaded: bool,
    /// In the compact form, the hash of what the generator makes here.
    pub base: Option<u64>,
    pub contents: Contents,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Contents {
    Whole(Arc<Whole>),
    Changes(Delta, Progress),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Whole {
    pub chunks: Vec<Chunk>,
    pub features: Features,
    pub progress: Progress,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Chunk {
    Rock,
    Air,
    Mixed(Box<Packed>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Packed {
    /// The lengths of a run of clamped samples and of the run of others after it, again and again.
    pub runs: Bytes,
    /// For every eight of those others, the bits that each takes, in half a byte.
    pub widths: Bytes,
    pub bits: Bytes,
}

/// The samples that differ from the base, as two deflate streams.
#[derive(Serialize, Deserialize)]
pub(super) struct Delta {
    pub runs: Bytes,
    pub residuals: Bytes,
}

/// What play changes, samples aside.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    /// A sample of each open region.
    pub open: Vec<Sample>,
    /// The index and integrity of each damaged vein.
    pub damaged: Vec<(u32, f32)>,
    /// The index of each prop that has lost its rock.
    pub unsupported: Vec<u32>,
}

/// What play never changes.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Features {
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
pub(super) struct Anchor {
    pub name: String,
    pub position: Point,
    pub radius: f32,
    pub open: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Portal {
    pub name: String,
    pub toward: [i32; 3],
    pub path: [Point; 3],
    pub radius: f32,
    pub anchor: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Route {
    pub from: String,
    pub to: String,
    pub points: Vec<Point>,
}

/// Where a vein or a prop stands.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Root {
    pub position: Point,
    pub normal: [f32; 3],
    pub air: Sample,
}

/// Written as a `Vec<u8>` is, but in one copy and not byte by byte.
pub(super) struct Bytes(pub Box<[u8]>);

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
