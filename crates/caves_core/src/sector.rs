//! A generated sector.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use crate::{
    CHUNK_SIZE, ChunkCoord, Draft, Prop, SectorCoord, StageTime, Survey, Vein, field::Field,
    generate::Bounds, regions::Regions,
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
    /// In the order of their chunks.
    pub(crate) veins: Vec<Vein>,
    /// In the order of their chunks.
    pub(crate) props: Vec<Prop>,
    /// Whether it differs from what the generator would make of it, so that it must outlive unloading.
    pub(crate) touched: bool,
    /// If it was woken from rest, the cave's edit count when it was unloaded.
    pub(crate) slept_at: Option<u64>,
}

/// The part of a region that lies in one sector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SectorRegion {
    /// How many samples of air it has.
    pub samples: u32,
    /// Whether it is drawn, with colliders and veins.
    pub open: bool,
    /// One of its samples, in metres in the cave's frame.
    pub point: Vec3,
}

impl Sector {
    pub(crate) fn from_draft(draft: Draft, attempts: u32, times: Vec<StageTime>) -> Self {
        let origin = draft.origin();
        let mut anchors = draft.anchors().to_vec();
        let Draft { field, mut routes, mut veins, mut props, .. } = draft;
        anchors.iter_mut().for_each(|anchor| anchor.position += origin);
        routes.iter_mut().flat_map(|route| &mut route.points).for_each(|point| *point += origin);
        veins.iter_mut().for_each(|vein| vein.position += origin);
        props.iter_mut().for_each(|prop| prop.position += origin);
        let regions = draft.regions.unwrap_or_else(|| {
            let mut regions = Regions::label(&field);
            regions.list.iter_mut().for_each(|body| body.open = true);
            regions
        });
        let survey = Survey {
            attempts,
            volume_percent: draft.volume_percent,
            sky_percent: draft.sky_percent,
            threshold: draft.threshold,
            unmet: draft.unmet,
            anchors,
            portals: draft.portals.into_iter().map(|portal| portal.moved(origin)).collect(),
            routes,
            start: draft.start.map(|start| start + origin),
            times,
        };
        // A save has only the survey's portals, which are rounded, and must protect exactly the same rock.
        let mut bounds = draft.bounds;
        bounds.pierce(&survey.portals, field.grid, draft.coord);
        let (bounds, survey) = (Arc::new(bounds), Arc::new(survey));
        Self {
            coord: draft.coord,
            field,
            regions,
            bounds,
            survey,
            veins,
            props,
            touched: false,
            slept_at: None,
        }
    }

    /// Which sector this is.
    pub fn coord(&self) -> SectorCoord {
        self.coord
    }

    /// How it was made: its attempts, anchors, routes and anything unmet.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Its veins, closed and mined-out ones too.
    pub fn veins(&self) -> &[Vein] {
        &self.veins
    }

    /// Its props, closed and unsupported ones too.
    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// Its 6-connected bodies of air, as they are now.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = SectorRegion> {
        self.regions.list.iter().map(|body| SectorRegion {
            samples: body.samples,
            open: body.open,
            point: self.field.grid.position(body.first + self.offset()),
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
        self.coord.0 * self.field.grid.sector_chunks * CHUNK_SIZE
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
