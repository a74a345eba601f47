//! A viewer that mostly sees far. It draws on a random stream of its own.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{Extent, Rng},
    *,
};

use crate::harness::*;

pub struct FarSight {
    rng: Rng,
    viewer: Entity,
    near: f32,
}

impl FarSight {
    pub fn new(game: &mut Game, viewer: Entity, seed: u64) -> Self {
        let near = game.get::<CaveViewer>(viewer).radius;
        game.world_mut().resource_mut::<CaveSettings>().detail_radius = near;
        Self { rng: Seed(seed).derive("far", []).rng(), viewer, near }
    }

    pub fn visit(&mut self, game: &mut Game) {
        let radius = match self.rng.below(30) {
            0 => self.near,
            1..8 => 200.0,
            _ => return,
        };
        game.get_mut::<CaveViewer>(self.viewer).radius = radius;
    }

    /// No far rock outlives its view.
    pub fn check(&self, game: &mut Game) {
        for part in game.all::<FarRock>() {
            let cave = game.get::<FarRock>(part).cave;
            assert!(game.get::<ChildOf>(part).parent() == cave && game.get::<CaveFarView>(cave).is_on());
        }
    }

    /// A short run may never put the viewer in an endless cave, so each ends there, with far rock to clear away.
    pub fn finish(self, game: &mut Game, cave: Entity, endless: Recipe) {
        game.get_mut::<Cave>(cave).recipe = endless.into();
        game.caves(move |caves| caves.reset(cave));
        game.until(|game| {
            let is_endless = |it: &LoadedCave| it.generator().recipe().extent == Extent::Endless;
            game.world().get(cave).is_some_and(is_endless) && game.get::<CaveProgress>(cave).is_done()
        });
        // From within the rock there would be nothing to see.
        let viewer = (CaveViewer { radius: 200.0 }, StartAt::entrance().in_cave(cave));
        game.world_mut().entity_mut(self.viewer).insert(viewer);
        game.until(|game| game.count::<FarRock>() > 1);
        self.check(game);
    }
}
