//! What a save holds, whatever its format, and how it is taken from a cave.

use std::{hash::Hasher, sync::Arc};

use rayon::prelude::*;
use ron::extensions::Extensions;
use twox_hash::XxHash3_64;

use super::{
    journal,
    seen::{self, PackedMap},
};
use crate::{
    replicate::History,
    sector::Sector,
    seen::SeenMap,
    space::SectorCoord,
    store::{
        Store,
        codec::{
            Progress, Whole, pack_liquids,
            wire::{Bytes, Delta, Features, Rooms},
        },
    },
};

/// How much a save leaves to the generator. Both forms open in every later release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Whole sectors. It opens unchanged, whatever stages of your own it is opened with.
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
    Whole(Arc<Whole>),
    Changes(Delta, Progress),
}

impl Snapshot {
    pub fn of(store: &Store, history: &History, map: &SeenMap, form: Form) -> Self {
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
            sectors: coords.into_par_iter().map(|coord| entry(store, coord, form)).collect(),
        }
    }
}

fn entry(store: &Store, coord: SectorCoord, form: Form) -> Entry {
    let loaded = store.sector(coord);
    let sector = || loaded.cloned().unwrap_or_else(|| store.loader(coord)().expect("the cave has it"));
    let whole = |sector: &Sector| Arc::new(Whole::of(sector));
    let (base, contents) = match form {
        Form::Durable => (None, Contents::Whole(store.packed(coord).unwrap_or_else(|| whole(&sector())))),
        Form::Compact => {
            let (base, sector) = (store.generator.sector(coord).expect("the cave has it"), sector());
            // A sector from a durable save that other stages made is no edit of this one.
            let is_edit = Features::of(&base) == Features::of(&sector)
                && base.fixtures.prop_names == sector.fixtures.prop_names
                && Rooms::of(&base) == Rooms::of(&sector)
                && base.lakes == sector.lakes;
            let contents = match is_edit {
                true => Contents::Changes(
                    Delta::between(&base.field, &sector.field),
                    Progress::of(&sector, &base.field),
                ),
                false => Contents::Whole(whole(&sector)),
            };
            (Some(base_hash(&base)), contents)
        }
    };
    Entry { coord, loaded: loaded.is_some(), base, contents }
}

/// A hash of a sector fresh from the generator. Saves hold it, so a feature may add to it only when in use.
pub(super) fn base_hash(sector: &Sector) -> u64 {
    let mut hasher = XxHash3_64::new();
    sector.field.chunks.iter().for_each(|chunk| hasher.write(chunk.dense().bytes()));
    let Progress { open, damaged, unsupported, .. } = Progress::of(sector, &sector.field);
    hasher.write(
        &postcard::to_stdvec(&(Features::of(sector), open, damaged, unsupported)).expect("it is plain data"),
    );
    for name in &sector.fixtures.prop_names {
        hasher.write(&postcard::to_stdvec(name).expect("it is plain data"));
    }
    if let Some(rooms) = Rooms::of(sector) {
        hasher.write(&postcard::to_stdvec(&rooms).expect("it is plain data"));
    }
    for lake in sector.lakes.iter() {
        let measures = (lake.liquid, lake.volume, lake.lowest(), lake.top());
        hasher.write(&postcard::to_stdvec(&measures).expect("it is plain data"));
    }
    hasher.finish()
}

/// The dialect that saves hold recipes in. It has no limit on size: a recipe built in code may be large.
pub(super) fn recipe_text() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .with_recursion_limit(32)
}
