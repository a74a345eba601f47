//! What is finer than a voxel: rubble, soda straws, grass and small crystals.
//!
//! Details are strewn on a sector as it was generated, and each is drawn while its wall is still there. So
//! they need no state, and are the same after a load and on a replica.

mod footing;
mod shapes;
mod strewing;

use footing::Footing;
use glam::{IVec3, Quat, Vec3};
pub use shapes::{DetailKind, DetailShape};

use crate::{
    field::row_of,
    recipe::MaterialId,
    sector::{VeinId, VeinState},
    space::{ChunkCoord, GridBox, SectorCoord},
    store::Store,
    view::{Scene, View},
};

/// One small thing to draw on a wall. It has no collider, and play cannot change it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// Its mesh, which it shares with many others.
    pub shape: DetailShape,
    /// On the rock, in metres in the cave's frame.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// Turns its mesh.
    pub rotation: Quat,
    /// Scales its mesh.
    pub scale: f32,
    /// The rock that it lies on.
    pub material: MaterialId,
    /// For [crystals](DetailKind::Druse), their vein, and the integrity at which it loses them.
    pub vein: Option<(VeinId, f32)>,
    footing: Footing,
}

/// The details of one sector, from [`CaveWorld::details`](crate::CaveWorld::details).
#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    chunks: GridBox,
    by_chunk: Vec<Vec<Detail>>,
}

impl Details {
    /// `None` if the sector is not loaded.
    pub(crate) fn new(store: &Store, coord: SectorCoord) -> Option<Self> {
        let regenerated;
        let pristine = if store.sector(coord)?.touched {
            let mut fresh = Store::new(store.generator.clone());
            store.sector(coord)?.base.iter().for_each(|base| fresh.insert((**base).clone()));
            fresh.load_within(GridBox::sized(coord.0, IVec3::ONE));
            regenerated = fresh;
            &regenerated
        } else {
            store
        };
        let by_chunk = strewing::strew(pristine, pristine.sector(coord)?);
        Some(Self { chunks: store.grid.chunks_of(coord), by_chunk })
    }

    /// Those of `chunk`, whether or not they are [there](crate::CaveWorld::visible_details) now.
    pub fn in_chunk(&self, chunk: ChunkCoord) -> &[Detail] {
        self.chunks.index(chunk.0).map_or(&[], |index| &self.by_chunk[index])
    }

    /// The places in [`in_chunk`](Self::in_chunk) of those that stand in drawn air.
    pub(crate) fn visible(&self, scene: Scene, chunk: ChunkCoord) -> Vec<usize> {
        let Some((sector, _)) = scene.store.locate(chunk) else { return Vec::new() };
        let drawn = scene.air_of(chunk, View::Drawn);
        let has_vein =
            |(id, lost_at)| scene.store.fixture::<VeinState>(id).is_some_and(|it| it.integrity > lost_at);
        let standing = self.in_chunk(chunk).iter().enumerate().filter(|(_, detail)| {
            let air = detail.footing.air();
            drawn.row(row_of(air), 1 << (air.x & 31)) != 0
                && detail.vein.is_none_or(has_vein)
                && detail.footing.holds(&sector.field)
        });
        standing.map(|(place, _)| place).collect()
    }
}
