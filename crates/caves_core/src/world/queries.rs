//! Questions about a cave that need no physics engine.

use caves_seed::Seed;
use glam::Vec3;

use super::CaveWorld;
use crate::{
    edit, field, material,
    mesh::{self, Hit},
    navigate::{Agent, Budget, NoPath, Path, Spot},
    query::{self, Medium},
    recipe::{Anchor, Mineral, Placement},
    sector::{Prop, PropId, PropState, Vein, VeinId, VeinState},
    setting::RecipeError,
    space::SectorCoord,
    store::Region,
};

impl CaveWorld {
    /// Whether `position` is in rock. The air of a sealed cave is not, nor is space outside the cave.
    pub fn is_solid(&self, position: Vec3) -> bool {
        self.store.is_solid(position)
    }

    /// Whether `position` is in rock that cannot be dug.
    pub fn is_protected(&self, position: Vec3) -> bool {
        material::is_protected(&self.store, position)
    }

    /// Whether rock holds something that stands at `position`, as it holds a prop. `normal` points from the
    /// rock to the air, and the thing may stand up to half a voxel off it.
    pub fn is_rooted(&self, position: Vec3, normal: Vec3) -> bool {
        let behind = position - normal.normalize_or_zero() * self.grid().voxel_size / 2.0;
        edit::holds(&self.store, position) || self.is_solid(behind)
    }

    /// The region at `position`, unless it is in rock.
    pub fn region_at(&self, position: Vec3) -> Option<Region> {
        self.store.region_at(position)
    }

    /// The first rock along a ray within `max_distance` metres. A ray that starts in rock hits at once.
    /// Space outside the cave is empty.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<Hit> {
        mesh::raycast(&self.store, self.store.extent(), origin, direction, max_distance)
    }

    /// The distance to the nearest wall in metres, negative in rock. It looks no further than `limit`,
    /// or 128 voxels, and gives that if it finds none.
    pub fn distance_to_wall(&self, position: Vec3, limit: f32) -> f32 {
        field::fine_distance_to_wall(&self.store, self.grid(), position, limit)
    }

    /// Every anchor in the cave's frame, from the top level down. Those that stages add, such as a
    /// layout's entrance, are listed once their level is loaded.
    pub fn anchors(&self) -> impl Iterator<Item = Anchor> {
        query::anchors(&self.store)
    }

    /// Where the middle of the player starts, once sector (0, 0, 0) is loaded: its survey's
    /// [`start`](crate::Survey::start), or if that is high in the air, over a floor near it.
    pub fn entrance(&self) -> Option<Vec3> {
        query::entrance(&self.store)
    }

    /// A vein, if its sector is loaded.
    pub fn vein(&self, id: VeinId) -> Option<&Vein> {
        self.store.fixture(id)
    }

    /// What a vein is made of, if its sector is loaded.
    pub fn mineral(&self, id: VeinId) -> Option<&Mineral> {
        self.store.mineral(id)
    }

    /// The visible vein nearest to `position`, within `radius`: in metres, and at most 128 voxels.
    pub fn nearest_vein(&self, position: Vec3, radius: f32) -> Option<VeinId> {
        self.scene().nearest::<VeinState>(position, radius)
    }

    /// A prop, if its sector is loaded.
    pub fn prop(&self, id: PropId) -> Option<&Prop> {
        self.store.fixture(id)
    }

    /// What the recipe, or the stage that placed it, calls a prop, if its sector is loaded.
    pub fn prop_name(&self, id: PropId) -> Option<&str> {
        self.store.prop_name(id)
    }

    /// As [`nearest_vein`](Self::nearest_vein), for props.
    pub fn nearest_prop(&self, position: Vec3, radius: f32) -> Option<PropId> {
        self.scene().nearest::<PropState>(position, radius)
    }

    /// A short, smoothed way for `agent` through the loaded sectors, as they are now.
    ///
    /// The ends are in metres and need not be exact. A walker's drop to the floor beneath them, and
    /// an end too near a wall moves to the nearest place with room, up to three voxels further off.
    pub fn find_path(&self, from: Vec3, to: Vec3, agent: &Agent, budget: Budget) -> Result<Path, NoPath> {
        self.find_path_through(Medium::default(), from, to, agent, budget)
    }

    /// As [`find_path`](Self::find_path), which keeps out of lava alone, but through any [`Medium`]. An agent
    /// that starts outside it is led back in.
    pub fn find_path_through(
        &self,
        medium: Medium,
        from: Vec3,
        to: Vec3,
        agent: &Agent,
        budget: Budget,
    ) -> Result<Path, NoPath> {
        query::find_path(&self.store, [from, to], agent, medium, budget)
    }

    /// As [`find_path_through`](Self::find_path_through), but the ends and the way need not be loaded. It
    /// generates what it needs, for itself alone, and so belongs on another thread: first the sectors on the
    /// straight line, and then up to two more on every side.
    pub fn find_far_path(
        &self,
        medium: Medium,
        from: Vec3,
        to: Vec3,
        agent: &Agent,
        budget: Budget,
    ) -> Result<Path, NoPath> {
        query::find_far_path(self.store.clone(), [from, to], agent, medium, budget)
    }

    /// Up to `count` places in the open regions of the loaded sectors, as they are now, in random order.
    /// There are fewer only if no more fit. `reachable_from` names the highest anchor of that name.
    pub fn find_spots(
        &self,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        query::spots_among(&self.store, &self.store.sectors(), place, count, seed.into())
    }

    /// As [`find_spots`](Self::find_spots), in one sector. There are none if it is not loaded.
    pub fn find_spots_in(
        &self,
        sector: SectorCoord,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        query::spots_among(&self.store, self.sector(sector).as_slice(), place, count, seed.into())
    }
}
