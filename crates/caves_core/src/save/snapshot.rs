//! What a save holds, whatever its format, and how it is taken from a cave.

use std::sync::Arc;

use rayon::prelude::*;
use ron::extensions::Extensions;

use super::{
    journal,
    seen::{self, PackedMap},
};
use crate::{
    replicate::History,
    seen::SeenMap,
    space::SectorCoord,
    store::{
        Store,
        codec::{Edits, Stored, base_hash, pack_liquids, wire::Bytes},
    },
};

/// How much a save leaves to the generator. Both forms open in every later release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// It opens unchanged, whatever stages of your own it is opened with. Sectors are whole, but for those of an
    /// endless cave that the built-in stages made and that are not loaded: of those it holds only the edits.
    #[default]
    Durable,
    /// Only what differs from the generator's sectors, for the network. With stages that give anything
    /// else it is [refused](super::LoadError::DifferentBase).
    Compact,
}

pub(super) struct Snapshot {
    pub seed: u64,
    /// Resolved, as RON, so that recipes can gain fields.
    pub recipe: String,
    /// With an empty journal, which cannot be checked until the recipe is known.
    pub history: History,
    pub journal: Option<Bytes>,
    pub liquids: Option<Bytes>,
    pub map: Option<PackedMap>,
    pub game_data: Arc<[u8]>,
    /// By z, then y, then x.
    pub sectors: Vec<Entry>,
}

pub(super) struct Entry {
    pub coord: SectorCoord,
    pub loaded: bool,
    /// In the compact form, the [`base_hash`] of what the generator makes here.
    pub base: Option<u64>,
    pub contents: Contents,
}

pub(super) enum Contents {
    Stored(Stored),
    /// Edits of what the stages that it is opened with make.
    Changes(Edits),
}

impl Snapshot {
    pub fn of(store: &Store, history: &History, map: &SeenMap, game_data: Arc<[u8]>, form: Form) -> Self {
        let mut coords = store.kept();
        if form == Form::Compact {
            // Even an unedited cave must be able to tell that the base differs.
            coords.insert(SectorCoord::default());
        }
        Self {
            seed: store.generator.seed().0,
            recipe: recipe_text().to_string(store.generator.recipe()).expect("a recipe is plain data"),
            history: History {
                journal: Default::default(),
                clock: Default::default(),
                recent: history.recent.clone(),
                ..*history
            },
            journal: journal::pack(&history.journal),
            liquids: pack_liquids(&store.liquids, history.clock.ticks()),
            map: seen::pack(map),
            game_data,
            sectors: coords.into_par_iter().map(|coord| entry(store, coord, form)).collect(),
        }
    }
}

fn entry(store: &Store, coord: SectorCoord, form: Form) -> Entry {
    let (loaded, generator) = (store.sector(coord), &store.generator);
    let sector = || loaded.cloned().unwrap_or_else(|| store.loader(coord)().expect("the cave has it"));
    let smallest = || store.packed(coord).unwrap_or_else(|| Stored::of(&sector(), generator));
    let (base, contents) = match (form, loaded) {
        // Whole, so that nothing is generated before play can go on.
        (Form::Durable, Some(sector)) => (None, Contents::Stored(Stored::whole(sector))),
        (Form::Durable, None) => (None, Contents::Stored(smallest())),
        (Form::Compact, _) => match generator.is_base_for_edits().then(smallest) {
            Some(stored @ Stored::Edited { base, .. }) => (Some(base), Contents::Stored(stored)),
            _ => {
                let (base, sector) = (generator.sector(coord).expect("the cave has it"), sector());
                let changes = Edits::between(&base, &sector).map(Contents::Changes);
                (Some(base_hash(&base)), changes.unwrap_or_else(|| Contents::Stored(Stored::whole(&sector))))
            }
        },
    };
    Entry { coord, loaded: loaded.is_some(), base, contents }
}

/// The dialect that saves hold recipes in. It has no limit on size: a recipe built in code may be large.
pub(super) fn recipe_text() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .with_recursion_limit(32)
}
