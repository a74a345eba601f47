//! Creatures let loose in generated caves. `SWARM_SEEDS=100` tries more of those, and `--nocapture` shows the figures.

use caves_core::{Placement, Surface, navigate::Budget};

use super::*;

/// For each creature that had a path, its trip's length against the shortest: that path, or for a crawler the
/// shortest over the drawn rock. `None` if it did not arrive.
fn detours(agent: Agent, seed: u64) -> Vec<Option<f32>> {
    let cave = CaveWorld::generate(&Recipe::default(), seed).unwrap();
    let on = if matches!(agent, Agent::Walker { .. } | Agent::Jumper { .. }) {
        Surface::Floor
    } else {
        Surface::Any
    };
    let spots = cave.find_spots(&Placement { on, ..Placement::default() }, 40, seed).unwrap();
    let target = cave.entrance().unwrap();
    let on_floor = cave.raycast(target, Vec3::NEG_Y, 64.0).unwrap();
    let target = if agent == CRAWLER { on_floor.position + on_floor.normal * 0.3 } else { target };
    let surface = (agent == CRAWLER).then(|| surface::Surface::new(&cave, agent.radius(), target));
    let field = field(&cave, &FieldPlan::new(agent), &[target]);
    let trips = spots.into_iter().filter_map(|spot| {
        let path =
            cave.find_path(spot.position + spot.normal * 0.4, target, &agent, Budget(u32::MAX)).ok()?;
        let mut creature = Creature::new(path.points[0]);
        (creature.stop_within, creature.speed) = (0.5, if agent == DIGGER { 9.0 } else { 3.0 });
        let trip = Trip::of(&cave, &field, creature);
        assert!(
            agent == DIGGER || !trip.is_ever_in_rock(&cave),
            "seed {seed}: {agent:?} from {}",
            path.points[0]
        );
        let left = trip.last().distance(path.points[path.points.len() - 1]);
        let over_rock = surface.as_ref().map(|surface| surface.length_from(path.points[0]));
        let shortest = over_rock.filter(|length| length.is_finite()).unwrap_or(path.length());
        Some((trip.end == Pursuit::Arrived && left < 1.5).then(|| (trip.length() + left) / shortest))
    });
    trips.collect()
}

fn check(agent: Agent) {
    let seeds = std::env::var("SWARM_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    let trips: Vec<Option<f32>> = (0..seeds).flat_map(|seed| detours(agent, seed)).collect();
    let mut ratios: Vec<f32> = trips.iter().flatten().copied().collect();
    ratios.sort_by(f32::total_cmp);
    let [median, most, worst] =
        [0.5, 0.99, 1.0].map(|share| ratios[((ratios.len() - 1) as f32 * share) as usize]);
    let long = ratios.iter().filter(|&&ratio| ratio > 1.15).count();
    println!(
        "{agent:?}: {} of {} arrive; against the shortest, median {median:.3}, 99 % {most:.3}, worst {worst:.3}; {long} over 1.15",
        ratios.len(),
        trips.len()
    );
    assert!(trips.len() as u64 > 10 * seeds && ratios.len() * 100 >= trips.len() * 99);
    // A digger's way is the cheapest, and a jumper's has curves, so neither is meant to be the shortest.
    assert!(median < 1.1 && (matches!(agent, DIGGER | JUMPER) || long * 20 <= ratios.len()));
}

#[test]
fn walkers_arrive() {
    check(WALKER);
}

#[test]
fn flyers_arrive() {
    check(FLYER);
}

#[test]
fn crawlers_arrive() {
    check(CRAWLER);
}

#[test]
fn jumpers_arrive() {
    check(JUMPER);
}

#[test]
fn diggers_arrive() {
    check(DIGGER);
}
