//! Spots round a point.

use caves_core::{
    Medium, Vicinity,
    navigate::{Agent, Budget, Spot},
};

use super::*;

const BAT: Agent = Agent::Flyer { radius: 0.3 };
const TIGHT: Placement = Placement {
    on: Surface::Floor,
    clearance: 0.5,
    spacing: 0.0,
    depth: (0.0, 1.0),
    under: None,
    reachable_from: None,
    reachable_by: None,
};

fn all_near(cave: &CaveWorld, vicinity: &Vicinity) -> Vec<Spot> {
    cave.find_spots_near(vicinity, &TIGHT, usize::MAX, 0).unwrap()
}

fn is_in_room(room: Vec3, spot: &Spot) -> bool {
    (spot.position - room).abs().max_element() < 4.0
}

#[test]
fn they_are_the_spots_of_the_whole_cave_that_lie_in_range() {
    let cave = endless(IVec3::ONE, GridBox::sized(IVec3::new(-1, -2, -1), IVec3::splat(3)));
    let place = Placement { on: Surface::Any, spacing: 0.001, ..TIGHT };
    let everywhere = cave.find_spots(&place, usize::MAX, 0).unwrap();
    let sorted = |spots: Vec<Spot>| {
        let mut bits: Vec<_> = spots.iter().map(|spot| spot.position.to_array().map(f32::to_bits)).collect();
        bits.sort_unstable();
        bits
    };
    let mut found = 0;
    for center in standing_places(&cave, 6) {
        let near =
            cave.find_spots_near(&Vicinity::new(center, 11.0).beyond(3.0), &place, usize::MAX, 0).unwrap();
        let in_range = |spot: &&Spot| (3.0..=11.0).contains(&spot.position.distance(center));
        let (near, wanted) = (sorted(near), sorted(everywhere.iter().filter(in_range).copied().collect()));
        // The last round tries 99 in 100 of the wall's samples.
        let shared = near.iter().filter(|spot| wanted.binary_search(spot).is_ok()).count();
        assert!(shared * 100 >= 97 * near.len().max(wanted.len()), "{shared} of {}", wanted.len());
        found += shared;
    }
    assert!(found > 1000, "{found}");
}

#[test]
fn a_seed_gives_the_same_spots_however_much_else_is_loaded() {
    let mut cave = endless(IVec3::splat(2), GridBox::sized(IVec3::new(-1, -1, -1), IVec3::new(3, 2, 3)));
    let middle = Vec3::new(16.0, -16.0, 16.0);
    let center = standing_places(&cave, 500).into_iter().find(|at| at.distance(middle) < 14.0).unwrap();
    let vicinity = Vicinity::new(center, 15.0).reached_by(BAT, 0.0..=15.0);
    let spots =
        |cave: &CaveWorld, seed| cave.find_spots_near(&vicinity, &Placement::default(), 4, seed).unwrap();
    let before = spots(&cave, 1);
    cave.load_within(GridBox::sized(IVec3::new(2, -1, -1), IVec3::new(1, 2, 3)));
    assert_eq!((before.len(), &before), (4, &spots(&cave, 1)));
    assert_ne!(before, spots(&cave, 2));
}

#[test]
fn the_next_room_is_near_but_a_long_walk_until_the_wall_is_dug() {
    let mut cave = hairpin();
    let in_east = |cave: &CaveWorld, agent, distance| {
        let spots = all_near(cave, &Vicinity::new(WEST, 20.0).reached_by(agent, distance));
        spots.iter().filter(|spot| is_in_room(EAST, spot)).count()
    };
    for agent in [Agent::default(), BAT] {
        assert_eq!(in_east(&cave, agent, 0.0..=28.0), 0, "{agent:?}");
        assert!(in_east(&cave, agent, 30.0..=45.0) > 100, "{agent:?}");
    }
    let roosts = Vicinity::new(WEST, 20.0).reached_by(Agent::default(), 30.0..=45.0);
    let roosts = cave.find_spots_near(&roosts, &Placement { on: Surface::Ceiling, ..TIGHT }, 50, 0).unwrap();
    assert!(roosts.len() == 50 && roosts.iter().all(|spot| spot.position.x > 14.0));
    cave.dig(Brush::cuboid(WEST.midpoint(EAST), Vec3::splat(2.0))).unwrap();
    assert!(in_east(&cave, Agent::default(), 0.0..=16.0) > 100);
    assert_eq!(in_east(&cave, Agent::default(), 30.0..=45.0), 0);
}

#[test]
fn travel_is_as_long_as_the_path_that_is_found() {
    for (agent, tolerance) in [(Agent::default(), 0.08), (BAT, 0.12)] {
        let mut errors = Vec::new();
        for cave in (1..=3).map(natural) {
            for center in standing_places(&cave, 12) {
                let vicinity = Vicinity::new(center, 30.0).reached_by(agent, 19.8..=20.2);
                for spot in cave.find_spots_near(&vicinity, &Placement::default(), 5, 0).unwrap() {
                    let path = cave.find_path(center, spot.position, &agent, Budget::default()).unwrap();
                    errors.push((path.length() / 20.0 - 1.0).abs());
                }
            }
        }
        errors.sort_by(f32::total_cmp);
        let [median, most, worst] = [50, 95, 100].map(|percent| errors[(errors.len() - 1) * percent / 100]);
        println!("{agent:?}, {} spots: median {median}, 95 % {most}, worst {worst}", errors.len());
        assert!(errors.len() > 40 && most < tolerance);
    }
}

#[test]
fn lava_bars_the_way_unless_the_medium_allows_it() {
    let mut cave = hairpin();
    let pit = WEST + Vec3::new(0.0, -1.5, 10.0);
    cave.dig(Brush::sphere(pit + Vec3::Y * 5.0, 6.5)).unwrap();
    cave.pour(pit, cave.liquid_id("lava").unwrap(), 12.0).unwrap();
    for side in [-4.5, 4.5] {
        cave.fill(Brush::cuboid(pit + Vec3::X * side, Vec3::new(3.2, 12.0, 4.0))).unwrap();
    }
    let mut vicinity = Vicinity::new(WEST, 20.0).reached_by(Agent::default(), 0.0..=60.0);
    let reaches_east =
        |vicinity: &Vicinity| all_near(&cave, vicinity).iter().any(|spot| is_in_room(EAST, spot));
    assert!(!reaches_east(&vicinity));
    vicinity.travel.as_mut().unwrap().medium = Medium::Any;
    assert!(reaches_east(&vicinity));
}

#[test]
fn no_eye_sees_the_head_or_the_feet_of_what_is_hidden() {
    let (cave, mut hidden, mut exposed) = (natural(2), 0, 0);
    for eye in standing_places(&cave, 10) {
        let eyes = [eye, standing_places(&cave, 11)[10]];
        let is_seen = |spot: &Spot| {
            let foot = spot.position + spot.normal * 0.125;
            eyes.iter().any(|&eye| [0.0, 0.9, 1.8].iter().any(|&up| sees(&cave, eye, foot + Vec3::Y * up)))
        };
        let spots = all_near(&cave, &Vicinity::new(eye, 18.0).hidden_from(eyes));
        assert!(!spots.iter().any(is_seen));
        hidden += spots.len();
        exposed += all_near(&cave, &Vicinity::new(eye, 18.0)).iter().filter(|spot| is_seen(spot)).count();
    }
    assert!(hidden > 500 && exposed > 500, "{hidden} {exposed}");
}

#[test]
fn a_low_wall_hides_a_rat_and_not_a_troll() {
    let mut cave = hairpin();
    cave.fill(Brush::cuboid(WEST + Vec3::new(0.0, -1.5, -1.0), Vec3::new(5.0, 1.0, 0.5))).unwrap();
    let behind_it = |height| {
        let mut vicinity = Vicinity::new(WEST, 6.0).hidden_from([WEST + Vec3::Z * 3.0]);
        vicinity.height = height;
        all_near(&cave, &vicinity).iter().filter(|spot| is_in_room(WEST, spot)).count()
    };
    assert!(behind_it(0.3) > 10);
    assert_eq!(behind_it(2.5), 0);
}

#[test]
fn bad_input_is_refused_by_name_or_finds_nothing() {
    let (cave, near) = (hairpin(), Vicinity::new(WEST, 10.0));
    let refused = |vicinity: Vicinity| refused_field(cave.find_spots_near(&vicinity, &TIGHT, 1, 0));
    for bad in NO_NUMBERS.into_iter().chain([1e30]) {
        assert_eq!(refused(Vicinity::new(WEST.with_y(bad), 10.0)), "center");
        assert_eq!(refused(near.clone().hidden_from([WEST, Vec3::splat(bad)])), "eyes[1]");
    }
    for bad in NO_NUMBERS.into_iter().chain([-1.0, 257.0]) {
        assert_eq!(refused(Vicinity::new(WEST, bad)), "distance");
        assert_eq!(refused(near.clone().beyond(bad)), "distance");
        assert_eq!(refused(near.clone().reached_by(BAT, 0.0..=bad)), "travel.distance");
        assert_eq!(
            refused(near.clone().reached_by(Agent::Flyer { radius: bad }, 0.0..=9.0)),
            "travel.agent.radius"
        );
        let mut tall = near.clone();
        tall.height = bad;
        assert_eq!(refused(tall), "height");
    }
    assert_eq!(refused(near.clone().hidden_from([WEST; 257])), "eyes");
    let touring = Placement { reachable_from: Some("entrance".into()), reachable_by: Some(BAT), ..TIGHT };
    assert_eq!(refused_field(cave.find_spots_near(&near, &touring, 1, 0)), "reachable_by");

    let in_rock = Vicinity::new(WEST - Vec3::Y * 5.0, 10.0);
    assert!(!all_near(&cave, &in_rock).is_empty());
    assert_eq!(all_near(&cave, &in_rock.reached_by(BAT, 0.0..=50.0)), []);
    assert_eq!(all_near(&cave, &Vicinity::new(Vec3::splat(-1e9), 256.0).hidden_from([Vec3::splat(1e9)])), []);
    assert_eq!(all_near(&CaveWorld::new(cave.generator().clone()), &near), []);
}
