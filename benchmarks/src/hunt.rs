//! A minute in which 1,000 walkers follow a target through the default cave, while it digs twice a second.

use caves_core::{
    Brush, CaveWorld, Placement, Recipe,
    glam::Vec3,
    navigate::{Agent, Budget, Path},
    swarm::{Creature, Crowd, TargetField},
};

pub const WALKERS: usize = 1000;
/// Digs, and fresh paths or fields, in the minute.
pub const TURNS: usize = 120;
/// In metres a second. It is a little faster than the walkers.
const TARGET_SPEED: f32 = 4.0;

#[derive(Clone)]
pub struct Hunt {
    pub cave: CaveWorld,
    pub walkers: Vec<Creature>,
    /// The target's way.
    route: Path,
}

impl Hunt {
    /// The target roams the floors that the walkers do. Or else it paces a gallery under the roof of the level,
    /// which a shaft joins to the cave.
    pub fn new(seed: u64, is_reachable: bool) -> Self {
        let mut cave = CaveWorld::generate(&Recipe::default(), seed).expect("the default recipe is valid");
        let (agent, entrance) = (Agent::default(), cave.entrance().expect("it has one"));
        let place = Placement {
            spacing: 0.5,
            reachable_from: Some("entrance".into()),
            reachable_by: Some(agent),
            ..Placement::default()
        };
        let spots = cave.find_spots(&place, WALKERS, seed).expect("the placement is valid");
        let spots: Vec<Vec3> = spots.into_iter().map(|spot| spot.position + Vec3::Y * 0.9).collect();
        let mut route = Path { points: vec![entrance] };
        if is_reachable {
            for &stop in spots.iter().take(40) {
                let leg =
                    cave.find_path(route.points[route.points.len() - 1], stop, &agent, Budget::default());
                route.points.extend(leg.into_iter().flat_map(|leg| leg.points));
            }
        } else {
            let ends = [Vec3::new(24.0, -2.6, 32.0), Vec3::new(40.0, -2.6, 32.0)];
            let gallery = Brush::cuboid(ends[0].midpoint(ends[1]), Vec3::new(10.0, 1.2, 1.5));
            cave.fill(Brush::cuboid(ends[0].midpoint(ends[1]), Vec3::new(13.0, 4.0, 4.0)))
                .expect("it is sound");
            let flue = Brush::capsule(ends[0] + Vec3::Y, entrance + Vec3::Y, 0.5);
            [gallery, flue].into_iter().for_each(|brush| _ = cave.dig(brush).expect("it is sound"));
            route.points = ends.into_iter().cycle().take(20).collect();
        }
        let walkers = spots.into_iter().cycle().take(WALKERS).map(Creature::new).collect();
        Self { cave, walkers, route }
    }

    pub fn target(&self, seconds: f32) -> Vec3 {
        self.route.point_at(TARGET_SPEED * seconds).expect("it has points")
    }

    /// A swing at the wall beside the target, above its floor.
    pub fn swing(&self, seconds: f32) -> Brush {
        let (at, onwards) = (self.target(seconds), self.target(seconds + 0.2) - self.target(seconds));
        let aside = onwards.cross(Vec3::Y).normalize_or(Vec3::X);
        let reach = self.cave.raycast(at, aside, 3.0).map_or(3.0, |hit| hit.distance);
        Brush::sphere(at + aside * reach + Vec3::Y * 0.4, 1.0)
    }

    pub fn steer(&mut self, field: &TargetField, seconds: f32) {
        let crowd = Crowd::new(self.walkers.iter().map(|walker| walker.member(Agent::default().radius())));
        for (index, walker) in self.walkers.iter_mut().enumerate() {
            self.cave.steer(field, walker, crowd.push(index), seconds);
        }
    }
}
