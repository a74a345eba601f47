//! A director's questions, and an explorer with a minimap of each cave. It draws on a random stream of its own.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{MapDetail, Placement, Rng, Vicinity, navigate::Agent},
    *,
};

use crate::{
    director::{is_current, minimap_of},
    harness::*,
};

pub struct Director {
    rng: Rng,
    explorer: Entity,
    minimaps: [Entity; 2],
    spots_checked: usize,
    sounds_checked: usize,
    points_checked: usize,
}

impl Director {
    pub fn new(game: &mut Game, seed: u64) -> Self {
        Self {
            rng: Seed(seed).derive("director", []).rng(),
            explorer: game.spawn(CaveExplorer { radius: 12.0 }),
            minimaps: [(); 2].map(|()| game.spawn(minimap_of(Entity::PLACEHOLDER))),
            spots_checked: 0,
            sounds_checked: 0,
            points_checked: 0,
        }
    }

    /// Goes to a floor near `at`, and asks what a director would there.
    pub fn visit(&mut self, game: &mut Game, which: usize, cave: Entity, at: Vec3) {
        let mut minimap = game.get_mut::<CaveMinimap>(self.minimaps[which]);
        minimap.cave = cave;
        match self.rng.below(40) {
            0 => minimap.detail = [MapDetail::Coarse, MapDetail::Fine][self.rng.below(2)],
            1 => _ = game.caves(move |caves| caves.forget_map(cave)),
            2..10 => self.ask(game, cave, at),
            _ => {}
        }
    }

    fn ask(&mut self, game: &mut Game, cave: Entity, at: Vec3) {
        let (seed, agent) =
            (self.rng.bits(), [Agent::default(), Agent::Flyer { radius: 0.3 }][self.rng.below(2)]);
        let answers = game.caves(move |caves| {
            let spots =
                |vicinity| caves.find_spots_near(cave, &vicinity, &Placement::default(), 3, seed).unwrap();
            let eye = spots(Vicinity::new(at, 24.0)).first().map(|spot| spot.position + spot.normal * 0.7)?;
            let hidden = spots(Vicinity::new(eye, 16.0).reached_by(agent, 3.0..=24.0).hidden_from([eye]));
            let mut heard = 0;
            for foot in hidden.iter().map(|spot| spot.position + spot.normal * 0.125) {
                assert!(foot.distance(eye) < 16.2 && caves.rock_between(eye, foot).unwrap() > 0.0);
                if let Some(sound) = caves.sound_path(foot, eye, 40.0).unwrap() {
                    assert!((foot.distance(eye) - 0.01..=40.0).contains(&sound.distance));
                    assert!(sound.direction.is_normalized());
                    heard += 1;
                }
            }
            Some((eye, hidden.len(), heard))
        });
        let Some((eye, spots, heard)) = answers else { return };
        game.get_mut::<Transform>(self.explorer).translation = eye;
        self.spots_checked += spots;
        self.sounds_checked += heard;
    }

    pub fn has_drawn_everything(&self, game: &Game) -> bool {
        self.minimaps.iter().all(|&minimap| is_current(game, minimap))
    }

    /// No map has a point in rock.
    pub fn check(&mut self, game: &mut Game) {
        self.points_checked += game.caves(|caves| {
            let mut checked = 0;
            for (_, cave) in caves.iter() {
                let loaded = cave
                    .map_chunks()
                    .into_iter()
                    .filter(|&it| cave.sector(cave.grid().sector_of(it)).is_some());
                for point in loaded.flat_map(|chunk| cave.seen_points(chunk)) {
                    assert!(!cave.is_solid(point), "{point} is on the map");
                    checked += 1;
                }
            }
            checked
        });
    }

    pub fn finish(self, game: &mut Game) {
        let counts = [self.spots_checked, self.sounds_checked, self.points_checked];
        assert!(
            counts.iter().all(|&count| count >= 5),
            "too few spots, sounds or points of the map: {counts:?}"
        );
        self.minimaps
            .into_iter()
            .chain([self.explorer])
            .for_each(|entity| _ = game.world_mut().despawn(entity));
    }
}
