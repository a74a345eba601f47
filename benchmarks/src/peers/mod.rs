//! The same work done by other libraries, in the same run.

#[cfg(feature = "peers")]
mod fastnoise;
#[cfg(feature = "peers")]
pub mod fresh;
#[cfg(feature = "peers")]
pub mod kernels;
#[cfg(feature = "navmesh")]
pub mod landmass;
#[cfg(feature = "peers")]
pub mod mapgen;
#[cfg(feature = "navmesh")]
pub mod navmesh;

use crate::report::{Cell, cell};

/// Milliseconds for the same work.
#[derive(Clone, Copy)]
struct Times {
    peer: f64,
    ours: f64,
}

impl Times {
    fn ratio(self) -> f64 {
        self.peer / self.ours
    }

    fn cells(self) -> [Cell; 3] {
        [cell("peer, ms", self.peer), cell("ours, ms", self.ours), cell("ratio", self.ratio())]
    }
}
