//! An edited sector that is not loaded, in memory or in a save.

use std::sync::Arc;

use super::{Edits, Invalid, Whole, base_hash};
use crate::{generate::Generator, sector::Sector, space::SectorCoord};

/// Clones are cheap.
#[derive(Clone)]
pub(crate) enum Stored {
    Whole(Arc<Whole>),
    /// Edits of the sector that the built-in stages make, whatever stages the cave has.
    Edited {
        /// Its [`base_hash`].
        base: u64,
        edits: Arc<Edits>,
    },
}

impl Stored {
    /// The smaller form, wherever no later release or stage can change what it stands for.
    pub fn of(sector: &Sector, generator: &Generator) -> Self {
        // One that was whole in a save has yet to meet its base.
        let generated =
            || generator.is_base_for_edits().then(|| generator.sector(sector.coord).ok()?.base)?;
        let edited = sector.base.clone().or_else(generated).and_then(|base| {
            Some(Self::Edited { edits: Arc::new(Edits::between(&base, sector)?), base: base_hash(&base) })
        });
        edited.unwrap_or_else(|| Self::whole(sector))
    }

    pub fn whole(sector: &Sector) -> Self {
        Self::Whole(Arc::new(Whole::of(sector)))
    }

    pub fn unpack(&self, generator: &Generator, coord: SectorCoord) -> Result<Sector, Invalid> {
        match self {
            Self::Whole(whole) => whole.unpack(generator.recipe(), coord),
            Self::Edited { edits, .. } => {
                let base =
                    generator.built_in().sector(coord).map_err(|_| Invalid::new("a sector", coord.0))?;
                edits.apply(&base, generator.materials())
            }
        }
    }
}
