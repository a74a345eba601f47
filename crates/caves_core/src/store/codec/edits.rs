//! A sector as what play has done to the generator's.

use std::hash::Hasher;

use twox_hash::XxHash3_64;

use super::{
    Invalid, Progress,
    wire::{Delta, Features, Rooms},
};
use crate::{recipe::Materials, sector::Sector};

pub(crate) struct Edits {
    pub delta: Delta,
    pub progress: Progress,
}

impl Edits {
    /// `None` if other stages made `sector`, so that it is no edit of `base`.
    pub fn between(base: &Sector, sector: &Sector) -> Option<Self> {
        let is_edit = Features::of(base) == Features::of(sector)
            && base.fixtures.prop_names == sector.fixtures.prop_names
            && Rooms::of(base) == Rooms::of(sector)
            && base.lakes == sector.lakes;
        is_edit.then(|| Self {
            delta: Delta::between(&base.field, &sector.field),
            progress: Progress::of(sector, &base.field),
        })
    }

    pub fn apply(&self, base: &Sector, materials: &Materials) -> Result<Sector, Invalid> {
        let mut sector = base.clone();
        self.delta.apply(&mut sector.field)?;
        self.progress.restore(&mut sector, &base.field, materials)?;
        Ok(sector)
    }
}

/// A hash of a sector fresh from the generator. Saves hold it, so a feature may add to it only when in use.
pub(crate) fn base_hash(sector: &Sector) -> u64 {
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
