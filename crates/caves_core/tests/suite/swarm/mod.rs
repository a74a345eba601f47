//! Shared fields, the creatures that follow them, and the paths of crawlers, jumpers and diggers.

mod arriving;
mod fields;
mod manners;
mod surface;

use caves_core::{
    CaveWorld, Recipe, Shape,
    glam::{Vec3, vec3},
    navigate::Agent,
    swarm::{Creature, FieldPlan, Pursuit, TargetField},
};

const FRAME: f32 = 1.0 / 60.0;
const WALKER: Agent = Agent::Walker { radius: 0.4, height: 1.8, max_slope: 45.0, max_step: 0.3 };
const FLYER: Agent = Agent::Flyer { radius: 0.3 };
const CRAWLER: Agent = Agent::Crawler { radius: 0.3 };
const JUMPER: Agent = jumper(1.5, 5.0, 4.0);
const DIGGER: Agent = Agent::Digger { radius: 0.3, power: Some(3.0), rock_cost: 2.0 };
const AGENTS: [Agent; 5] = [WALKER, FLYER, CRAWLER, JUMPER, DIGGER];

const fn jumper(max_rise: f32, max_drop: f32, max_leap: f32) -> Agent {
    Agent::Jumper { radius: 0.4, height: 1.8, max_slope: 45.0, max_step: 0.3, max_rise, max_drop, max_leap }
}

const FLOOR: f32 = -12.2;
const WEST: Vec3 = vec3(7.0, FLOOR + 0.9, 8.0);
const EAST: Vec3 = vec3(25.0, FLOOR + 0.9, 8.0);

fn block(min: Vec3, max: Vec3) -> Shape {
    Shape::Box { center: min.midpoint(max), half_size: (max - min) / 2.0, rotation: Vec3::ZERO }
}

/// A hall 26 m square and 10 m high in solid rock, with its floor at `FLOOR`.
fn hall() -> CaveWorld {
    let recipe = r#"(
        sector_chunks: (2, 2, 2),
        materials: [(name: "soft", hardness: 0.1), (name: "hard", hardness: 9)],
        liquids: [(name: "water"), (name: "lava", molten: true)],
        levels: [(caverns: (threshold: Fixed(3)), volume_percent: (0, 100), anchors: [], protected: [])],
    )"#;
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 0).unwrap();
    cave.dig(block(vec3(3.0, FLOOR, 3.0), vec3(29.0, FLOOR + 10.0, 29.0))).unwrap();
    cave
}

/// A wall across the hall from its north side to `z`, this many metres high.
fn wall(z: f32, height: f32) -> Shape {
    block(vec3(15.0, -15.0, 0.0), vec3(17.0, FLOOR + height, z))
}

fn field(cave: &CaveWorld, plan: &FieldPlan, targets: &[Vec3]) -> TargetField {
    let mut field = TargetField::default();
    cave.update_field(&mut field, plan, targets).unwrap();
    field
}

/// Where a creature went, and how that ended.
struct Trip {
    creatures: Vec<Creature>,
    end: Pursuit,
}

impl Trip {
    /// Until it stops, or for two minutes.
    fn of(cave: &CaveWorld, field: &TargetField, mut creature: Creature) -> Self {
        let (mut creatures, mut end) = (vec![creature.clone()], Pursuit::Moving);
        while creatures.len() < 7200 && !matches!(end, Pursuit::Arrived | Pursuit::Blocked) {
            end = cave.steer(field, &mut creature, Vec3::ZERO, FRAME);
            creatures.push(creature.clone());
        }
        Self { creatures, end }
    }

    fn between(cave: &CaveWorld, agent: Agent, from: Vec3, to: Vec3) -> Self {
        Self::of(cave, &field(cave, &FieldPlan::new(agent), &[to]), Creature::new(from))
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.creatures.iter().map(Creature::position)
    }

    fn last(&self) -> Vec3 {
        self.creatures[self.creatures.len() - 1].position()
    }

    fn length(&self) -> f32 {
        self.points().zip(self.points().skip(1)).map(|(from, to)| from.distance(to)).sum()
    }

    fn is_ever_in_rock(&self, cave: &CaveWorld) -> bool {
        self.points().any(|point| cave.is_solid(point))
    }
}
