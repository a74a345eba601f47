//! From a snapshot to a cave. Nothing in it is trusted until it has been checked.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rayon::prelude::*;

use super::{
    LoadError,
    snapshot::{Contents, Entry, Snapshot, base_hash, recipe_text},
};
use crate::{
    generate::{Generator, Pipeline},
    replicate::{Clock, History, REMEMBERED},
    sector::Sector,
    seen::SeenMap,
    space::{FACE_STEPS, MAX_CHUNKS, SectorCoord},
    store::{
        Changes, Seam, Seams, Store,
        codec::{Invalid, Whole, require, unpack_liquids},
    },
};

/// One sector of a save, checked.
struct Restored {
    coord: SectorCoord,
    /// Unless all its neighbours are in the save too.
    seam: Option<Seam>,
    state: State,
}

enum State {
    Loaded(Box<Sector>),
    Unloaded(Arc<Whole>),
}

impl Snapshot {
    pub fn restore(self, pipeline: Pipeline) -> Result<(Store, History, SeenMap), LoadError> {
        let Self { seed, recipe, mut history, journal, liquids, map, sectors: mut entries } = self;
        require(history.edit_count < 1 << 63, "the edit count", history.edit_count)?;
        require(history.recent.len() <= REMEMBERED, "the number of recent edits", history.recent.len())?;
        let recipe = recipe_text().from_str(&recipe);
        let recipe =
            recipe.map_err(|error| Invalid::new("the recipe", format_args!("unreadable ({error})")))?;
        let generator =
            Generator::from_resolved(recipe, seed).map_err(LoadError::Recipe)?.with_pipeline(pipeline);

        if let Some(packed) = journal {
            history.journal = super::journal::unpack(&packed, &generator)?;
        }
        let map = map.map(|packed| super::seen::unpack(&packed, generator.samples())).transpose()?;

        let mut coords = BTreeSet::new();
        // Sectors past the limit come back unloaded.
        let mut room = MAX_CHUNKS / generator.grid().sector_chunks.element_product() as usize;
        for entry in &mut entries {
            let is_new = generator.check_sector(entry.coord).is_ok() && coords.insert(entry.coord);
            require(is_new, "a sector", entry.coord.0.to_array())?;
            entry.loaded &= room > 0;
            room -= usize::from(entry.loaded);
        }
        let restored = entries.into_par_iter().map(|entry| {
            let coord = entry.coord;
            restore(entry, &generator, &coords).map_err(|error| error.in_sector(coord))
        });
        let restored: Vec<Restored> = restored.collect::<Result<_, _>>()?;

        let (mut store, mut seams) = (Store::new(generator), BTreeMap::new());
        if let Some(packed) = liquids {
            let (liquids, ticks) =
                unpack_liquids(&packed, store.generator.recipe(), store.generator.samples())?;
            (store.liquids, history.clock) = (Arc::new(liquids), Clock::at(ticks));
        }
        for Restored { coord, seam, state } in restored {
            seams.extend(seam.map(|seam| (coord, seam)));
            match state {
                State::Loaded(sector) => store.insert(*sector),
                State::Unloaded(whole) => store.insert_packed(coord, whole),
            }
        }
        (store.seams, store.changes) = (Some(Arc::new(Seams { saved: seams })), Changes::default());
        if map.is_some() {
            store.watch_for_lost_air();
        }
        Ok((store, history, map.unwrap_or_default()))
    }
}

fn restore(
    entry: Entry,
    generator: &Generator,
    saved: &BTreeSet<SectorCoord>,
) -> Result<Restored, LoadError> {
    let coord = entry.coord;
    let base = entry.base.map(|hash| {
        let base = generator.sector(coord).ok().filter(|base| base_hash(base) == hash);
        base.ok_or(LoadError::DifferentBase { sector: coord })
    });
    let base = base.transpose()?;
    let (sector, whole) = match (entry.contents, base.clone()) {
        (Contents::Whole(whole), _) => {
            whole.validate(generator.recipe(), coord)?;
            (whole.unpack(generator.recipe(), coord)?, Some(whole))
        }
        (Contents::Changes(delta, progress), Some(mut sector)) => {
            let base = sector.field.clone();
            delta.apply(&mut sector.field)?;
            progress.restore(&mut sector, &base, generator.materials())?;
            (sector, None)
        }
        (Contents::Changes(..), None) => return Err(Invalid::new("the base", format_args!("missing")).into()),
    };
    let exposed =
        (0..6).any(|face| sector.bounds.neighbors[face] && !saved.contains(&(coord + FACE_STEPS[face])));
    let seam = match base {
        _ if !exposed => None,
        Some(base) => Some(Seam::known(&sector, &base)),
        None => whole.clone().map(Seam::pending),
    };
    let state = if entry.loaded {
        State::Loaded(Box::new(sector))
    } else {
        State::Unloaded(whole.unwrap_or_else(|| Arc::new(Whole::of(&sector))))
    };
    Ok(Restored { coord, seam, state })
}
