//! A ball in each cave, which must stay in its air.

use bevy::prelude::*;
use bevy_caves::*;
use bevy_rapier3d::prelude::*;

use crate::{harness::*, physics::ball};

/// A ball that is filled over is lifted out by the next step of physics, which not every frame has.
const FRAMES_TO_LIFT: usize = 3;

#[derive(Component)]
struct Home(Entity);

pub struct Bodies {
    balls: [Entity; 2],
    /// For how many frames in a row each has been out of the air.
    frames_lost: [usize; 2],
    pub times_checked: usize,
}

/// A new cave may be smaller than the last, and a body that is left outside it is the game's to move.
fn bring_back(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    caves: Query<&LoadedCave>,
    balls: Query<(Entity, &Transform, &Home)>,
) {
    for changed in changes.read().filter(|changed| changed.change == Change::Replaced) {
        let Ok(cave) = caves.get(changed.cave) else { continue };
        for (ball, place, _) in balls.iter().filter(|(.., home)| home.0 == changed.cave) {
            let at = cave.to_cave(place.translation);
            let sectors = cave.grid().sectors_over(cave.grid().samples_around(at - 1.0, at + 1.0));
            if sectors.overlap(cave.generator().sectors()) != sectors {
                commands.entity(ball).insert(StartAt::entrance().in_cave(changed.cave));
            }
        }
    }
}

impl Bodies {
    pub fn new(game: &mut Game) -> Self {
        game.add_systems(Last, bring_back);
        Self {
            balls: [(); 2].map(|()| game.spawn(ball(Vec3::ZERO, Vec3::ZERO))),
            frames_lost: [0; 2],
            times_checked: 0,
        }
    }

    pub fn entities(&self) -> [Entity; 2] {
        self.balls
    }

    pub fn put_in(&self, game: &mut Game, which: usize, cave: Entity) {
        game.world_mut()
            .entity_mut(self.balls[which])
            .insert((Home(cave), StartAt::entrance().in_cave(cave)));
    }

    /// `None` until it has been put in its cave.
    pub fn position(&self, game: &Game, which: usize) -> Option<Vec3> {
        let ball = self.balls[which];
        game.world().get::<StartAt>(ball).is_none().then(|| game.position(ball))
    }

    pub fn kick(&self, game: &mut Game, which: usize, velocity: Vec3) {
        game.get_mut::<Velocity>(self.balls[which]).linear = velocity;
    }

    pub fn check(&mut self, game: &Game) {
        for which in 0..2 {
            let Some(at) = self.position(game, which) else { continue };
            let cave = game.get::<LoadedCave>(game.get::<Home>(self.balls[which]).0);
            let at = cave.to_cave(at);
            self.frames_lost[which] =
                if cave.region_at(at).is_some() { 0 } else { self.frames_lost[which] + 1 };
            assert!(self.frames_lost[which] <= FRAMES_TO_LIFT, "ball {which} is lost at {at}");
            self.times_checked += 1;
        }
    }
}
