//! How hard a digger finds each block of rock.

use std::cell::RefCell;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{
    material,
    navigate::Agent,
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// Materials are read for a cube of 4³ blocks at once, since each reading has a cost of its own.
const CUBE: GridBox = GridBox { min: IVec3::ZERO, max: IVec3::splat(3) };

/// The [`Hardness`](crate::navigate::Hardness) that `agent` meets. It reads every other sample along each axis,
/// so it misses no wall that is two voxels thick.
pub(crate) fn hardness<'a>(store: &'a Store, agent: &Agent) -> impl Fn(IVec3) -> Option<f32> + use<'a> {
    let power = if let Agent::Digger { power, .. } = *agent { power } else { None };
    let read = move |cube: IVec3| -> Vec<Option<f32>> {
        if store.locate(ChunkCoord::of(cube * 16)).is_none() {
            return Vec::new();
        }
        let eight = |block: IVec3| {
            GridBox::sized(IVec3::ZERO, IVec3::splat(2))
                .iter()
                .map(move |at| cube * 16 + block * 4 + at * 2 + 1)
        };
        let read = material::read(store, &CUBE.iter().flat_map(eight).collect::<Vec<_>>());
        let mean = |eight: &[material::VertexMaterial]| {
            let materials = eight.iter().map(|it| &store.generator.materials()[it.material]);
            Some(materials.map(|it| it.hardness.filter(|_| !it.resists(power))).sum::<Option<f32>>()? / 8.0)
        };
        read.chunks(8).map(mean).collect()
    };
    let known = RefCell::new(FxHashMap::default());
    move |block| {
        *known
            .borrow_mut()
            .entry(block >> 2)
            .or_insert_with(|| read(block >> 2))
            .get(CUBE.index(block & 3)?)?
    }
}
