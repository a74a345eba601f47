//! The light of each cave, and lamps that come and go. It draws on a random stream of its own.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{Lamp, LightMap, Rng},
    *,
};

use crate::{harness::*, light::meshes_show};

pub struct Lights {
    rng: Rng,
    lamps: Vec<Entity>,
    floods_checked: usize,
}

impl Lights {
    pub fn new(seed: u64) -> Self {
        Self { rng: Seed(seed).derive("light", []).rng(), lamps: Vec::new(), floods_checked: 0 }
    }

    /// Now and then it hangs a lamp at `at`, takes one down, or switches a cave's light.
    pub fn visit(&mut self, game: &mut Game, cave: Entity, at: Vec3) {
        match self.rng.below(40) {
            0 => _ = game.world_mut().entity_mut(cave).insert(CaveLight::off()),
            1..8 => _ = game.world_mut().entity_mut(cave).insert(CaveLight::default()),
            8..11 => self.lamps.push(game.spawn((CaveLamp::default(), Transform::from_translation(at)))),
            11..14 => _ = self.lamps.pop().map(|lamp| game.world_mut().despawn(lamp)),
            _ => {}
        }
    }

    /// Lamps move with a cave and not with their entities, so they are hung anew before a check.
    pub fn rehang(&self, game: &mut Game) {
        self.lamps.iter().for_each(|&lamp| _ = game.world_mut().entity_mut(lamp).insert(CaveLamp::default()));
    }

    pub fn are_current(game: &Game, caves: [Entity; 2]) -> bool {
        caves.iter().filter_map(|&cave| game.world().get(cave)).all(FloodedLight::is_current)
    }

    /// Each cave's light is that of a fresh flood, and its meshes show it.
    pub fn check(&mut self, game: &mut Game, caves: [Entity; 2]) {
        for cave in caves {
            let Some(flooded) = game.world().get::<FloodedLight>(cave) else { continue };
            let (map, loaded) = (flooded.map().cloned(), game.get::<LoadedCave>(cave));
            if let Some(map) = &map {
                let CaveLamp { color, brightness, range } = default();
                let lamps = self.lamps.iter().map(|&lamp| Lamp {
                    position: loaded.to_cave(game.position(lamp)),
                    color: color.to_linear().to_vec3() * brightness,
                    range: range / game.get::<Transform>(cave).scale.x,
                });
                let mut fresh = LightMap::default();
                loaded.update_light(&mut fresh, lamps);
                fresh.keep_only(|chunk| map.keeps(chunk));
                assert!(*map == fresh);
                self.floods_checked += 1;
            }
            assert!(meshes_show(game, cave, map.as_ref()));
        }
    }

    pub fn finish(self, game: &mut Game) {
        assert!(self.floods_checked >= 5, "only {} floods were checked", self.floods_checked);
        self.lamps.into_iter().for_each(|lamp| _ = game.world_mut().despawn(lamp));
    }
}
