//! The water in the channels of river landmarks. Each sector has its own reach, all at one level.

use glam::{IVec3, Vec3Swizzles};

use crate::{
    draft::Draft,
    geography::Landmark,
    liquid::{Basin, Cells, Tile},
    space::GridBox,
};

/// How far past the edge of a channel its air counts, in voxels.
const MARGIN: f32 = 2.0;

/// Each reach, and whether it has the river's surface. One that is in the sector beneath has not.
pub(super) fn reaches(draft: &Draft) -> Vec<(Basin, bool)> {
    let rivers = draft.landmarks().iter().filter_map(|river| Some((river, river.water_level()?)));
    let reaches = rivers.flat_map(|(river, level)| {
        let top = (level / draft.voxel_size).floor() as i32;
        let basins = channel(draft, river, top).pieces().into_iter().filter_map(Basin::new);
        basins.map(move |basin| (basin.top() == top, basin))
    });
    reaches.map(|(has_surface, basin)| (basin, has_surface)).collect()
}

/// The air of a channel, up to layer `top`.
fn channel(draft: &Draft, river: &Landmark, top: i32) -> Cells {
    let (grid, all) = (draft.field.grid, draft.field.sample_box());
    let bed = ((river.floor() - river.form().channel_depth()) / grid.voxel_size - MARGIN) as i32;
    let layers = bed.max(all.min.y)..=top.min(all.max.y);
    if layers.is_empty() {
        return Cells::default();
    }
    let is_inside =
        |column: &IVec3| river.column(grid.position(*column).xz()).channel > -MARGIN * grid.voxel_size;
    let plan: Cells =
        GridBox { min: all.min.with_y(0), max: all.max.with_y(0) }.iter().filter(is_inside).collect();
    let tiles = layers.flat_map(|y| plan.tiles().map(move |(key, tile)| (key.moved(0, y, 0), tile)));
    tiles.map(|(key, tile)| (key, tile & Tile::air(&draft.field, key))).collect()
}
