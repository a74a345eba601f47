//! Telling whether a sector has changed, without keeping it.

use std::sync::{Arc, Weak};

use super::Store;
use crate::{sector::Sector, space::SectorCoord};

/// Names a state of a sector.
#[derive(Clone)]
pub(crate) enum Stamp {
    /// Every write moves a sector that has a weak pointer to it.
    Loaded {
        address: Weak<Sector>,
        is_touched: bool,
    },
    Dormant {
        since: u64,
    },
    /// As the generator makes it.
    Unloaded,
}

impl Stamp {
    /// Whether a sector that had this stamp, and has `later`, is sure to have the same rock.
    pub fn holds_for(&self, later: &Self) -> bool {
        match (self, later) {
            (Self::Loaded { address: a, .. }, Self::Loaded { address: b, .. }) => a.ptr_eq(b),
            (Self::Dormant { since: a }, Self::Dormant { since: b }) => a == b,
            (Self::Unloaded | Self::Loaded { is_touched: false, .. }, Self::Unloaded) => true,
            _ => false,
        }
    }
}

impl Store {
    pub fn stamp(&self, coord: SectorCoord) -> Stamp {
        match (self.loaded.get(&coord), self.dormant.get(&coord)) {
            (Some(sector), _) => {
                Stamp::Loaded { address: Arc::downgrade(sector), is_touched: sector.touched }
            }
            (None, Some(dormant)) => Stamp::Dormant { since: dormant.since },
            (None, None) => Stamp::Unloaded,
        }
    }
}
