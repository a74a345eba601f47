//! From a snapshot to a cave. Nothing in it is trusted until it has been checked, which for the edits of a sector
//! that comes back unloaded is when it is next loaded.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rayon::prelude::*;

use super::{
    LoadError,
    snapshot::{Contents, Entry, Snapshot, recipe_text},
};
use crate::{
    generate::{Generator, Pipeline},
    replicate::{Clock, History, REMEMBERED},
    sector::Sector,
    seen::SeenMap,
    space::{FACE_STEPS, MAX_CHUNKS, SectorCoord},
    store::{
        Changes, Seam, Seams, Store,
        codec::{Invalid, Stored, base_hash, require, unpack_liquids},
    },
};

/// All that a save held.
pub(crate) struct Opened {
    pub store: Store,
    pub history: History,
    pub map: SeenMap,
    pub game_data: Arc<[u8]>,
}

/// One sector of a save, checked.
struct Restored {
    coord: SectorCoord,
    /// Unless all its neighbours are in the save too.
    seam: Option<Seam>,
    state: State,
}

enum State {
    Loaded(Box<Sector>),
    Unloaded(Stored),
}

impl Snapshot {
    pub fn restore(self, pipeline: Pipeline) -> Result<Opened, LoadError> {
        let Self { seed, recipe, mut history, journal, liquids, map, game_data, sectors: mut entries } = self;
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
        // If the built-in stages still make one of its sectors, they make them all.
        let witness = entries.iter().find(|entry| entry.built_in_base().is_some()).map(|entry| entry.coord);
        let restored = entries.into_par_iter().map(|entry| {
            let coord = entry.coord;
            restore(entry, &generator, &coords, witness == Some(coord))
                .map_err(|error| error.in_sector(coord))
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
                State::Unloaded(stored) => store.insert_packed(coord, stored),
            }
        }
        (store.seams, store.changes) = (Some(Arc::new(Seams { saved: seams })), Changes::default());
        if map.is_some() {
            store.watch_for_lost_air();
        }
        Ok(Opened { store, history, map: map.unwrap_or_default(), game_data })
    }
}

impl Entry {
    fn built_in_base(&self) -> Option<u64> {
        match self.contents {
            Contents::Stored(Stored::Edited { base, .. }) => Some(base),
            _ => None,
        }
    }
}

/// Only the sectors that come back loaded, and a witness, wait for the built-in stages.
fn restore(
    entry: Entry,
    generator: &Generator,
    saved: &BTreeSet<SectorCoord>,
    is_witness: bool,
) -> Result<Restored, LoadError> {
    let coord = entry.coord;
    let generated = |generator: &Generator, hash: u64| {
        let base = generator.sector(coord).ok().filter(|base| base_hash(base) == hash);
        base.ok_or(LoadError::DifferentBase { sector: coord })
    };
    let is_sure = generator.pipeline().is_built_in() && entry.base == entry.built_in_base();
    let base = entry.base.filter(|_| !is_sure).map(|hash| generated(generator, hash)).transpose()?;
    let is_unsaved = |beside| generator.check_sector(beside).is_ok() && !saved.contains(&beside);
    let has_seam = FACE_STEPS.into_iter().any(|step| is_unsaved(coord + step));
    let (seam, state) = match entry.contents {
        Contents::Stored(stored) => {
            let sector = match &stored {
                Stored::Whole(whole) => {
                    whole.validate(generator.recipe(), coord)?;
                    Some(whole.unpack(generator.recipe(), coord)?)
                }
                Stored::Edited { base, edits } if entry.loaded || is_witness => {
                    Some(edits.apply(&generated(&generator.built_in(), *base)?, generator.materials())?)
                }
                Stored::Edited { .. } => None,
            };
            let seam = has_seam.then(|| match (&sector, &base) {
                (Some(sector), Some(base)) => Seam::known(sector, base),
                _ => Seam::pending(stored.clone()),
            });
            match sector {
                Some(sector) if entry.loaded => (seam, State::Loaded(Box::new(sector))),
                _ => (seam, State::Unloaded(stored)),
            }
        }
        Contents::Changes(edits) => {
            let base = base.ok_or_else(|| Invalid::new("the base", format_args!("missing")))?;
            let sector = edits.apply(&base, generator.materials())?;
            let seam = has_seam.then(|| Seam::known(&sector, &base));
            match entry.loaded {
                true => (seam, State::Loaded(Box::new(sector))),
                false => (seam, State::Unloaded(Stored::of(&sector, generator))),
            }
        }
    };
    Ok(Restored { coord, seam, state })
}
