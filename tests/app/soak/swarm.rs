//! Creatures of each kind, which chase the viewer through all that happens to the lower cave.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{Placement, navigate::Agent},
    *,
};

use crate::harness::*;

pub struct Swarm {
    fields: [Entity; 4],
    /// Each creature, and where it was after the last frame.
    creatures: Vec<(Entity, Vec3)>,
    pub steps_checked: usize,
}

impl Swarm {
    pub fn new(game: &mut Game, target: Entity) -> Self {
        let (radius, height, max_slope, max_step) = (0.3, 1.0, 50.0, 0.3);
        let agents = [
            Agent::default(),
            Agent::Jumper {
                radius,
                height,
                max_slope,
                max_step,
                max_rise: 1.0,
                max_drop: 4.0,
                max_leap: 3.0,
            },
            Agent::Flyer { radius },
            Agent::Crawler { radius },
        ];
        let fields = agents.map(|agent| {
            let mut field = SharedField::new(agent, target);
            field.plan.range = 24.0;
            game.spawn(field)
        });
        let chases = (0..12).map(|n| Chase { flees: n >= 8, ..Chase::new(fields[n % 4]) });
        Self {
            fields,
            creatures: chases.map(|chase| (game.spawn(chase), Vec3::ZERO)).collect(),
            steps_checked: 0,
        }
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.creatures.iter().map(|&(creature, _)| creature).chain(self.fields)
    }

    pub fn scatter(&self, game: &mut Game, cave: Entity) {
        self.fields.iter().for_each(|&field| game.get_mut::<SharedField>(field).cave = Some(cave));
        let count = self.creatures.len();
        let spots = game.caves(move |caves| caves.find_spots(cave, &Placement::default(), count, 1).unwrap());
        for (&(creature, _), spot) in self.creatures.iter().zip(spots) {
            game.get_mut::<Transform>(creature).translation = spot.position + Vec3::Y * 0.6;
        }
    }

    /// Rock may be laid on a creature, but none steps into it.
    pub fn check(&mut self, game: &Game, cave: Entity) {
        for (creature, last) in &mut self.creatures {
            let (now, has_stepped) =
                (game.position(*creature), game.get::<Chasing>(*creature).velocity != Vec3::ZERO);
            assert!(game.get::<Transform>(*creature).is_finite());
            if let Some(cave) =
                game.world().get::<LoadedCave>(cave).filter(|_| has_stepped && now.distance(*last) < 0.5)
            {
                let [before, after] = [*last, now].map(|at| cave.distance_to_wall(cave.to_cave(at), 1.0));
                assert!(after > 0.0 || before < 0.05, "{creature} went from {last} into rock at {now}");
                self.steps_checked += 1;
            }
            *last = now;
        }
    }
}
