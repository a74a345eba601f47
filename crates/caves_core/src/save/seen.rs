//! The map of what has been seen, as a save holds it.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{
    seen::{SeenMap, Tile},
    space::{ChunkCoord, GridBox},
    store::codec::{Invalid, deflate, inflate, require, wire::Bytes},
};

const TILE_BYTES: usize = 512;

#[derive(Serialize, Deserialize)]
pub(super) struct PackedMap {
    /// Those in which anything has been seen, by z, then y, then x.
    chunks: Vec<[i32; 3]>,
    /// A deflate stream. For each of those chunks it has a bit for every second sample each way, x fastest and
    /// z slowest, lowest bit first.
    points: Bytes,
}

/// `None` for an empty map, which so adds nothing to a save.
pub(super) fn pack(map: &SeenMap) -> Option<PackedMap> {
    let chunks: Vec<_> = map.tiles().map(|(chunk, _)| chunk.0.to_array()).collect();
    let bytes: Vec<u8> = map.tiles().flat_map(|(_, tile)| tile.0).flat_map(u16::to_le_bytes).collect();
    (!chunks.is_empty()).then(|| PackedMap { chunks, points: deflate(&bytes) })
}

/// `samples` are those that the cave has.
pub(super) fn unpack(packed: &PackedMap, samples: GridBox) -> Result<SeenMap, Invalid> {
    let cave = GridBox { min: ChunkCoord::of(samples.min).0, max: ChunkCoord::of(samples.max).0 };
    let chunks = packed.chunks.iter().map(|&coord| ChunkCoord(IVec3::from(coord)));
    let mut last = None;
    for chunk in chunks.clone() {
        let is_next = last.replace(chunk) < Some(chunk);
        require(is_next && cave.contains(chunk.0), "a chunk of the map", chunk.0.to_array())?;
    }
    let length = packed.chunks.len().saturating_mul(TILE_BYTES);
    let bytes = inflate("the map", &packed.points, length)?;
    require(bytes.len() == length, "the length of the map", bytes.len())?;
    let tiles = chunks.zip(bytes.as_chunks::<TILE_BYTES>().0).map(|(chunk, bytes)| {
        let tile = Tile(std::array::from_fn(|row| u16::from_le_bytes(bytes.as_chunks().0[row])));
        require(tile != Tile::EMPTY, "a chunk of the map", format_args!("empty")).map(|()| (chunk, tile))
    });
    tiles.collect()
}
