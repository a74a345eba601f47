//! Which chunks can be seen from a point.
//!
//! A line of sight stays in the air and only ever moves away from the eye along each axis. So a chunk
//! can be seen only if such a chain of touching pieces of air leads to it.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashSet;

use crate::{
    regions::{Access, Regions},
    space::{ChunkCoord, GridBox, faces_in},
    store::Store,
};

/// The chunks whose meshes, veins or props might be seen from `eye`, looking no further than those
/// that `is_drawn` accepts. `None` if the eye is not in open air, from where anything may be seen.
pub(crate) fn chunks_in_sight(
    store: &Store,
    eye: Vec3,
    is_drawn: impl Fn(ChunkCoord) -> bool,
) -> Option<Vec<ChunkCoord>> {
    let cell = GridBox::sized(store.grid.cell(eye), IVec3::splat(2));
    let starts = cell
        .iter()
        .filter(|&sample| store.part_at(sample).is_some_and(|part| store.part(part).access > Access::Sealed));
    let starts = starts.filter_map(|sample| {
        let (sector, index) = store.locate(ChunkCoord::of(sample))?;
        Some((ChunkCoord::of(sample), sector.regions.piece_at(&sector.field, index, sample)?))
    });
    let mut stack: Vec<(ChunkCoord, u16)> = starts.collect();
    if stack.is_empty() || store.is_solid(eye) {
        return None;
    }
    let (low, high) = (ChunkCoord::of(cell.min).0, ChunkCoord::of(cell.max).0);
    let mut reached: FxHashSet<_> = stack.iter().copied().collect();
    let mut seen = Vec::new();
    while let Some((chunk, piece)) = stack.pop() {
        let (sector, index) = store.locate(chunk)?;
        let faces = sector.regions.faces_of(index, piece);
        // The cells before a chunk's first samples belong to the chunks below it.
        let spill = IVec3::from([0, 2, 4].map(|face| i32::from(faces >> face & 1)));
        seen.extend(GridBox { min: chunk.0 - spill, max: chunk.0 }.iter().map(ChunkCoord));
        for (face, step) in faces_in(faces) {
            let (axis, rising) = (face / 2, face % 2 == 1);
            let outward = if rising { chunk.0[axis] >= low[axis] } else { chunk.0[axis] <= high[axis] };
            let Some((beyond, next)) =
                store.locate(chunk + step).filter(|_| outward && is_drawn(chunk + step))
            else {
                continue;
            };
            let (here, there) =
                ((&sector.regions, &sector.field, index), (&beyond.regions, &beyond.field, next));
            let pairs = if rising {
                Regions::touching(here, there, axis)
            } else {
                Regions::touching(there, here, axis)
            };
            let pairs = pairs.iter().map(|&(low, high)| if rising { (low, high) } else { (high, low) });
            stack.extend(
                pairs
                    .filter(|pair| pair.0 == piece)
                    .map(|pair| (chunk + step, pair.1))
                    .filter(|&next| reached.insert(next)),
            );
        }
    }
    seen.sort_unstable();
    seen.dedup();
    Some(seen)
}
