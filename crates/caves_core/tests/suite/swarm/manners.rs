//! What crawlers, jumpers and diggers can do that walkers cannot, by a path and by a field.

use caves_core::{
    Medium, Placement,
    navigate::{Budget, NoPath, Path},
};

use super::*;

fn path(cave: &CaveWorld, agent: Agent, from: Vec3, to: Vec3) -> Result<Path, NoPath> {
    cave.find_path(from, to, &agent, Budget::default())
}

fn along(path: &Path) -> impl Iterator<Item = Vec3> {
    (0..=(path.length() * 10.0) as u32).map(|n| path.point_at(n as f32 / 10.0).unwrap())
}

#[test]
fn a_crawler_goes_up_a_wall_and_along_the_roof_upside_down() {
    let (cave, roof) = (hall(), vec3(16.0, FLOOR + 9.7, 16.0));
    let trip = Trip::between(&cave, CRAWLER, roof.with_y(FLOOR + 0.3), roof);
    assert!(trip.end == Pursuit::Arrived && (32.0..38.0).contains(&trip.length()), "{}", trip.length());
    assert!(trip.points().all(|point| (0.1..0.9).contains(&cave.distance_to_wall(point, 2.0))));
    let ups: Vec<Vec3> = trip.creatures.iter().map(Creature::up).collect();
    assert!(ups[30].y > 0.99 && ups[ups.len() / 2].y.abs() < 0.1 && ups[ups.len() - 1].y < -0.99);
    assert!(ups.windows(2).all(|pair| pair[0].dot(pair[1]) > 0.95));
    assert!(field(&cave, &FieldPlan::new(CRAWLER), &[WEST]).heading(roof).unwrap().up.y < -0.99);

    let path = path(&cave, CRAWLER, roof.with_y(FLOOR + 0.3), roof).unwrap();
    assert!((30.0..37.0).contains(&path.length()), "{}", path.length());
    assert!(along(&path).all(|point| (0.2..1.5).contains(&cave.distance_to_wall(point, 2.0))));
}

#[test]
fn a_wide_crawler_keeps_its_own_distance_from_the_rock() {
    let (cave, roof) = (hall(), vec3(16.0, FLOOR + 8.8, 16.0));
    let trip = Trip::between(&cave, Agent::Crawler { radius: 1.2 }, roof.with_y(FLOOR + 1.2), roof);
    assert_eq!(trip.end, Pursuit::Arrived);
    assert!(trip.points().all(|point| (0.5..2.2).contains(&cave.distance_to_wall(point, 3.0))));
}

#[test]
fn a_jumper_drops_off_a_ledge_that_it_cannot_jump_back_up() {
    let mut cave = hall();
    cave.fill(block(vec3(0.0, -15.0, 0.0), vec3(16.0, FLOOR + 3.0, 32.0))).unwrap();
    let top = WEST + Vec3::Y * 3.0;
    let cases = [
        (WALKER, top, EAST, false),
        (jumper(0.0, 2.5, 3.0), top, EAST, false),
        (jumper(0.0, 3.5, 3.0), top, EAST, true),
        (jumper(2.5, 3.5, 3.0), EAST, top, false),
        (jumper(3.5, 3.5, 3.0), EAST, top, true),
    ];
    for (agent, from, to, arrives) in cases {
        let (trip, path) = (Trip::between(&cave, agent, from, to), path(&cave, agent, from, to));
        assert_eq!(trip.end, if arrives { Pursuit::Arrived } else { Pursuit::Blocked }, "{agent:?}");
        assert_eq!(path.is_ok(), arrives, "{agent:?}");
        assert!(!trip.is_ever_in_rock(&cave));
        assert!(path.iter().flat_map(along).all(|point| cave.distance_to_wall(point, 1.0) > 0.25));
    }
}

#[test]
fn a_jumper_clears_a_gap_that_is_narrower_than_its_leap() {
    let mut cave = hall();
    cave.dig(block(vec3(14.5, FLOOR - 12.0, 3.0), vec3(17.5, FLOOR + 1.0, 29.0))).unwrap();
    assert_eq!(Trip::between(&cave, jumper(0.0, 1.0, 3.0), WEST, EAST).end, Pursuit::Blocked);
    let trip = Trip::between(&cave, jumper(0.0, 1.0, 5.0), WEST, EAST);
    assert_eq!(trip.end, Pursuit::Arrived);
    assert!(
        trip.points().filter(|point| (15.0..17.0).contains(&point.x)).all(|point| point.y > WEST.y + 0.3)
    );
}

#[test]
fn a_digger_goes_through_soft_rock_round_costly_rock_and_never_into_what_is_too_hard() {
    let digger = |power, rock_cost| Agent::Digger { radius: 0.3, power, rock_cost };
    let cases = [
        ("soft", digger(None, 5.0), true),
        ("hard", digger(None, 5.0), false),
        ("hard", digger(None, 0.1), true),
    ];
    for (material, agent, digs) in cases {
        let mut cave = hall();
        let id = cave.material_id(material).unwrap();
        cave.fill(wall(25.0, 12.0)).unwrap();
        cave.paint(block(vec3(14.0, -32.0, 0.0), vec3(18.0, 0.0, 26.0)), id).unwrap();
        let (trip, path) = (Trip::between(&cave, agent, WEST, EAST), path(&cave, agent, WEST, EAST).unwrap());
        assert_eq!(trip.end, Pursuit::Arrived);
        assert_eq!([trip.length() < 25.0, path.length() < 25.0], [digs; 2], "{material} {agent:?}");
        assert!(!digs || trip.is_ever_in_rock(&cave));
    }
    let mut cave = hall();
    cave.fill(wall(32.0, 12.0)).unwrap();
    cave.paint(block(vec3(15.5, -33.0, -1.0), vec3(16.5, 1.0, 33.0)), cave.material_id("hard").unwrap())
        .unwrap();
    let stopped = Trip::between(&cave, digger(Some(3.0), 0.1), WEST, EAST);
    assert!(stopped.end == Pursuit::Blocked && stopped.points().all(|point| point.x < 15.5));
    assert!(matches!(path(&cave, digger(Some(3.0), 0.1), WEST, EAST), Err(NoPath::Unreachable { .. })));
    let buried = EAST.with_y(FLOOR - 8.0);
    assert!(Trip::between(&cave, digger(None, 0.1), WEST, buried).last().distance(buried) < 1.1);
    assert_eq!(path(&cave, digger(None, 0.1), WEST, buried).unwrap().points.last(), Some(&buried));
}

#[test]
fn a_far_path_loads_what_it_needs_for_itself_alone() {
    let recipe = Recipe::from_ron("(sector_chunks: (2, 1, 2), extent: Endless)").unwrap();
    let cave = CaveWorld::generate(&recipe, 3).unwrap();
    let (from, coord) = (cave.entrance().unwrap(), caves_core::SectorCoord::new(3, 0, -2));
    let mut elsewhere = cave.clone();
    elsewhere.load_within(caves_core::GridBox { min: coord.0 - 1, max: coord.0 + 1 });
    let to = elsewhere.sector(coord).unwrap().survey().start.unwrap() + cave.grid().level_origin(coord);
    let far = |to| cave.find_far_path(Medium::default(), from, to, &FLYER, Budget::default());
    assert_eq!(path(&cave, FLYER, from, to), Err(NoPath::NoGoal));
    assert!(far(to).unwrap().points.last().unwrap().distance(to) < 1.0);
    assert_eq!(cave.sectors().len(), 1);
    assert_eq!(far(to.with_x(60_000.0).with_z(60_000.0)), Err(NoPath::TooFar));
    assert!(matches!(far(Vec3::NAN), Err(NoPath::NotFinite { .. })));
}

#[test]
fn a_recipe_places_props_by_walkers_and_flyers_alone() {
    let recipe =
        r#"(levels: [(props: [(place: (reachable_from: "entrance", reachable_by: Crawler(radius: 0.3)))])])"#;
    let error = Recipe::from_ron(recipe)
        .map_err(|it| it.to_string())
        .and_then(|it| it.validate().map_err(|it| it.to_string()));
    assert!(error.unwrap_err().contains("`Walker` or a `Flyer`"));
    let cave = CaveWorld::generate(&Recipe::default(), 1).unwrap();
    let by = |agent| Placement {
        reachable_from: Some("entrance".into()),
        reachable_by: Some(agent),
        ..Placement::default()
    };
    assert_eq!(cave.find_spots(&by(CRAWLER), 5, 0).unwrap().len(), 5);
    assert!(cave.find_spots(&by(DIGGER), 5, 0).is_err());
}
