//! The ticks of flow since the last edit. Each machine runs its own, and every edit says how many its sender
//! had run: a replica that is behind catches up, and one that is ahead goes back.

use std::sync::Arc;

use crate::{
    edit::{self, Record},
    liquid::Liquids,
    store::Store,
};

/// Ticks between checkpoints.
const STRIDE: u32 = 32;
/// How many of the latest are kept, beside the first.
const LATEST: usize = 4;

#[derive(Clone)]
struct Checkpoint {
    ticks: u32,
    liquids: Arc<Liquids>,
    /// How many crusts had formed.
    crusts: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Clock {
    ticks: u32,
    /// Oldest first.
    checkpoints: Vec<Checkpoint>,
    /// How to take back the rock that liquids have made, oldest first.
    crusts: Vec<Arc<Record>>,
}

impl Clock {
    /// A clock that cannot go back past `ticks`.
    pub fn at(ticks: u32) -> Self {
        Self { ticks, ..Self::default() }
    }

    /// Ticks at rest are not counted.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    pub fn advance(&mut self, store: &mut Store, ticks: u32) {
        let end = self.ticks.saturating_add(ticks);
        while self.ticks < end && store.liquids.is_flowing() {
            if self.checkpoints.last().is_none_or(|last| self.ticks - last.ticks >= STRIDE) {
                if self.checkpoints.len() > LATEST {
                    self.checkpoints.remove(1);
                }
                let (liquids, crusts) = (store.liquids.clone(), self.crusts.len());
                self.checkpoints.push(Checkpoint { ticks: self.ticks, liquids, crusts });
            }
            let (ran, crusts) = edit::run_ticks(store, STRIDE.min(end - self.ticks));
            self.ticks += ran;
            self.crusts.extend(crusts.into_iter().map(Arc::new));
        }
    }

    /// Puts liquids where they were, or will be, after `ticks`. If it cannot, the next edit's hash shows that.
    pub fn set(&mut self, store: &mut Store, ticks: u32) {
        if ticks < self.ticks
            && let Some(place) = self.checkpoints.iter().rposition(|checkpoint| checkpoint.ticks <= ticks)
        {
            self.checkpoints.truncate(place + 1);
            let checkpoint = self.checkpoints[place].clone();
            self.crusts.drain(checkpoint.crusts..).rev().for_each(|crust| _ = crust.put_back(store));
            (self.ticks, store.liquids) = (checkpoint.ticks, checkpoint.liquids);
        }
        self.advance(store, ticks.saturating_sub(self.ticks));
    }
}
