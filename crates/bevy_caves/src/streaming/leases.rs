//! Keeping a sector for a while after its last use, since the next is seldom far off.

use std::{collections::BTreeSet, time::Duration};

use bevy::platform::collections::HashMap;
use caves_core::SectorCoord;

/// How long a sector outlives the last edit or body in it.
const TERM: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Lease {
    end: Duration,
    sector: SectorCoord,
}

#[derive(Default)]
pub(super) struct Leases {
    ends: HashMap<SectorCoord, Duration>,
    soonest_first: BTreeSet<Lease>,
    now: Duration,
}

impl Leases {
    pub fn renew(&mut self, sector: SectorCoord) {
        let end = self.now + TERM;
        if let Some(end) = self.ends.insert(sector, end) {
            self.soonest_first.remove(&Lease { end, sector });
        }
        self.soonest_first.insert(Lease { end, sector });
    }

    pub fn holds(&self, sector: SectorCoord) -> bool {
        self.ends.contains_key(&sector)
    }

    /// Ends the leases that are over by `now`, and the oldest beyond `most`. Gives their sectors.
    pub fn expire(&mut self, now: Duration, most: usize) -> impl Iterator<Item = SectorCoord> {
        self.now = now;
        std::iter::from_fn(move || {
            let lease =
                *self.soonest_first.first().filter(|lease| lease.end <= now || self.ends.len() > most)?;
            self.soonest_first.remove(&lease);
            self.ends.remove(&lease.sector);
            Some(lease.sector)
        })
    }
}
