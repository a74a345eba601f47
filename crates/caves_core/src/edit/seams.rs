//! Smooths the seam where a box meets an earlier one face to face.
//!
//! Samples on that face are near the surface of both boxes, so they tell of a wall that is gone. Left
//! alone, they raise a ridge round a dug corridor, or cut a groove in a built floor.

use glam::IVec3;

use super::{
    sculpting::Sculpting,
    tool::{Action, Tool},
};
use crate::{
    field::{SOLID, Voxels, row_of},
    material::distance_to_protected,
    space::{ChunkCoord, Shape},
    store::Store,
};

/// How far from the wall a sample of a seam may be, in steps: a little over half a voxel.
const NEAR: u8 = 35;

pub(super) fn smooth(store: &Store, tool: &Tool, sculpting: &mut Sculpting) {
    let (Shape::Box { .. }, Action::Dig | Action::Fill(_)) = (tool.shape, tool.action) else { return };
    let on_both = samples_on_both_surfaces(store, tool, sculpting);
    // Where seams cross, each pass clears one of them.
    for _ in 0..3 {
        let smoothed: Vec<(IVec3, u8)> = on_both
            .iter()
            .filter_map(|&at| Some((at, smoothed(&sculpting.over(store), at, tool.lays_rock())?)))
            .collect();
        if smoothed.is_empty() {
            return;
        }
        for (at, value) in smoothed {
            let index = sculpting.find(ChunkCoord::of(at)).expect("the sample came from these chunks");
            sculpting.chunks[index].after.set(at, value);
        }
    }
}

/// The samples that lie on the brush's surface and on the wall that was there before.
fn samples_on_both_surfaces(store: &Store, tool: &Tool, sculpting: &Sculpting) -> Vec<IVec3> {
    let (solid, grid, fill) = (tool.shape.rounded_box(), store.grid, tool.lays_rock());
    let is_near = |sample: u8| sample.abs_diff(SOLID) <= NEAR;
    let mut found = Vec::new();
    for chunk in &sculpting.chunks {
        let (before, part) = (chunk.before.dense().samples(), chunk.samples);
        for start in part
            .rows()
            .filter(|&start| before[row_of(start)].iter().fold(false, |any, &it| any | is_near(it)))
        {
            found.extend((part.min.x..=part.max.x).map(|x| start.with_x(x)).filter(|&at| {
                let position = grid.position(at);
                is_near(chunk.before.get(at))
                    && (chunk.after.get(at) >= SOLID) == fill
                    && solid.distance(position).abs() < 0.55 * grid.voxel_size
                    && (fill || distance_to_protected(store, position) > Some(grid.voxel_size))
            }));
        }
    }
    found
}

/// What a sample becomes if, along some axis, both its neighbours are further from the wall than it is.
fn smoothed(voxels: &impl Voxels, at: IVec3, fill: bool) -> Option<u8> {
    // Turned so that further from the wall is always greater.
    let turned = |value: u8| if fill { value } else { !value };
    let value = |at| turned(voxels.value(at));
    let beside = IVec3::AXES.map(|step| value(at - step).min(value(at + step)));
    beside.into_iter().filter(|&beside| beside > value(at)).min().map(turned)
}
