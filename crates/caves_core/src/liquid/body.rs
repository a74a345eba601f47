//! One pool: a body of liquid with one level.

use std::{collections::BTreeSet, ops::Deref, sync::Arc};

use glam::IVec3;

use super::{Cells, TileKey};
use crate::{recipe::LiquidId, space::GridBox};

/// Units of volume in a voxel, and of height in a layer. Layer `y` runs from `y * UNIT` to the next.
pub(crate) const UNIT: i64 = 1 << 16;

/// The samples that a pool covers, and their measures.
#[derive(Debug, PartialEq)]
pub(crate) struct Basin {
    pub cells: Cells,
    pub bounds: GridBox,
    /// Samples in the top layer.
    pub area: i64,
    /// Samples in all the layers beneath it.
    pub under: i64,
}

/// The air that touches a pool. It follows from the pool and the rock, so saves leave it out.
#[derive(Clone, Default)]
pub(super) struct Rim {
    pub cells: Cells,
    /// Where that is out of date.
    pub stale: BTreeSet<TileKey>,
}

#[derive(Clone)]
pub(crate) struct Body {
    pub liquid: LiquidId,
    /// In units. It may be more than the basin holds: for a tick, or for as long as there is no way out.
    pub volume: i64,
    pub basin: Arc<Basin>,
    /// Where liquid last came in.
    pub inlet: IVec3,
    /// `None` until it is first needed.
    pub(super) rim: Option<Arc<Rim>>,
}

impl Basin {
    /// `None` if there are no cells.
    pub fn new(cells: Cells) -> Option<Self> {
        let bounds = cells.bounds()?;
        let area: u64 = cells.layers(bounds.max.y, bounds.max.y).map(|(_, tile)| tile.count()).sum();
        Some(Self { area: area as i64, under: (cells.count() - area) as i64, bounds, cells })
    }

    /// The highest layer.
    pub fn top(&self) -> i32 {
        self.bounds.max.y
    }

    /// In units.
    pub fn capacity(&self) -> i64 {
        (self.under + self.area) * UNIT
    }

    /// The height of the top of its highest layer.
    pub fn brim(&self) -> i64 {
        i64::from(self.top() + 1) * UNIT
    }

    pub fn lowest(&self) -> IVec3 {
        self.cells.samples().next().expect("a basin has cells")
    }
}

impl Body {
    pub fn new(liquid: LiquidId, basin: Basin, volume: i64) -> Self {
        Self { liquid, volume, inlet: basin.lowest(), basin: Arc::new(basin), rim: None }
    }

    /// The same pool, so many chunks away.
    pub fn moved(&self, chunks: IVec3) -> Self {
        Self::new(self.liquid, Basin::new(self.cells.moved(chunks)).expect("it has cells"), self.volume)
    }

    /// The volume in the top layer, and any excess.
    pub fn spare(&self) -> i64 {
        self.volume - self.under * UNIT
    }

    /// The volume that the basin has no room for.
    pub fn excess(&self) -> i64 {
        (self.volume - self.capacity()).max(0)
    }

    /// How high it would stand if the top layer had walls that went on upwards. It is rounded up, so that the
    /// last few units still run off.
    pub fn head(&self) -> i64 {
        i64::from(self.top()) * UNIT + (self.spare() + self.area - 1).div_euclid(self.area)
    }

    /// The height of its surface.
    pub fn level(&self) -> i64 {
        self.head().min(self.brim())
    }

    /// The height of its surface in voxels, as games see it. A pool of one layer starts from the rock
    /// beneath, since its floor may lie anywhere between the two samples, and a film must not look deep.
    pub fn surface(&self) -> f32 {
        let fill = (self.level() - i64::from(self.top()) * UNIT) as f32 / UNIT as f32;
        self.top() as f32 + if self.under == 0 { 1.5 * fill - 1.0 } else { fill - 0.5 }
    }
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        (self.liquid, self.volume, &self.basin) == (other.liquid, other.volume, &other.basin)
    }
}

impl Deref for Body {
    type Target = Basin;

    fn deref(&self) -> &Basin {
        &self.basin
    }
}
