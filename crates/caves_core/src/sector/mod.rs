//! A generated sector: its samples, its fixtures, and the survey of how it was made.

mod fixture;
mod portal;
mod prop;
mod room;
mod surface;
mod survey;
mod traces;
mod vein;

use std::sync::{Arc, OnceLock};

pub use fixture::Fixture;
pub(crate) use fixture::{Fixtures, Kind};
use glam::{IVec3, Vec3};
pub use portal::Portal;
pub use prop::{Prop, PropId, PropState};
pub use room::PlacedRoom;
pub(crate) use surface::{Spacing, WallPoint, wall_points};
pub use survey::{Route, StageTime, Survey, Unmet};
pub(crate) use traces::{Paint, Traces};
pub use vein::{Vein, VeinId, VeinState};

use crate::{
    field::Field,
    liquid::Body,
    recipe::Bounds,
    regions::{Access, Regions},
    space::{ChunkCoord, Ground, SectorCoord},
};

/// A box of cave: its samples, regions and veins. Put it in a [`CaveWorld`](crate::CaveWorld) to
/// mesh, dig or query it.
#[derive(Clone)]
pub struct Sector {
    pub(crate) coord: SectorCoord,
    pub(crate) field: Field,
    pub(crate) regions: Regions,
    pub(crate) bounds: Arc<Bounds>,
    pub(crate) survey: Arc<Survey>,
    pub(crate) fixtures: Fixtures,
    /// As they were generated, in the cave's frame. Once play comes near them, the store's liquids hold instead.
    pub(crate) lakes: Arc<[Body]>,
    pub(crate) traces: Traces,
    /// The terrain as it was generated. Only drawing needs it, so it is found again when first asked for.
    pub(crate) ground: OnceLock<Option<Arc<Ground>>>,
    /// Whether it differs from what the generator would make of it, so that it must outlive unloading.
    pub(crate) touched: bool,
    /// If it was dormant, which of the store's sleeps it woke from.
    pub(crate) slept_at: Option<u64>,
    /// As the built-in stages made it, if it may rest as what differs from that. They share all that is not edited.
    pub(crate) base: Option<Arc<Sector>>,
}

/// The part of a region that lies in one sector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionPart {
    /// How many samples of air it has.
    pub samples: u32,
    /// Whether it is drawn, with colliders and veins.
    pub open: bool,
    /// One of its samples, in metres in the cave's frame.
    pub point: Vec3,
}

impl Sector {
    /// Which sector this is.
    pub fn coord(&self) -> SectorCoord {
        self.coord
    }

    /// How it was made: its attempts, anchors, routes and anything unmet.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Its veins, sealed and mined-out ones too.
    pub fn veins(&self) -> &[Vein] {
        &self.fixtures.veins
    }

    /// Its props, sealed, unsupported and taken ones too.
    pub fn props(&self) -> &[Prop] {
        &self.fixtures.props
    }

    /// Its 6-connected bodies of air, as they are now.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = RegionPart> {
        self.regions.parts.iter().map(|part| RegionPart {
            samples: part.samples,
            open: part.access > Access::Sealed,
            point: self.field.grid.position(part.first + self.offset()),
        })
    }

    /// The share of its samples that are air now, from 0 to 100.
    pub fn air_percent(&self) -> f32 {
        self.regions.air_percent(&self.field)
    }

    /// The place in [`regions`](Self::regions) of the air at `position`, in metres in the cave's frame.
    pub fn region_at(&self, position: Vec3) -> Option<u32> {
        self.regions.near(&self.field, position - self.origin())
    }

    /// The place in [`regions`](Self::regions) of the air that `vein` grows into. `None` if it is buried.
    pub fn region_of(&self, vein: &Vein) -> Option<u32> {
        self.regions.at(&self.field, vein.air.as_ivec3())
    }

    /// What to add to a sample of its field to get a sample of the cave.
    #[inline]
    pub(crate) fn offset(&self) -> IVec3 {
        self.field.grid.level_offset(self.coord)
    }

    /// [`offset`](Self::offset) in metres.
    pub(crate) fn origin(&self) -> Vec3 {
        self.field.grid.level_origin(self.coord)
    }

    /// The index in its field of a chunk of the cave, if it holds it.
    #[inline]
    pub(crate) fn chunk_index(&self, chunk: ChunkCoord) -> Option<usize> {
        self.field.grid.chunks_of(self.coord).index(chunk.0)
    }

    /// The inverse of [`chunk_index`](Self::chunk_index).
    pub(crate) fn chunk_coord(&self, index: usize) -> ChunkCoord {
        ChunkCoord(self.field.grid.chunks_of(self.coord).at(index))
    }
}
