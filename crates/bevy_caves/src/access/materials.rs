//! Questions about what the rock is made of, in world space.

use bevy::prelude::*;
use caves_core::{EditError, Find, Material};

use super::{CaveHit, Caves};
use crate::cave::LoadedCave;

/// Where a material lies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CaveFind {
    /// The cave.
    pub cave: Entity,
    /// In world space. It may be deep in the rock.
    pub position: Vec3,
    /// From where the search began, in metres.
    pub distance: f32,
    /// What the recipe calls it.
    pub material: String,
}

/// `point` is in the cave's frame.
fn material_in(cave: &LoadedCave, point: Vec3) -> Option<&Material> {
    Some(&cave.materials()[cave.material_at(point)?])
}

impl Caves<'_, '_> {
    /// What the rock at `position` is made of. `None` in open air and outside every cave.
    pub fn material_at(&self, position: Vec3) -> Option<&Material> {
        let (_, cave) = self.at(position)?;
        material_in(cave, cave.to_cave(position))
    }

    /// What a [ray](Self::raycast) met. `None` if that rock has gone since.
    pub fn material_of(&self, hit: CaveHit) -> Option<&Material> {
        let cave = self.get(hit.cave)?;
        material_in(cave, cave.to_cave(hit.position))
    }

    /// What the rock is made of at the deepest point of one of rapier's contacts. `None` if neither
    /// collider is a cave's, or they do not touch.
    #[cfg(feature = "rapier")]
    pub fn material_at_contact(&self, pair: &bevy_rapier3d::plugin::ContactPairView) -> Option<&Material> {
        let (_, contact) = pair.find_deepest_contact().filter(|_| pair.has_any_active_contact())?;
        let sides = [(pair.collider1(), contact.local_p1()), (pair.collider2(), contact.local_p2())];
        sides.into_iter().find_map(|(collider, point)| {
            let tile = self.tiles.get(collider?).ok()?;
            let cave = self.get(tile.cave)?;
            material_in(cave, tile.origin + point / cave.frame.scale)
        })
    }

    /// As `material_at_contact`, for one of Avian's contacts.
    #[cfg(feature = "avian")]
    pub fn material_at_avian_contact(&self, pair: &avian3d::prelude::ContactPair) -> Option<&Material> {
        // Avian also lists the contacts that it foresees, whose gaps are wider than this.
        const TOUCHING: f32 = 0.01;
        let contact = pair.find_deepest_contact().filter(|contact| contact.penetration > -TOUCHING)?;
        let cave = self.get(self.tiles.iter_many([pair.collider1, pair.collider2]).next()?.cave)?;
        material_in(cave, cave.to_cave(contact.point))
    }

    /// The nearest rock within `radius` metres whose material is an ore, however deep it is buried.
    pub fn nearest_ore(&self, position: Vec3, radius: f32) -> Option<CaveFind> {
        self.nearest(position, radius, |cave, position, radius| cave.nearest_ore(position, radius))
    }

    /// As [`nearest_ore`](Self::nearest_ore), for the material of this name. It is an error if there are
    /// caves and none has that name.
    pub fn nearest_material(
        &self,
        position: Vec3,
        radius: f32,
        material: &str,
    ) -> Result<Option<CaveFind>, EditError> {
        self.require_material(material)?;
        Ok(self.nearest(position, radius, |cave, position, radius| {
            cave.nearest_material(position, radius, cave.materials().id(material)?)
        }))
    }

    /// `search` works in each cave's own frame.
    fn nearest(
        &self,
        position: Vec3,
        radius: f32,
        search: impl Fn(&LoadedCave, Vec3, f32) -> Option<Find>,
    ) -> Option<CaveFind> {
        let finds = self.placed().filter_map(|(entity, cave)| {
            let find = search(cave, cave.to_cave(position), radius / cave.frame.scale)?;
            Some(CaveFind {
                cave: entity,
                position: cave.to_world(find.position),
                distance: find.distance * cave.frame.scale,
                material: cave.materials()[find.material].name.clone(),
            })
        });
        finds.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Catches a misspelt name even where a brush or a search meets nothing.
    pub(super) fn require_material(&self, name: &str) -> Result<(), EditError> {
        self.iter().map(|(_, cave)| cave.material_id(name).map(drop)).reduce(Result::or).unwrap_or(Ok(()))
    }
}
