//! A ball in the lower cave and a walker in the upper, which must each stay in its air.

use bevy::prelude::*;
use bevy_caves::*;

use crate::{
    harness::*,
    physics::{avian, rapier},
};

/// A body that is filled over is lifted out by the next step of physics, which not every frame has.
const FRAMES_TO_LIFT: usize = 3;

#[derive(Component)]
struct Home(Entity);

pub struct Bodies {
    bodies: [Entity; 2],
    /// For how many frames in a row each has been out of the air.
    frames_lost: [usize; 2],
    pub times_checked: usize,
}

/// A new cave may be smaller than the last, and a body that is left outside it is the game's to move.
fn bring_back(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    caves: Query<&LoadedCave>,
    bodies: Query<(Entity, &Transform, &Home)>,
) {
    for changed in changes.read().filter(|changed| changed.change == Change::Replaced) {
        let Ok(cave) = caves.get(changed.cave) else { continue };
        for (body, place, _) in bodies.iter().filter(|(.., home)| home.0 == changed.cave) {
            let at = cave.to_cave(place.translation);
            let sectors = cave.grid().sectors_over(cave.grid().samples_around(at - 1.0, at + 1.0));
            if sectors.overlap(cave.generator().sectors()) != sectors {
                commands.entity(body).insert(StartAt::entrance().in_cave(changed.cave));
            }
        }
    }
}

fn has_avian(game: &Game) -> bool {
    game.is_plugin_added::<avian3d::prelude::PhysicsSchedulePlugin>()
}

impl Bodies {
    pub fn new(game: &mut Game) -> Self {
        game.add_systems(Last, bring_back);
        let ball = match has_avian(game) {
            true => game.spawn(avian::ball(Vec3::ZERO, Vec3::ZERO)),
            false => game.spawn(rapier::ball(Vec3::ZERO, Vec3::ZERO)),
        };
        Self {
            bodies: [ball, game.spawn((CaveWalker::default(), KeyCarrier::default()))],
            frames_lost: [0; 2],
            times_checked: 0,
        }
    }

    pub fn entities(&self) -> [Entity; 2] {
        self.bodies
    }

    pub fn put_in(&self, game: &mut Game, which: usize, cave: Entity) {
        game.world_mut()
            .entity_mut(self.bodies[which])
            .insert((Home(cave), StartAt::entrance().in_cave(cave)));
    }

    /// `None` until it has been put in its cave.
    pub fn position(&self, game: &Game, which: usize) -> Option<Vec3> {
        let body = self.bodies[which];
        game.world().get::<StartAt>(body).is_none().then(|| game.position(body))
    }

    pub fn kick(&self, game: &mut Game, which: usize, velocity: Vec3) {
        let (body, kick) = (self.bodies[which], if has_avian(game) { avian::kick } else { rapier::kick });
        match game.world_mut().get_mut::<CaveWalker>(body) {
            Some(mut walker) => (walker.heading, walker.jumps) = (velocity / 10.0, !walker.jumps),
            None => kick(game, body, velocity, Vec3::ZERO),
        }
    }

    pub fn check(&mut self, game: &Game) {
        for which in 0..2 {
            let Some(at) = self.position(game, which) else { continue };
            let cave = game.get::<LoadedCave>(game.get::<Home>(self.bodies[which]).0);
            let at = cave.to_cave(at);
            self.frames_lost[which] =
                if cave.region_at(at).is_some() { 0 } else { self.frames_lost[which] + 1 };
            assert!(
                self.frames_lost[which] <= FRAMES_TO_LIFT,
                "body {which} is lost at {at}, {} m from a wall",
                cave.distance_to_wall(at, 8.0)
            );
            self.times_checked += 1;
        }
    }
}
