//! From a draft in its level's frame to a sector in the cave's.

use std::sync::Arc;

use super::Draft;
use crate::{
    regions::{Access, Regions},
    sector::{Portal, Sector, StageTime, Survey, Traces},
};

impl Draft<'_> {
    pub(crate) fn into_sector(self, attempts: u32, times: Vec<StageTime>) -> Sector {
        let (origin, recipe) = (self.origin(), self.reader.unnoted());
        let Self { coord, field, mut anchors, mut routes, mut fixtures, mut bounds, .. } = self;
        anchors.iter_mut().for_each(|anchor| anchor.position += origin);
        routes.iter_mut().flat_map(|route| &mut route.points).for_each(|point| *point += origin);
        fixtures.move_by(origin);
        let regions = self.regions.unwrap_or_else(|| {
            let mut regions = Regions::label(&field);
            regions.parts.iter_mut().for_each(|part| part.access = Access::Open);
            regions
        });
        let survey = Survey {
            attempts,
            volume_percent: self.volume_percent,
            sky_percent: self.sky_percent,
            threshold: self.threshold,
            unmet: self.unmet,
            anchors,
            out_of_reach: Vec::new(),
            portals: self.portals.into_iter().map(|portal| portal.moved(origin)).collect(),
            rooms: self.rooms.placed.into_iter().map(|room| room.moved(origin)).collect(),
            routes,
            start: self.start.map(|start| start + origin),
            times,
        };
        bounds.forget_draft();
        // A save has only the survey's portals, which are rounded, and must protect exactly the same rock.
        bounds.holes = Portal::holes(&survey.portals, field.grid, coord);
        let (bounds, survey) = (Arc::new(bounds), Arc::new(survey.with_reach(recipe, coord)));
        let traces = Traces::new(recipe, coord);
        let lakes = self.lakes.iter().map(|lake| lake.moved(coord.0 * field.grid.sector_chunks)).collect();
        Sector {
            coord,
            field,
            regions,
            bounds,
            survey,
            fixtures,
            lakes,
            traces,
            ground: Default::default(),
            touched: false,
            slept_at: None,
            base: None,
        }
    }
}
