//! A whole sector, which needs no generator to come back.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Invalid, Progress,
    liquids::{pack_lakes, unpack_lakes},
    require,
    wire::{self, Features, Packed, Rooms},
};
use crate::{
    field::{Chunk, Field},
    recipe::{Bounds, Materials, Recipe},
    regions::Regions,
    sector::{Portal, Sector, Traces},
    space::SectorCoord,
};

pub(crate) struct Whole {
    pub chunks: Vec<wire::Chunk>,
    pub features: Features,
    /// The names of the props that stages placed.
    pub prop_names: Vec<String>,
    pub rooms: Option<Rooms>,
    pub lakes: Option<wire::Bytes>,
    pub progress: Progress,
}

impl Whole {
    pub fn of(sector: &Sector) -> Self {
        let chunks = sector.field.chunks.iter().map(|chunk| match chunk {
            Chunk::Rock => wire::Chunk::Rock,
            Chunk::Air => wire::Chunk::Air,
            Chunk::Mixed(dense) => wire::Chunk::Mixed(Packed::of(dense.bytes()).into()),
        });
        let prop_names = sector.fixtures.prop_names.clone();
        Self {
            chunks: chunks.collect(),
            features: Features::of(sector),
            prop_names,
            rooms: Rooms::of(sector),
            lakes: pack_lakes(&sector.lakes),
            progress: Progress::of(sector, &sector.field),
        }
    }

    pub fn unpack(&self, recipe: &Recipe, coord: SectorCoord) -> Result<Sector, Invalid> {
        let mut field = Field::solid(recipe.grid());
        require(self.chunks.len() == field.chunks.len(), "the number of chunks", self.chunks.len())?;
        field.chunks = self.chunks.par_iter().map(unpack_chunk).collect::<Result<_, _>>()?;
        let mut survey = self.features.survey().with_reach(recipe, coord);
        let mut fixtures = self.features.fixtures(self.prop_names.clone());
        if let Some(rooms) = &self.rooms {
            rooms.restore(&mut survey, &mut fixtures)?;
        }
        let mut bounds = Bounds::new(recipe, coord);
        bounds.holes = Portal::holes(&survey.portals, field.grid, coord);
        let mut sector = Sector {
            coord,
            field,
            regions: Regions::default(),
            bounds: Arc::new(bounds),
            survey: Arc::new(survey),
            fixtures,
            lakes: unpack_lakes(self.lakes.as_ref(), recipe, coord)?,
            traces: Traces::new(recipe, coord),
            ground: Default::default(),
            touched: true,
            slept_at: None,
            base: None,
        };
        let field = sector.field.clone();
        self.progress.restore(&mut sector, &field, &Materials::of(recipe))?;
        Ok(sector)
    }
}

fn unpack_chunk(packed: &wire::Chunk) -> Result<Chunk, Invalid> {
    let mut chunk = Chunk::Rock;
    match packed {
        wire::Chunk::Rock => {}
        wire::Chunk::Air => chunk = Chunk::Air,
        wire::Chunk::Mixed(packed) => {
            let unpacked = chunk.rewrite(|samples| packed.unpack(samples));
            require(unpacked.is_some(), "a chunk", format_args!("unreadable"))?;
        }
    }
    Ok(chunk)
}
