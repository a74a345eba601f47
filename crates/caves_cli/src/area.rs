//! Which sectors a command works on, and keeping only those loaded.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use caves_core::{CaveWorld, GridBox, SectorCoord, glam::IVec3, tools::MAX_CHUNKS};
use rayon::prelude::*;

use crate::progress;

/// How many sectors outside the area may stay loaded between edits.
const SPARE_SECTORS: usize = 26;

/// The sectors to load and report on. There is always one.
pub struct Area {
    sectors: BTreeSet<SectorCoord>,
}

pub fn parse_corners(text: &str) -> Result<GridBox> {
    let corner = |text: &str| {
        let numbers: Vec<i32> =
            text.split(',').map(|number| number.trim().parse()).collect::<Result<_, _>>()?;
        <[i32; 3]>::try_from(numbers).ok().map(IVec3::from).context("each corner needs three numbers")
    };
    let (first, second) = text.split_once(':').context("two corners are needed, with a colon between")?;
    let (first, second) = (corner(first)?, corner(second)?);
    Ok(GridBox { min: first.min(second), max: first.max(second) })
}

impl Area {
    /// The box that was `asked` for, or else a sector for each level and all that a save holds.
    pub fn new(cave: &CaveWorld, asked: Option<GridBox>) -> Result<Self> {
        if let Some(asked) = asked {
            for corner in [asked.min, asked.max] {
                cave.generator().check_sector(SectorCoord(corner)).context("--area")?;
            }
            check_size(cave, asked.count(), "the area")?;
            return Ok(Self { sectors: asked.iter().map(SectorCoord).collect() });
        }
        let levels = cave.generator().level_sectors();
        let sectors: BTreeSet<_> = levels.iter().map(SectorCoord).chain(cave.saved_sectors()).collect();
        check_size(cave, sectors.len(), "the area")?;
        Ok(Self { sectors })
    }

    /// The smallest box of samples that holds it.
    pub fn samples(&self, cave: &CaveWorld) -> GridBox {
        let boxes = self.sectors.iter().map(|&coord| cave.grid().samples_of(coord));
        boxes.reduce(GridBox::union).expect("an area is never empty")
    }

    /// A save's sectors may lie far apart, and some exports fill the whole box round them.
    pub fn check_box_size(&self, cave: &CaveWorld) -> Result<()> {
        let sectors =
            self.sectors.iter().map(|coord| GridBox::sized(coord.0, IVec3::ONE)).reduce(GridBox::union);
        check_size(cave, sectors.map_or(0, |sectors| sectors.count()), "the box round the save's sectors")
    }

    pub fn load(&self, cave: &mut CaveWorld) -> Result<()> {
        self.unload_others(cave);
        let bar = progress::bar(self.sectors.len(), "sectors");
        let missing = self.sectors.iter().copied().filter(|&coord| cave.sector(coord).is_none());
        let loaders: Vec<_> = missing.map(|coord| cave.loader(coord)).collect();
        let sectors: Vec<_> = loaders.into_par_iter().map(|load| load()).inspect(|_| bar.inc(1)).collect();
        sectors.into_iter().try_for_each(|sector| sector.map(|sector| cave.insert(sector)))?;
        Ok(())
    }

    /// Unloads the sectors that edits have loaded, once there are many. The next edit may well need a few.
    pub fn trim(&self, cave: &mut CaveWorld) {
        if cave.sectors().len() > self.sectors.len() + SPARE_SECTORS {
            self.unload_others(cave);
        }
    }

    pub fn unload_others(&self, cave: &mut CaveWorld) {
        let others: Vec<_> = cave
            .sectors()
            .map(|sector| sector.coord())
            .filter(|coord| !self.sectors.contains(coord))
            .collect();
        others.into_iter().for_each(|coord| cave.unload(coord));
    }
}

fn check_size(cave: &CaveWorld, sectors: usize, what: &str) -> Result<()> {
    let chunks = sectors.saturating_mul(cave.grid().sector_chunks.element_product() as usize);
    ensure!(
        chunks <= MAX_CHUNKS,
        "{what} has {chunks} chunks; the limit is {MAX_CHUNKS}, so choose a smaller --area"
    );
    Ok(())
}
