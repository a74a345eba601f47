//! With `no_traps`, the player can walk back from wherever they can walk or drop to.

use crate::length::run_length;
use caves_core::{
    CaveWorld, Draft, Extent, Generator, GridBox, Pipeline, Placement, Recipe, SectorCoord, Shape, Surface,
    Unmet,
    glam::{IVec3, Vec2, Vec3, vec3},
    navigate::{Agent, Budget, NoPath},
    tools::SOLID,
};

/// The halls and walkways of release 0.1's default, which has traps on nearly every seed.
fn halls(no_traps: bool) -> Recipe {
    let mut recipe = Recipe::from_ron(include_str!("../fixtures/release_0_1/default.cave.ron")).unwrap();
    (recipe.attempts, recipe.levels[0].no_traps, recipe.levels[0].rock_falls) = (1, no_traps, true);
    recipe
}

fn unmet(cave: &CaveWorld) -> Vec<Unmet> {
    cave.sectors().flat_map(|sector| sector.survey().unmet.clone()).collect()
}

fn walk(cave: &CaveWorld, from: Vec3, to: Vec3) -> Result<(), NoPath> {
    cave.find_path(from, to, &Agent::from(cave.generator().recipe().player), Budget(u32::MAX)).map(drop)
}

/// The middle of a player on floors that air joins to the entrance.
fn floors(cave: &CaveWorld, count: usize) -> Vec<Vec3> {
    let place = Placement {
        on: Surface::Floor,
        clearance: 1.0,
        reachable_from: Some("entrance".into()),
        ..Placement::default()
    };
    cave.find_spots(&place, count, 0).unwrap().iter().map(|spot| spot.position + Vec3::Y * 0.9).collect()
}

/// Where a player lands on gentle floor who runs off an edge near `from`.
fn drops(cave: &CaveWorld, from: Vec3) -> impl Iterator<Item = Vec3> {
    (0..16).filter_map(move |n| {
        let (heading, run) = (Vec2::from_angle(n as f32 * 0.8), 2.0 + (n % 2) as f32 * 2.0);
        let heading = vec3(heading.x, 0.0, heading.y);
        let is_clear =
            [0.0, 0.8].iter().all(|&up| cave.raycast(from + Vec3::Y * up, heading, run + 0.5).is_none());
        let floor = cave.raycast(from + heading * run, Vec3::NEG_Y, 64.0).filter(|_| is_clear)?;
        (floor.distance > 2.0 && floor.normal.y > 0.85).then_some(floor.position + Vec3::Y * 0.9)
    })
}

/// The floors a metre from `from` that are no higher than a step. The walker is warier of tight corners than
/// a player need be, and will not leave some.
fn sidesteps(cave: &CaveWorld, from: Vec3) -> impl Iterator<Item = Vec3> {
    let headings =
        (0..8).map(|n| Vec2::from_angle(n as f32 * 0.8)).map(|heading| vec3(heading.x, 0.0, heading.y));
    headings
        .filter(move |&heading| cave.raycast(from - Vec3::Y * 0.6, heading, 1.0).is_none())
        .map(move |heading| from + heading)
}

/// Whether the walker gets to the entrance from `from`, if need be after so many drops or sidesteps.
fn gets_back(cave: &CaveWorld, from: Vec3, leaps: u32) -> bool {
    walk(cave, from, cave.entrance().unwrap()).is_ok()
        || leaps > 0
            && sidesteps(cave, from).chain(drops(cave, from)).any(|next| gets_back(cave, next, leaps - 1))
}

/// How many drops from floor that can be walked to were tried, and those with no way back.
fn stranded(cave: &CaveWorld) -> (usize, Vec<Vec3>) {
    let routes =
        cave.sectors().flat_map(|sector| &sector.survey().routes).flat_map(|route| route.points.clone());
    let walked =
        floors(cave, 60).into_iter().filter(|&floor| gets_back(cave, floor, 0)).chain(routes.step_by(6));
    let landings = walked.flat_map(|from| drops(cave, from).take(1));
    let landings: Vec<Vec3> = landings.filter(|&landing| walk(cave, landing, landing).is_ok()).collect();
    (landings.len(), landings.into_iter().filter(|&landing| !gets_back(cave, landing, 2)).collect())
}

#[test]
fn the_walker_finds_a_way_back_from_every_drop_and_to_most_floors() {
    let (mut tried, mut trapped_without) = (0, 0);
    let seeds = run_length(5, 8);
    for seed in 0..seeds as u64 {
        let cave = CaveWorld::generate(&halls(true), seed).unwrap();
        let (drops, trapped) = stranded(&cave);
        assert_eq!((trapped, unmet(&cave)), (vec![], vec![]), "seed {seed}");
        tried += drops;
        trapped_without += stranded(&CaveWorld::generate(&halls(false), seed).unwrap()).1.len();
        let floors = floors(&cave, 50);
        let joined = floors.iter().filter(|&&floor| gets_back(&cave, floor, 0)).count();
        assert!(joined * 10 >= floors.len() * 9, "seed {seed}: {joined} of {}", floors.len());
    }
    assert!(8 * tried >= 50 * seeds && 8 * trapped_without >= 20 * seeds, "{tried} {trapped_without}");
}

#[test]
fn mends_leave_sealed_caves_and_protected_rock_alone() {
    let mut sealed = 0;
    for seed in 0..4 {
        let [before, after] =
            [false, true].map(|no_traps| CaveWorld::generate(&halls(no_traps), seed).unwrap());
        let (area, mut changed) = (after.loaded_samples().unwrap(), 0);
        let samples = before.samples(area).unwrap().into_iter().zip(after.samples(area).unwrap());
        for (n, (old, new)) in
            samples.enumerate().filter(|(n, (old, new))| old != new || *old == 0 && n % 97 == 0)
        {
            let at = after.grid().position(area.at(n));
            assert!(new >= SOLID || !after.is_protected(at), "seed {seed}: {at}");
            changed += usize::from(old != new);
            if before.region_at(at).is_some_and(|region| !region.open) && old == 0 {
                assert!(after.region_at(at).is_some_and(|region| !region.open), "seed {seed}: {at}");
                sealed += 1;
            }
        }
        assert!(changed > 0);
    }
    assert!(sealed > 0);
}

#[test]
fn the_way_back_leads_up_through_the_levels() {
    let mut level = Recipe::default().levels.remove(0);
    level.fallen_blocks = None;
    let mut recipe = Recipe { levels: vec![level; 2], ..Recipe::default() };
    recipe.levels.iter_mut().for_each(|level| level.no_traps = true);
    for seed in 0..2 {
        let cave = CaveWorld::generate(&recipe, seed).unwrap();
        assert_eq!((stranded(&cave).1, unmet(&cave)), (vec![], vec![]), "seed {seed}");
        let lower: Vec<Vec3> = floors(&cave, 60).into_iter().filter(|floor| floor.y < -32.0).collect();
        let joined = lower.iter().filter(|&&floor| gets_back(&cave, floor, 0)).count();
        assert!(
            lower.len() > 10 && joined * 10 >= lower.len() * 9,
            "seed {seed}: {joined} of {}",
            lower.len()
        );
    }
}

#[test]
fn an_endless_sector_is_joined_to_its_portals_and_keeps_its_faces() {
    let coord = SectorCoord::new(3, -2, -5);
    let [before, after] = [false, true].map(|no_traps| {
        let mut recipe = Recipe { extent: Extent::Endless, attempts: 1, ..Recipe::default() };
        recipe.levels[0].no_traps = no_traps;
        let mut cave = CaveWorld::new(Generator::new(&recipe, 1).unwrap());
        cave.load(GridBox::sized(coord.0, IVec3::ONE)).unwrap();
        cave
    });
    assert!(!unmet(&after).iter().any(|unmet| !matches!(unmet, Unmet::Volume { .. })));
    let area = after.loaded_samples().unwrap();
    for at in area.iter().filter(|&at| !area.grown(-1).contains(at)) {
        assert_eq!(before.sample(at), after.sample(at), "{at}");
    }
    let walked = |cave: &CaveWorld| {
        let portal = cave.sector(coord).unwrap().survey().portals[0].path[0];
        let place = Placement { on: Surface::Floor, clearance: 1.0, ..Placement::default() };
        let spots = cave.find_spots(&place, 50, 0).unwrap();
        spots.iter().filter(|spot| walk(cave, spot.position + Vec3::Y * 0.9, portal).is_ok()).count()
    };
    assert!(
        walked(&after) >= 42 && walked(&after) > walked(&before),
        "{} {}",
        walked(&before),
        walked(&after)
    );
}

#[test]
fn mends_go_round_rooms() {
    let example =
        include_str!("../../../../docs/rooms.md").split("```").nth(1).unwrap().trim_start_matches("ron");
    let example = Recipe::from_ron(example).unwrap();
    let mut met = 0;
    for seed in 0..4 {
        let [before, after] = [false, true].map(|no_traps| {
            let mut recipe = Recipe { rooms: example.rooms.clone(), ..halls(no_traps) };
            recipe.levels[0].rooms = example.levels[0].rooms.clone();
            CaveWorld::generate(&recipe, seed).unwrap()
        });
        for room in &after.sectors().next().unwrap().survey().rooms {
            let near = GridBox::sized(after.grid().cell(room.pose.position), IVec3::ONE).grown(16);
            let mut inside = near.iter().filter(|&at| room.contains(after.grid().position(at)));
            assert!(inside.all(|at| before.sample(at) == after.sample(at)), "seed {seed}: {}", room.name);
        }
        if unmet(&before).is_empty() {
            assert_eq!((stranded(&after).1, unmet(&after)), (vec![], vec![]), "seed {seed}");
            met += 1;
        }
    }
    assert!(met >= 2);
}

/// Solid rock but for a hall with a level floor at -8 m, which holds the entrance, and `pit`.
fn hall_with(pit: Shape, protected: &str, anchors: &str) -> CaveWorld {
    let text = format!(
        r#"(sector_chunks: (2, 2, 2), attempts: 1, levels: [(
            caverns: (threshold: Fixed(1.0)), volume_percent: (0.0, 100.0), no_traps: true, protected: [{protected}],
            anchors: [(name: "entrance", position: (6.0, -6.5, 6.0), radius: 1.2, open: true), {anchors}],
            links: [], worms: (wander: 0.0),
        )])"#
    );
    let stage = move |draft: &mut Draft| {
        draft.carve(&Shape::Box {
            center: vec3(16.0, -5.5, 16.0),
            half_size: vec3(13.0, 2.5, 13.0),
            rotation: Vec3::ZERO,
        });
        draft.carve(&pit);
    };
    let pipeline = Pipeline::default().with_before("anchors", ("hall", stage)).unwrap();
    let mut cave =
        CaveWorld::new(Generator::new(&Recipe::from_ron(text).unwrap(), 0).unwrap().with_pipeline(pipeline));
    cave.load(cave.generator().sectors()).unwrap();
    cave
}

fn shaft(radius: f32, depth: f32) -> Shape {
    Shape::Capsule { start: vec3(16.0, -7.0, 16.0), end: vec3(16.0, radius - 8.0 - depth, 16.0), radius }
}

#[test]
fn a_deep_pit_gets_a_way_out_and_a_small_one_is_filled() {
    let deep = hall_with(shaft(4.0, 16.0), "", "");
    let floor = deep.raycast(vec3(16.0, -19.5, 16.0), Vec3::NEG_Y, 5.0).unwrap();
    assert!(floor.position.y < -21.0 && unmet(&deep).is_empty(), "{floor:?} {:?}", unmet(&deep));
    assert_eq!(walk(&deep, floor.position + Vec3::Y, deep.entrance().unwrap()), Ok(()));

    let small = hall_with(shaft(1.0, 3.0), "", "");
    let floor = small.raycast(vec3(16.0, -6.0, 16.0), Vec3::NEG_Y, 8.0).unwrap();
    assert!((floor.position.y + 8.0).abs() < 0.5 && unmet(&small).is_empty(), "{floor:?}");
}

#[test]
fn a_pit_that_can_be_neither_cut_nor_filled_is_reported() {
    let walls =
        [(0.0, 0.0, 14.0, 32.0), (18.0, 0.0, 32.0, 32.0), (0.0, 0.0, 32.0, 14.0), (0.0, 18.0, 32.0, 32.0)];
    let walls =
        walls.map(|(a, b, c, d)| format!("Box(min: ({a:?}, -32.0, {b:?}), max: ({c:?}, -8.0, {d:?}))"));
    let cave = hall_with(
        shaft(2.0, 16.0),
        &walls.join(","),
        r#"(name: "well", position: (16.0, -22.0, 16.0), radius: 1.5)"#,
    );
    let [Unmet::Trapped { percent, at }] = unmet(&cave)[..] else { panic!("{:?}", unmet(&cave)) };
    assert!(percent > 0.0 && percent < 20.0 && at.distance(vec3(16.0, -23.0, 16.0)) < 3.0, "{percent} {at}");
}

/// Saves hold only a recipe and a seed, so this must never change. Nor may the walker that places are judged by.
#[test]
fn mended_caves_are_pinned() {
    let hashes = [0, 2].map(|seed| CaveWorld::generate(&halls(true), seed).unwrap().sample_hash());
    assert_eq!(hashes, [14_882_790_697_081_564_280, 14_280_097_243_609_877_420]);
}
