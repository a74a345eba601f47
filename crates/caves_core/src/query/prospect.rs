//! Finding the nearest rock of some material.

use glam::{IVec3, Vec3};

use crate::{
    field::{Patch, SOLID},
    material,
    recipe::MaterialId,
    space::GridBox,
    store::Store,
};

/// The furthest that the search looks, in voxels.
const MAX_SEARCH: f32 = 128.0;
/// Samples along the side of the cubes that are searched, nearest first.
const BLOCK: i32 = 8;

/// Rock that a prospector found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Find {
    /// A point in it, in metres.
    pub position: Vec3,
    /// From where the search started, in metres.
    pub distance: f32,
    /// What it is.
    pub material: MaterialId,
}

pub(crate) fn nearest(
    store: &Store,
    from: Vec3,
    radius: f32,
    is_wanted: impl Fn(MaterialId) -> bool,
) -> Option<Find> {
    let grid = store.grid;
    let radius = (from.is_finite() && radius >= 0.0).then(|| radius.min(MAX_SEARCH * grid.voxel_size))?;
    let near = grid.samples_around(from - radius, from + radius);
    let chunks = near.chunks().filter(|&chunk| material::may_hold(store, chunk, &is_wanted));
    let blocks = chunks.flat_map(|chunk| {
        let part = chunk.samples().overlap(near);
        GridBox {
            min: part.min.div_euclid(IVec3::splat(BLOCK)),
            max: part.max.div_euclid(IVec3::splat(BLOCK)),
        }
        .iter()
    });
    let blocks = blocks.map(|block| {
        let block = GridBox::sized(block * BLOCK, IVec3::splat(BLOCK));
        (from.clamp(grid.position(block.min), grid.position(block.max)).distance(from), block)
    });
    let mut blocks: Vec<(f32, GridBox)> = blocks.filter(|&(gap, _)| gap <= radius).collect();
    blocks.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut best: Option<Find> = None;
    for (gap, block) in blocks {
        let limit = best.map_or(radius, |best| best.distance);
        if gap > limit {
            break;
        }
        let values = Patch::of(store, block).values;
        let rock = block.iter().zip(values).filter(|&(_, value)| value >= SOLID).map(|(sample, _)| sample);
        let rock: Vec<IVec3> = rock.filter(|&sample| grid.position(sample).distance(from) <= limit).collect();
        let finds =
            rock.iter().zip(material::read(store, &rock)).filter(|(_, read)| is_wanted(read.material));
        let finds = finds.map(|(&sample, read)| {
            let position = grid.position(sample);
            Find { position, distance: position.distance(from), material: read.material }
        });
        best = best.into_iter().chain(finds).min_by(|a, b| a.distance.total_cmp(&b.distance));
    }
    best
}
