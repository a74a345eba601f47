//! Edited sectors at rest.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::codec::Stored;
use crate::{generate::Generator, sector::Sector, space::SectorCoord};

/// An unloaded sector that the generator could not make again, packed as in a durable save.
#[derive(Clone)]
pub(super) struct Dormant {
    /// Tells this sleep from the sector's earlier ones.
    pub since: u64,
    state: Arc<Mutex<State>>,
}

#[derive(Clone)]
enum State {
    Queued(Arc<Sector>),
    Packed(Stored),
}

impl Dormant {
    /// Leaves the compressing to another thread, if there is one, since sectors are unloaded mid-frame.
    pub fn new(sector: Arc<Sector>, since: u64, generator: &Generator) -> Self {
        let dormant = Self { since, state: Arc::new(Mutex::new(State::Queued(sector))) };
        if rayon::current_num_threads() == 1 {
            dormant.stored(generator);
        } else {
            let (state, generator) = (Arc::downgrade(&dormant.state), generator.clone());
            rayon::spawn(move || {
                if let Some(state) = state.upgrade() {
                    Self { since, state }.stored(&generator);
                }
            });
        }
        dormant
    }

    pub fn packed(stored: Stored, since: u64) -> Self {
        Self { since, state: Arc::new(Mutex::new(State::Packed(stored))) }
    }

    /// Whether `sector` was woken from this, and not from an earlier state or the generator.
    pub fn gave(&self, sector: &Sector) -> bool {
        sector.slept_at == Some(self.since)
    }

    pub fn wake(&self, generator: &Generator, coord: SectorCoord) -> Sector {
        let state = self.lock().clone();
        let sector = match state {
            State::Queued(sector) => Arc::unwrap_or_clone(sector),
            // A save's edits are first tried here. Only forged ones fail, since it has a checksum.
            State::Packed(stored) => (stored.unpack(generator, coord))
                .unwrap_or_else(|_| generator.sector(coord).expect("the cave has it")),
        };
        Sector { slept_at: Some(self.since), ..sector }
    }

    pub fn stored(&self, generator: &Generator) -> Stored {
        let state = self.lock().clone();
        match state {
            State::Packed(stored) => stored,
            State::Queued(sector) => {
                let stored = Stored::of(&sector, generator);
                *self.lock() = State::Packed(stored.clone());
                stored
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
