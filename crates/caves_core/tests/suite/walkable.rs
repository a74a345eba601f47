//! Levels that can be walked.

use caves_core::{
    Anchor, CaveWorld, Draft, Extent, Generator, GridBox, Level, Pipeline, Player, Recipe, SectorCoord, Seed,
    Shape, Unmet,
    glam::{IVec3, UVec3, Vec3, vec3},
    navigate::{Agent, Budget},
};

const WALK: &str = include_str!("../../../../assets/caves/walk.cave.ron");
const MINE: &str = include_str!("../../../../assets/caves/mine.cave.ron");
const HILLSIDE: &str = include_str!("../../../../assets/caves/hillside.cave.ron");

/// With no ways back, so that walkways alone must do.
fn walkable(mut recipe: Recipe) -> Recipe {
    recipe.levels.iter_mut().for_each(|level| (level.walkable, level.no_traps) = (true, false));
    recipe
}

/// Every route has a floor, and a search that knows nothing of the routes can walk between their ends.
fn assert_walkable(cave: &CaveWorld, walk: impl Fn(SectorCoord) -> bool) {
    let (seed, player) = (cave.generator().seed(), cave.generator().recipe().player);
    for sector in cave.sectors() {
        assert_eq!(sector.survey().unmet, [], "seed {seed}, sector {}", sector.coord());
        for route in sector.survey().routes.iter().filter(|_| walk(sector.coord())) {
            // Its very ends may be on the face of a sector that is not loaded.
            let on_face = |name: &str| usize::from(name.starts_with("portal"));
            let points = &route.points[on_face(&route.from)..route.points.len() - on_face(&route.to)];
            for &point in points {
                let floor = cave.raycast(point, Vec3::NEG_Y, player.height / 2.0 + 0.4);
                let slope = floor.map(|floor| floor.normal.angle_between(Vec3::Y).to_degrees());
                assert!(
                    slope.is_some_and(|slope| slope < player.max_slope),
                    "seed {seed}: {point} {floor:?}"
                );
            }
            assert_walks(cave, points[0], points[points.len() - 1]);
        }
    }
}

fn assert_walks(cave: &CaveWorld, from: Vec3, to: Vec3) {
    let Player { radius, height, max_slope } = cave.generator().recipe().player;
    let agent = Agent::Walker { radius, height, max_slope, max_step: 0.0 };
    let path = cave.find_path(from, to, &agent, Budget(u32::MAX));
    assert!(path.is_ok(), "seed {}: {from} to {to}: {path:?}", cave.generator().seed());
}

#[test]
fn shipped_recipes_can_be_walked_at_the_first_attempt() {
    let gentle = Recipe { player: Player { max_slope: 15.0, ..Player::default() }, ..Recipe::default() };
    let tiny = Recipe { player: Player { radius: 0.1, height: 0.3, max_slope: 10.0 }, ..Recipe::default() };
    for recipe in
        [Recipe::from_ron(WALK).unwrap(), Recipe::from_ron(MINE).unwrap(), Recipe::default(), gentle, tiny]
    {
        for seed in 0..6 {
            let cave =
                CaveWorld::generate(&Recipe { attempts: 1, ..walkable(recipe.clone()) }, seed).unwrap();
            assert_walkable(&cave, |_| true);
            let floor = cave.raycast(cave.entrance().unwrap(), Vec3::NEG_Y, 2.2).unwrap();
            assert!(floor.distance > recipe.player.height / 2.0 && floor.normal.y > 0.99, "{floor:?}");
        }
    }
}

#[test]
fn an_endless_cave_can_be_walked_through_every_portal() {
    let recipe = Recipe { extent: Extent::Endless, sector_chunks: UVec3::splat(2), ..Recipe::default() };
    for (seed, corner) in [(0, IVec3::NEG_ONE), (1, IVec3::new(300, -40, -500))] {
        let mut cave = CaveWorld::new(Generator::new(&walkable(recipe.clone()), seed).unwrap());
        cave.load(GridBox::sized(corner, IVec3::splat(2))).unwrap();
        assert_walkable(&cave, |_| true);
        for sector in cave.sectors() {
            let inner = sector
                .survey()
                .portals
                .iter()
                .filter(|portal| cave.sector(sector.coord() + portal.toward).is_some());
            for portal in inner {
                let path =
                    cave.find_path(portal.path[0], portal.path[2], &Agent::default(), Budget::default());
                assert!(path.unwrap().length() < 1.1 * portal.path[0].distance(portal.path[2]), "{portal:?}");
            }
        }
    }
}

#[test]
fn links_between_levels_can_be_walked() {
    let mut recipe = walkable(Recipe { levels: vec![Level::default(); 2], ..Recipe::default() }).resolved();
    recipe.levels[1].anchors = Some(vec![
        Anchor::new("a", vec3(50.0, -8.0, 50.0), 6.0),
        Anchor::new("b", vec3(12.0, -25.0, 9.0), 0.0),
    ]);
    recipe.levels[1].links = Some(Vec::new());
    recipe.levels[0]
        .links
        .as_mut()
        .unwrap()
        .extend([("exit".into(), "a".into()), ("exit".into(), "b".into())]);
    for seed in 0..4 {
        let cave = CaveWorld::generate(&recipe, seed).unwrap();
        assert_walkable(&cave, |_| true);
        cave.anchors().for_each(|anchor| assert_walks(&cave, cave.entrance().unwrap(), anchor.position));
    }
    for free in 0..2 {
        let mut recipe = recipe.clone();
        recipe.levels[free].walkable = false;
        assert_walkable(&CaveWorld::generate(&recipe, 0).unwrap(), |sector| sector.0.y != -(free as i32));
    }
}

#[test]
fn walkways_meet_the_ramp_that_leads_in_from_outdoors() {
    for seed in 0..2 {
        let cave = CaveWorld::generate(&walkable(Recipe::from_ron(HILLSIDE).unwrap()), seed).unwrap();
        assert_walkable(&cave, |_| true);
        cave.anchors().for_each(|anchor| assert_walks(&cave, cave.entrance().unwrap(), anchor.position));
    }
}

#[test]
fn a_tangle_of_links_can_be_walked() {
    for seed in 0..6 {
        let mut rng = Seed(seed).rng();
        let anchors = (0..9).map(|n| {
            let corner = vec3((n % 3) as f32, 0.0, (n / 3) as f32) * 20.0;
            let position =
                corner + vec3(rng.between(5.0, 15.0), rng.between(-28.0, -4.0), rng.between(5.0, 15.0));
            Anchor::new(n.to_string(), position, rng.between(1.0, 3.0))
        });
        let links = (0..9).flat_map(|n| [(4, n), (n, (n + 2) % 9)]).filter(|(from, to)| from != to);
        let level = Level {
            anchors: Some(anchors.collect()),
            links: Some(links.map(|(from, to)| (from.to_string(), to.to_string())).collect()),
            protected: Some(Vec::new()),
            ..Level::default()
        };
        let recipe = walkable(Recipe { levels: vec![level], ..Recipe::default() });
        assert_walkable(&CaveWorld::generate(&recipe, seed).unwrap(), |_| true);
    }
}

fn unmet_after(damage: impl Fn(&mut Draft, Vec3) + Send + Sync + 'static) -> Vec<Unmet> {
    let stage = move |draft: &mut Draft| damage(draft, draft.routes()[0].points[0]);
    let generator = Generator::new(&Recipe::from_ron(WALK).unwrap(), 0).unwrap();
    let sector =
        generator.with_pipeline(Pipeline::default().with(("damage", stage))).sector(SectorCoord::default());
    sector.unwrap().survey().unmet.clone()
}

#[test]
fn a_floor_that_a_later_stage_spoils_is_reported() {
    let pit = unmet_after(|draft, start| draft.carve(&Shape::Sphere { center: start, radius: 2.0 }));
    assert!(matches!(pit[..], [Unmet::NoFloor { .. }]), "{pit:?}");
    let tilted = unmet_after(|draft, start| {
        // A slope of 45° through the floor under the start.
        let floor = start - Vec3::Y * 1.15;
        draft.carve_with((start - 2.0, start + 2.0), |point| (floor - point).dot(vec3(0.7, 0.7, 0.0)));
    });
    assert!(matches!(tilted[..], [Unmet::TooSteep { .. }]), "{tilted:?}");
}

#[test]
fn a_level_too_small_for_its_slope_says_so() {
    let anchors =
        vec![Anchor::new("top", vec3(8.0, -4.0, 8.0), 2.0), Anchor::new("foot", vec3(8.0, -28.0, 8.0), 2.0)];
    let level = Level {
        anchors: Some(anchors),
        links: Some(vec![("top".into(), "foot".into())]),
        ..Level::default()
    };
    let level = Level {
        protected: Some(vec![caves_core::Protected::Walls(5.0)]),
        volume_percent: (0.0, 100.0),
        ..level
    };
    let recipe =
        Recipe { sector_chunks: UVec3::new(1, 2, 1), attempts: 1, levels: vec![level], ..Recipe::default() };
    let cave = CaveWorld::generate(&walkable(recipe), 0).unwrap();
    let unmet = &cave.sectors().next().unwrap().survey().unmet;
    assert!(matches!(unmet[..], [Unmet::NoRoute { .. }]), "{unmet:?}");
}
