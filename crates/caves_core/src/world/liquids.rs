//! Water, lava and whatever else flows.

use glam::{IVec3, Vec3};

use super::CaveWorld;
use crate::{
    edit::{Edit, EditError, Outcome},
    query::{Immersion, LiquidLedger, Pool, PoolId, liquids},
    recipe::{Liquid, LiquidId},
    space::GridBox,
    surfaces::{self, LiquidMesh, Stream},
};

impl CaveWorld {
    /// Every liquid that the cave can have: its recipe's, and then water and lava unless it lists them.
    pub fn liquids(&self) -> &[Liquid] {
        self.generator().liquids()
    }

    /// The liquid called `name`, for an edit. The error lists those that there are.
    pub fn liquid_id(&self, name: &str) -> Result<LiquidId, EditError> {
        self.generator()
            .recipe()
            .liquid_id(name)
            .ok_or_else(|| EditError::no_such_liquid(name, self.liquids()))
    }

    /// Adds liquid, which lands at once in the first hollow beneath `position`. See [`Edit::Pour`].
    pub fn pour(&mut self, position: Vec3, liquid: LiquidId, volume_m3: f32) -> Result<Outcome, EditError> {
        self.apply(&Edit::Pour { position, liquid, volume_m3 })
    }

    /// Takes liquid from the pool at `position`. See [`Edit::Drain`].
    pub fn drain(&mut self, position: Vec3, volume_m3: f32) -> Result<Outcome, EditError> {
        self.apply(&Edit::Drain { position, volume_m3 })
    }

    /// Lets liquids run for `ticks`, of which a second has [`TICKS_PER_SECOND`](crate::TICKS_PER_SECOND). It
    /// loads the sectors that they run into, and does nothing if they are at rest.
    ///
    /// It is not an edit. Call it on every machine, by its own clock: replicas stay in step.
    pub fn flow(&mut self, ticks: u32) {
        if ticks > 0 && self.is_flowing() {
            self.beneath_predictions(|world, _| world.history.clock.advance(&mut world.store, ticks));
        }
    }

    /// Whether any liquid is not at rest.
    pub fn is_flowing(&self) -> bool {
        self.store.liquids.is_flowing()
    }

    /// Boxes of sectors that liquids are moving in. Keep them loaded, or [`flow`](Self::flow) loads them again.
    pub fn flowing_sectors(&self) -> impl Iterator<Item = GridBox> {
        let (grid, all) = (self.grid(), self.generator().sectors());
        self.store.liquids.in_motion().map(move |samples| grid.sectors_over(samples).overlap(all))
    }

    /// The pools of the loaded sectors, sealed ones too, and any others that play has come near.
    pub fn pools(&self) -> impl Iterator<Item = Pool> {
        liquids::bodies(&self.store).map(|found| liquids::describe(&self.store, found))
    }

    /// The pool that covers a sample, though its surface may be up to half a voxel beneath that.
    pub fn pool_at(&self, sample: IVec3) -> Option<Pool> {
        liquids::body_at(&self.store, sample).map(|found| liquids::describe(&self.store, found))
    }

    /// The falls and rills that ran in the last tick, for drawing and for sound.
    pub fn streams(&self) -> impl Iterator<Item = Stream> {
        surfaces::streams(&self.store)
    }

    /// The surface of a pool, which runs on into the rock all round. It is empty if there is no such pool, or
    /// more of its liquid lies on top.
    pub fn pool_surface(&self, id: PoolId) -> LiquidMesh {
        liquids::body(&self.store, id)
            .map(|body| surfaces::pool_surface(&self.store, body))
            .unwrap_or_default()
    }

    /// The rock within two voxels of a pool's surface, lifted a little so that it can be drawn again as wet.
    pub fn pool_shore(&self, id: PoolId) -> LiquidMesh {
        liquids::body(&self.store, id).map(|body| surfaces::shore(self.scene(), body)).unwrap_or_default()
    }

    /// The liquid at `position`, with its depth and current there. A falling stream does not count.
    pub fn liquid_at(&self, position: Vec3) -> Option<Immersion> {
        liquids::immersion(&self.store, position)
    }

    /// What has been added of a liquid, and what has been lost.
    pub fn liquid_ledger(&self, liquid: LiquidId) -> LiquidLedger {
        liquids::ledger(&self.store, liquid)
    }
}
