//! The figures in docs/director.md.

use std::{hint::black_box, time::Instant};

use caves_core::{MapDetail, Seed, Sweep, Vicinity, navigate::Agent, save::Form};

use super::*;

/// The least of five runs, in milliseconds.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let run = |_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed().as_secs_f64() * 1e3
    };
    (0..5).map(run).fold(f64::MAX, f64::min)
}

fn report(name: &str, values: impl IntoIterator<Item = f64>) {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    println!("{name}: median {:.3}, worst {:.3}", values[values.len() / 2], values[values.len() - 1]);
}

fn time_queries(cave: &CaveWorld, places: &[Vec3]) {
    let spots = |name, vicinity: &dyn Fn(Vec3) -> Vicinity| {
        let find = |at| cave.find_spots_near(&vicinity(at), &Placement::default(), 8, 0).unwrap();
        report(name, places.iter().map(|&at| time(|| find(at))));
    };
    let ambush = |at, agent, far| Vicinity::new(at, far).reached_by(agent, far / 2.0..=far).hidden_from([at]);
    spots("8 spots within 30 m", &|at| Vicinity::new(at, 30.0));
    spots("hidden", &|at| Vicinity::new(at, 30.0).hidden_from([at]));
    spots("hidden, 15 to 30 m on foot", &|at| ambush(at, Agent::default(), 30.0));
    spots("hidden, 15 to 30 m in flight", &|at| ambush(at, Agent::Flyer { radius: 0.3 }, 30.0));
    let found =
        |&at: &Vec3| cave.find_spots_near(&ambush(at, Agent::default(), 30.0), &Placement::default(), 8, 0);
    println!(
        "{} of those on foot find all 8",
        places.iter().filter(|at| found(at).unwrap().len() == 8).count()
    );
    let roomy = Placement { clearance: 8.0, ..Placement::default() };
    let in_vain = |at| cave.find_spots_near(&Vicinity::new(at, 30.0), &roomy, 8, 0);
    report("within 30 m, where none fits", places.iter().take(5).map(|&at| time(|| in_vain(at))));
    let pairs = || places.iter().zip(&places[1..]);
    report(
        "rock on 30 m",
        pairs().map(|(&a, &b)| time(|| cave.rock_between(a, a + (b - a).normalize() * 30.0))),
    );
    report("sound within 60 m", pairs().map(|(&a, &b)| time(|| cave.sound_path(a, b, 60.0))));
}

fn time_limits(cave: &CaveWorld) {
    let (at, roomy) = (standing_places(cave, 1)[0], Placement { clearance: 8.0, ..Placement::default() });
    let near = Vicinity::new(at, 256.0);
    report("256 m, where none fits", [time(|| cave.find_spots_near(&near, &roomy, 8, 0))]);
    let far = near.reached_by(Agent::Flyer { radius: 0.3 }, 200.0..=256.0);
    report("256 m in flight", [time(|| cave.find_spots_near(&far, &Placement::default(), 8, 0))]);
    let others = standing_places(cave, 40).into_iter();
    report("sound within 256 m", others.map(|source| time(|| cave.sound_path(source, at, 256.0))));
    report("explore, 128 m", [time(|| cave.clone().explore(at, 128.0))]);
}

fn time_map(cave: &CaveWorld, places: &[Vec3]) {
    for radius in [24.0, 64.0] {
        let (mut cave, mut calls, mut frames) = (cave.clone(), Vec::new(), Vec::new());
        for &eye in places {
            let (mut sweep, before) = (Sweep::default(), calls.len());
            loop {
                let mut copies = vec![(cave.clone(), sweep.clone()); 5];
                let mut spent = Vec::with_capacity(5);
                calls.push(time(|| {
                    let (mut cave, mut sweep) = copies.pop().unwrap();
                    cave.explore_some(&mut sweep, eye, radius);
                    spent.push(cave);
                }));
                if cave.explore_some(&mut sweep, eye, radius) {
                    break;
                }
            }
            frames.push((calls.len() - before) as f64);
        }
        report(&format!("explore_some, {radius} m"), calls);
        report("calls for a sweep", frames);
        let chunks = cave.map_chunks();
        for detail in [MapDetail::Coarse, MapDetail::Fine] {
            let drawn = chunks.iter().filter(|&&chunk| !cave.map_mesh(chunk, detail).is_empty());
            report(&format!("{detail:?} mesh"), drawn.map(|&chunk| time(|| cave.map_mesh(chunk, detail))));
        }
        let (points, with) =
            (chunks.iter().flat_map(|&it| cave.seen_points(it)).count(), cave.to_bytes(Form::Durable));
        cave.forget_map();
        println!("{points} points in {} bytes", with.len() - cave.to_bytes(Form::Durable).len());
    }
}

#[test]
#[ignore = "it measures time"]
fn time_is_level_in_a_world_ten_times_as_large() {
    let (small, large) = (IVec3::new(3, 2, 3), IVec3::new(10, 3, 6));
    let worlds = [small, large]
        .map(|size| endless(IVec3::new(4, 2, 4), GridBox::sized(IVec3::new(-1, 1 - size.y, -1), size)));
    let floors = Placement { clearance: 1.0, ..Placement::default() };
    let places = worlds[0].find_spots_in(Default::default(), &floors, 40, Seed(0)).unwrap();
    let places: Vec<Vec3> = places.iter().map(|spot| spot.position + spot.normal).collect();
    for cave in &worlds {
        println!("\n{} sectors, in milliseconds", cave.sectors().len());
        time_queries(cave, &places);
        time_map(cave, &places);
    }
    time_limits(&worlds[1]);
    let [small, large] = worlds.map(|cave| {
        let ambush = |at| Vicinity::new(at, 30.0).reached_by(Agent::default(), 15.0..=30.0).hidden_from([at]);
        places.iter().map(|&at| time(|| cave.find_spots_near(&ambush(at), &floors, 8, 0))).sum::<f64>()
    });
    assert!(large < 1.5 * small, "{large} ms for {small}");
}

#[test]
#[ignore = "it measures time"]
fn every_place_in_a_walkable_cave_has_an_ambush() {
    let recipe = Recipe::from_ron(include_str!("../../../../../assets/caves/walk.cave.ron")).unwrap();
    let (cave, agent) = (CaveWorld::generate(&recipe, 1).unwrap(), Agent::from(recipe.player));
    let reachable = Placement {
        reachable_from: Some("entrance".into()),
        reachable_by: Some(agent),
        ..Placement::default()
    };
    let near = cave.find_spots(&reachable, 40, 0).unwrap().into_iter().map(|spot| {
        let eye = spot.position + Vec3::Y;
        let ambush = Vicinity::new(eye, 30.0).reached_by(agent, 15.0..=30.0).hidden_from([eye]);
        time(|| assert_eq!(cave.find_spots_near(&ambush, &Placement::default(), 4, 0).unwrap().len(), 4))
    });
    report("\n4 spots in a walkable cave, hidden, 15 to 30 m on foot", near);
}
