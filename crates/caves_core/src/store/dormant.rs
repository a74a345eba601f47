//! Edited sectors at rest.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::codec::Whole;
use crate::{recipe::Recipe, sector::Sector, space::SectorCoord};

/// An unloaded sector that the generator could not make again, compressed as in a durable save.
#[derive(Clone)]
pub(super) struct Dormant {
    /// Tells this sleep from the sector's earlier ones.
    pub since: u64,
    state: Arc<Mutex<State>>,
}

#[derive(Clone)]
enum State {
    Queued(Arc<Sector>),
    Packed(Arc<Whole>),
}

impl Dormant {
    /// Leaves the compressing to another thread, if there is one, since sectors are unloaded mid-frame.
    pub fn new(sector: Arc<Sector>, since: u64) -> Self {
        let dormant = Self { since, state: Arc::new(Mutex::new(State::Queued(sector))) };
        if rayon::current_num_threads() == 1 {
            dormant.whole();
        } else {
            let state = Arc::downgrade(&dormant.state);
            rayon::spawn(move || {
                if let Some(state) = state.upgrade() {
                    Self { since, state }.whole();
                }
            });
        }
        dormant
    }

    pub fn packed(whole: Arc<Whole>, since: u64) -> Self {
        Self { since, state: Arc::new(Mutex::new(State::Packed(whole))) }
    }

    /// Whether `sector` was woken from this, and not from an earlier state or the generator.
    pub fn gave(&self, sector: &Sector) -> bool {
        sector.slept_at == Some(self.since)
    }

    pub fn wake(&self, recipe: &Recipe, coord: SectorCoord) -> Sector {
        let state = self.lock().clone();
        let sector = match state {
            State::Queued(sector) => Arc::unwrap_or_clone(sector),
            State::Packed(whole) => {
                whole.unpack(recipe, coord).expect("it was packed here, or checked on loading")
            }
        };
        Sector { slept_at: Some(self.since), ..sector }
    }

    pub fn whole(&self) -> Arc<Whole> {
        let state = self.lock().clone();
        match state {
            State::Packed(whole) => whole,
            State::Queued(sector) => {
                let whole = Arc::new(Whole::of(&sector));
                *self.lock() = State::Packed(whole.clone());
                whole
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
