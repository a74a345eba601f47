//! With `rock_falls`, a bounded cave starts with no rock in the air.

use caves_core::{
    CaveWorld, Draft, Generator, GridBox, Level, Pipeline, Protected, Recipe, Shape, Unmet,
    glam::{IVec3, UVec3, Vec3, vec3},
    tools::SOLID,
};

const MINE: &str = include_str!("../fixtures/release_0_1/mine.cave.ron");
const HILLSIDE: &str = include_str!("../fixtures/release_0_1/hillside.cave.ron");
const STEPS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

fn falling(mut recipe: Recipe) -> Recipe {
    recipe.levels.iter_mut().for_each(|level| level.rock_falls = true);
    recipe
}

fn staged(recipe: &Recipe, seed: u64, stage: impl Fn(&mut Draft) + Send + Sync + 'static) -> CaveWorld {
    let pipeline = Pipeline::default().with(("own", stage));
    let mut cave = CaveWorld::new(Generator::new(recipe, seed).unwrap().with_pipeline(pipeline));
    cave.load(cave.generator().sectors()).unwrap();
    cave
}

fn unmet(cave: &CaveWorld) -> Vec<Unmet> {
    cave.sectors().flat_map(|sector| sector.survey().unmet.clone()).collect()
}

/// The samples of rock that no chain of faces joins to the four sides or the bottom of the cave.
fn hanging(cave: &CaveWorld) -> Vec<IVec3> {
    let area = cave.loaded_samples().unwrap();
    let mut samples = cave.samples(area).unwrap();
    let size = area.size().as_usizevec3();
    let (row, slice) = (size.x, size.x * size.y);
    let is_side = |n: usize| {
        [0, row - 1].contains(&(n % row)) || n % slice < row || n < slice || n + slice >= samples.len()
    };
    let mut open: Vec<usize> = (0..samples.len()).filter(|&n| is_side(n)).collect();
    while let Some(n) = open.pop() {
        if samples.get(n).is_some_and(|&sample| sample >= SOLID) {
            samples[n] = 0;
            // A step off a side lands on another side, which is held anyway.
            open.extend([n + 1, n.wrapping_sub(1), n + slice, n.wrapping_sub(slice), n + row]);
            open.extend((n % slice >= row).then(|| n - row));
        }
    }
    (0..samples.len()).filter(|&n| samples[n] >= SOLID).map(|n| area.at(n)).collect()
}

#[test]
fn the_mine_has_rock_in_the_air_only_if_it_does_not_fall() {
    let mine = Recipe::from_ron(MINE).unwrap();
    let count = |recipe: &Recipe| {
        (0..6).filter(|&seed| !hanging(&CaveWorld::generate(recipe, seed).unwrap()).is_empty()).count()
    };
    assert!(count(&mine) >= 3);
    assert_eq!(count(&falling(mine)), 0);
}

#[test]
fn nothing_hangs_after_dripstone_or_under_the_sky() {
    for (recipe, seeds) in [(Recipe::default(), 0..3), (falling(Recipe::from_ron(HILLSIDE).unwrap()), 0..1)] {
        for seed in seeds {
            let cave = CaveWorld::generate(&recipe, seed).unwrap();
            assert_eq!((hanging(&cave), unmet(&cave)), (vec![], vec![]), "seed {seed}");
        }
    }
}

#[test]
fn ways_back_leave_nothing_hanging() {
    let mut recipe = Recipe::default();
    recipe.levels[0].no_traps = true;
    recipe.levels[0].dripstone.as_mut().unwrap().density = 1.0;
    (0..4).for_each(|seed| {
        assert_eq!(hanging(&CaveWorld::generate(&recipe, seed).unwrap()), [], "seed {seed}")
    });
}

#[test]
fn nothing_hangs_on_an_open_face_between_levels() {
    let mut level = Level { volume_percent: (60.0, 80.0), protected: Some(vec![]), ..Level::default() };
    level.caverns.wavelength = 10.0;
    let recipe =
        falling(Recipe { sector_chunks: UVec3::new(2, 1, 2), levels: vec![level; 3], ..Recipe::default() });
    for seed in 0..4 {
        let ball = |draft: &mut Draft, y| {
            let center = vec3(16.0, y, 16.0);
            draft.carve(&Shape::Sphere { center, radius: 5.0 });
            draft.fill(&Shape::Sphere { center, radius: 2.0 });
        };
        // Half of a ball on each side of the upper face.
        let cave = staged(&recipe, seed, move |draft| ball(draft, -16.0 * (1 + draft.coord().0.y) as f32));
        assert_eq!(hanging(&cave), [], "seed {seed}");
    }
}

#[test]
fn a_cleared_boulder_leaves_no_trace_and_a_protected_one_stays() {
    let (center, fixed) = (vec3(40.2, -16.1, 20.3), vec3(46.0, -16.0, 20.0));
    let level = Level {
        volume_percent: (0.0, 100.0),
        protected: Some(vec![Protected::Sphere { center: fixed, radius: 1.0 }]),
        ..Level::default()
    };
    let cave = staged(&falling(Recipe { levels: vec![level], ..Recipe::default() }), 0, move |draft| {
        draft.carve(&Shape::Sphere { center, radius: 11.0 });
        draft.fill(&Shape::Sphere { center, radius: 1.7 });
        draft.fill(&Shape::Sphere { center: fixed + Vec3::Y, radius: 1.0 });
    });
    let around = GridBox::sized(cave.grid().cell(center), IVec3::ONE).grown(7);
    assert!(cave.samples(around).unwrap().iter().all(|&sample| sample == 0));
    assert!(cave.is_solid(fixed + Vec3::Y * 1.5));
    assert!(hanging(&cave).iter().all(|&sample| cave.grid().position(sample).distance(fixed) < 2.1));
}

#[test]
fn clearing_does_not_move_the_walls_that_stay() {
    let mine = Recipe::from_ron(MINE).unwrap();
    let [before, after] =
        [mine.clone(), falling(mine)].map(|recipe| CaveWorld::generate(&recipe, 1).unwrap());
    let area = after.loaded_samples().unwrap();
    let changed: Vec<IVec3> = area.iter().filter(|&at| before.sample(at) != after.sample(at)).collect();
    assert!(!changed.is_empty());
    for at in changed {
        assert!(STEPS.iter().all(|&step| after.sample(at + step) < SOLID), "{at}");
    }
}

/// Carves all the rock but for the sides, and a skin round the routes.
fn strip(draft: &mut Draft) {
    let (min, max) = draft.bounds();
    let hall =
        Shape::Box { center: min.midpoint(max), half_size: (max - min) / 2.0 - 1.0, rotation: Vec3::ZERO };
    let floors: Vec<Vec3> =
        draft.routes().iter().flat_map(|route| &route.points).map(|&at| at - Vec3::Y).collect();
    draft.carve_with((min, max), |point| {
        let gap = floors.iter().map(|floor| floor.distance_squared(point)).fold(f32::MAX, f32::min).sqrt();
        hall.distance(point).max(2.0 - gap)
    });
}

#[test]
fn a_walkway_that_would_hang_is_propped_up() {
    let text = r#"(sector_chunks: (2, 1, 2), attempts: 1, levels: [(
        volume_percent: (0.0, 100.0), walkable: true, rock_falls: true, protected: [], worms: (wander: 1.0),
        anchors: [(name: "a", position: (9.0, -6.0, 9.0), open: true), (name: "b", position: (23.0, -7.0, 23.0))],
    )])"#;
    let mut recipe = Recipe::from_ron(text).unwrap();
    let cave = staged(&recipe, 0, strip);
    assert_eq!((hanging(&cave), unmet(&cave)), (vec![], vec![]));
    recipe.levels[0].rock_falls = false;
    assert!(hanging(&staged(&recipe, 0, strip)).len() > 300);
}

#[test]
fn a_room_that_would_hang_is_propped_up_and_rock_that_hangs_in_it_is_reported() {
    let made = |more: &str| {
        let text = format!(
            r#"(sector_chunks: (2, 1, 2), attempts: 1,
                rooms: [(name: "cell", shapes: [Air(Sphere(center: (0, 0, 0), radius: 2.5)), {more}])],
                levels: [(
                    volume_percent: (0.0, 100.0), rock_falls: true, protected: [], anchors: [],
                    rooms: [(pool: [("cell", 1)], position: (16.0, -8.0, 16.0))],
                )])"#
        );
        staged(&Recipe::from_ron(text).unwrap(), 0, |draft| {
            let (center, outside) =
                (vec3(16.0, -8.0, 16.0), |point: Vec3, half: Vec3| (point.abs() - half).max_element());
            draft.carve_with(draft.bounds(), |at| {
                outside(at - center, vec3(15.0, 7.0, 15.0)).max(3.3 - at.distance(center))
            });
        })
    };
    let cave = made("");
    assert_eq!((hanging(&cave), unmet(&cave)), (vec![], vec![]));
    assert!(cave.is_solid(vec3(16.0, -10.9, 16.0)));
    let cave = made("Rock(Sphere(center: (0, 0, 0), radius: 0.8))");
    assert!(
        hanging(&cave).is_empty() && matches!(unmet(&cave)[..], [Unmet::Custom { .. }]),
        "{:?}",
        unmet(&cave)
    );
}
