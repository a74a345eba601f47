//! A viewer that mostly sees far. It draws on a random stream of its own.

use bevy::prelude::*;
use bevy_caves::{caves_core::Rng, *};

use crate::harness::*;

pub struct FarSight {
    rng: Rng,
    viewer: Entity,
    near: f32,
    views_seen: usize,
}

impl FarSight {
    pub fn new(game: &mut Game, viewer: Entity, seed: u64) -> Self {
        let near = game.get::<CaveViewer>(viewer).radius;
        game.world_mut().resource_mut::<CaveSettings>().detail_radius = near;
        Self { rng: Seed(seed).derive("far", []).rng(), viewer, near, views_seen: 0 }
    }

    pub fn visit(&mut self, game: &mut Game) {
        self.views_seen += usize::from(game.count::<FarRock>() > 0);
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

    pub fn finish(self, game: &mut Game) {
        assert!(self.views_seen > 0, "no far view was ever drawn");
        game.get_mut::<CaveViewer>(self.viewer).radius = self.near;
    }
}
