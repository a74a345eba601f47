//! Questions about caves, in world space.

use bevy::prelude::*;
use caves_core::{
    Medium, Placement, PropId, RecipeError, Region, Seed, VeinId,
    navigate::{Agent, Budget, NoPath, Path, Spot},
};

use super::Caves;
use crate::entities::Rooted;

/// Where a ray met a cave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaveHit {
    /// The cave.
    pub cave: Entity,
    /// In world space.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
}

impl From<CaveHit> for Rooted {
    fn from(CaveHit { cave, position, normal, .. }: CaveHit) -> Self {
        Self { cave, position, normal }
    }
}

impl Caves<'_, '_> {
    /// The first rock along a ray, within `max_distance` metres. Space outside every cave is empty.
    pub fn raycast(&self, origin: Vec3, direction: impl Into<Vec3>, max_distance: f32) -> Option<CaveHit> {
        let direction: Vec3 = direction.into();
        let hits = self.placed().filter_map(|(entity, cave)| {
            let (turn, scale) = (cave.frame.rotation, cave.frame.scale);
            let hit = cave.raycast(cave.to_cave(origin), turn.inverse() * direction, max_distance / scale)?;
            Some(CaveHit {
                cave: entity,
                position: cave.to_world(hit.position),
                normal: turn * hit.normal,
                distance: hit.distance * scale,
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Whether `position` is in a cave's rock. The air of a sealed cave is not.
    pub fn is_solid(&self, position: Vec3) -> bool {
        self.at(position).is_some_and(|(_, cave)| cave.is_solid(cave.to_cave(position)))
    }

    /// The distance to the nearest wall in metres, negative in rock, and no more than `limit` either
    /// way. `None` outside every cave.
    pub fn distance_to_wall(&self, position: Vec3, limit: f32) -> Option<f32> {
        let (_, cave) = self.at(position)?;
        Some(cave.distance_to_wall(cave.to_cave(position), limit / cave.frame.scale) * cave.frame.scale)
    }

    /// Where the anchor of this name is, on the highest level that has one.
    pub fn anchor(&self, name: &str) -> Option<Vec3> {
        self.iter().find_map(|(_, cave)| {
            Some(cave.to_world(cave.anchors().find(|anchor| anchor.name == name)?.position))
        })
    }

    /// The body of air at `position`.
    pub fn region_at(&self, position: Vec3) -> Option<Region> {
        let (_, cave) = self.at(position)?;
        let region = cave.region_at(cave.to_cave(position))?;
        Some(Region { volume_m3: cave.frame.volume_to_world(region.volume_m3), ..region })
    }

    /// The visible vein nearest to `position`, within `radius` metres, and its cave.
    pub fn nearest_vein(&self, position: Vec3, radius: f32) -> Option<(Entity, VeinId)> {
        let (entity, cave) = self.at(position)?;
        Some((entity, cave.nearest_vein(cave.to_cave(position), radius / cave.frame.scale)?))
    }

    /// The visible prop nearest to `position`, within `radius` metres, and its cave.
    pub fn nearest_prop(&self, position: Vec3, radius: f32) -> Option<(Entity, PropId)> {
        let (entity, cave) = self.at(position)?;
        Some((entity, cave.nearest_prop(cave.to_cave(position), radius / cave.frame.scale)?))
    }

    /// A way for `agent` between two places in one cave, on the rock as it is now. The agent's sizes
    /// and its idea of up are in the cave's own frame.
    pub fn find_path(&self, from: Vec3, to: Vec3, agent: &Agent, budget: Budget) -> Result<Path, NoPath> {
        self.find_path_through(Medium::default(), from, to, agent, budget)
    }

    /// As [`find_path`](Self::find_path), which keeps out of lava alone, but through any [`Medium`].
    pub fn find_path_through(
        &self,
        medium: Medium,
        from: Vec3,
        to: Vec3,
        agent: &Agent,
        budget: Budget,
    ) -> Result<Path, NoPath> {
        let (_, cave) = self.at(from).ok_or(NoPath::NoStart)?;
        cave.path_to_world(cave.find_path_through(
            medium,
            cave.to_cave(from),
            cave.to_cave(to),
            agent,
            budget,
        ))
    }

    /// Up to `count` seeded places on the floors, walls or ceilings of a cave's open air, for spawning
    /// things. There are none until it is ready. The sizes in `place` are in the cave's own frame.
    pub fn find_spots(
        &self,
        cave: Entity,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        let Some(cave) = self.get(cave) else { return Ok(Vec::new()) };
        Ok(cave.find_spots(place, count, seed)?.into_iter().map(|spot| cave.spot_to_world(spot)).collect())
    }
}
