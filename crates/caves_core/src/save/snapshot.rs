//! A whole cave to bytes, and back.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::Hasher,
    sync::Arc,
};

use rayon::prelude::*;
use ron::extensions::Extensions;
use twox_hash::XxHash3_64;

use super::{
    Dormant, LoadError, Seams, StateHash, envelope,
    error::require,
    fitting::Seam,
    wire::{Contents, Delta, Entry, Features, Progress, Save, Whole},
};
use crate::{CaveWorld, Generator, Pipeline, Sector, SectorCoord, coords::FACE_STEPS};

/// Sectors past this many chunks, about 600 MB, come back unloaded.
const MOST_CHUNKS_LOADED: usize = 16_384;

/// How much a save leaves to the generator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Whole sectors. It opens unchanged in every later release, whatever the generator has become.
    #[default]
    Durable,
    /// Only what differs from the generator's sectors, for the network. Where the generator gives
    /// anything else it is [refused](LoadError::DifferentBase).
    Compact,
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
    Unloaded(Arc<Whole>),
}

impl CaveWorld {
    /// The cave as a save. It takes milliseconds for each sector, so call it on a clone, off the frame.
    pub fn to_bytes(&self, form: Form) -> Vec<u8> {
        let mut coords: BTreeSet<SectorCoord> = self.saved_sectors().into_iter().collect();
        if form == Form::Compact {
            // Even an unedited cave must be able to tell that the base differs.
            coords.insert(SectorCoord::default());
        }
        envelope::seal(&Save {
            seed: self.generator().seed().0,
            edit_count: self.edit_count,
            state_hash: self.state_hash(),
            recipe: recipe_text().to_string(self.generator().recipe()).expect("a recipe is plain data"),
            sectors: coords.into_par_iter().map(|coord| self.entry(coord, form)).collect(),
        })
    }

    /// The cave in a save of either form. `pipeline` makes the sectors that the save does not hold,
    /// and the base of a compact one: pass what the cave was made with, usually `Pipeline::default()`.
    ///
    /// Those of the [saved sectors](Self::saved_sectors) that were loaded are loaded again. All open
    /// air is drawn, with no chunk waiting.
    pub fn from_bytes(bytes: &[u8], pipeline: Pipeline) -> Result<Self, LoadError> {
        let save = envelope::unseal(bytes)?;
        require(save.edit_count < 1 << 63, "the edit count", save.edit_count)?;
        let recipe = recipe_text().from_str(&save.recipe);
        let recipe =
            recipe.map_err(|error| LoadError::invalid("the recipe", format_args!("unreadable ({error})")))?;
        let generator = Generator::new(&recipe, save.seed).map_err(LoadError::Recipe)?;
        let generator = generator.with_pipeline(pipeline.clone());

        let mut coords = BTreeSet::new();
        let mut room = MOST_CHUNKS_LOADED / generator.grid().sector_chunks.element_product() as usize;
        let mut entries = save.sectors;
        for entry in &mut entries {
            let coord = SectorCoord(entry.coord.into());
            require(generator.check_sector(coord).is_ok() && coords.insert(coord), "a sector", entry.coord)?;
            entry.loaded &= room > 0;
            room -= usize::from(entry.loaded);
        }
        let restored = entries.into_par_iter().map(|entry| {
            let coord = SectorCoord(entry.coord.into());
            restore(entry, &generator, &coords).map_err(|error| error.in_sector(coord))
        });
        let restored: Vec<Restored> = restored.collect::<Result<_, _>>()?;

        let mut world = Self::new(generator);
        (world.edit_count, world.state_hash) = (save.edit_count, StateHash(save.state_hash));
        let mut seams = Seams { pipeline, saved: BTreeMap::new() };
        for Restored { coord, seam, state } in restored {
            seams.saved.extend(seam.map(|seam| (coord, seam)));
            match state {
                State::Loaded(sector) => world.insert(*sector),
                State::Unloaded(whole) => {
                    world.dormant.insert(coord, Dormant::packed(whole, save.edit_count));
                }
            }
        }
        world.seams = Some(Arc::new(seams));
        world.take_changes();
        Ok(world)
    }

    fn entry(&self, coord: SectorCoord, form: Form) -> Entry {
        let loaded = self.sector(coord);
        let sector = || loaded.cloned().unwrap_or_else(|| self.loader(coord)().expect("the cave has it"));
        let whole = |sector: &Sector| Contents::Whole(Arc::new(Whole::of(sector)));
        let (base, contents) = match (form, self.dormant.get(&coord)) {
            (Form::Durable, Some(dormant)) => (None, Contents::Whole(dormant.whole())),
            (Form::Durable, None) => (None, whole(&sector())),
            (Form::Compact, _) => {
                let (base, sector) = (self.generator().sector(coord).expect("the cave has it"), sector());
                // A sector from an older durable save is no edit of today's.
                let contents = if Features::of(&base) == Features::of(&sector) {
                    Contents::Changes(Delta::between(&base.field, &sector.field), Progress::of(&sector))
                } else {
                    whole(&sector)
                };
                (Some(base_hash(&base)), contents)
            }
        };
        Entry { coord: coord.0.into(), loaded: loaded.is_some(), base, contents }
    }
}

fn restore(
    entry: Entry,
    generator: &Generator,
    saved: &BTreeSet<SectorCoord>,
) -> Result<Restored, LoadError> {
    let coord = SectorCoord(entry.coord.into());
    let base = entry.base.map(|hash| {
        let base = generator.sector(coord).ok().filter(|base| base_hash(base) == hash);
        base.ok_or(LoadError::DifferentBase { sector: coord })
    });
    let base = base.transpose()?;
    let (sector, whole) = match (entry.contents, base.clone()) {
        (Contents::Whole(whole), _) => {
            whole.features.validate(generator.recipe(), coord)?;
            (whole.unpack(generator.recipe(), coord)?, Some(whole))
        }
        (Contents::Changes(delta, progress), Some(mut sector)) => {
            delta.apply(&mut sector.field)?;
            progress.restore(&mut sector)?;
            (sector, None)
        }
        (Contents::Changes(..), None) => return Err(LoadError::invalid("the base", format_args!("missing"))),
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

fn base_hash(sector: &Sector) -> u64 {
    let mut hasher = XxHash3_64::new();
    sector.field.chunks.iter().for_each(|chunk| hasher.write(chunk.dense().samples.as_flattened()));
    hasher.write(
        &postcard::to_stdvec(&(Features::of(sector), Progress::of(sector))).expect("it is plain data"),
    );
    hasher.finish()
}

/// The dialect of recipe files, without their limit on size: a recipe built in code may be larger.
fn recipe_text() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .with_recursion_limit(32)
}
