//! Queries give sound answers, and their work is bounded however large the cave is.

use caves_core::{
    Brush, CaveWorld, Generator, GridBox, Recipe, SectorCoord, Seed,
    glam::{IVec3, Vec3},
    tools::MAX_SLICE_SIDE,
};

fn endless() -> CaveWorld {
    let recipe =
        "(extent: Endless, sector_chunks: (1, 1, 1), levels: [(anchors: [], caverns: (wavelength: 9))])";
    CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 1).unwrap()
}

#[test]
fn the_player_starts_in_open_air_over_a_floor() {
    let mut lowered = 0;
    for (preset, seeds) in [("geode", 40), ("ice", 6), ("grotto", 6), ("endless", 20), ("mine", 6)] {
        let path = format!("{}/../../assets/caves/{preset}.cave.ron", env!("CARGO_MANIFEST_DIR"));
        let recipe = Recipe::from_ron(std::fs::read(path).unwrap()).unwrap();
        for seed in 0..seeds {
            let mut cave = CaveWorld::new(Generator::new(&recipe, seed).unwrap());
            cave.load_within(GridBox::sized(IVec3::ZERO, IVec3::ONE));
            let (entrance, start) = (
                cave.entrance().unwrap(),
                cave.sector(SectorCoord::default()).unwrap().survey().start.unwrap(),
            );
            let drop =
                cave.raycast(entrance, Vec3::NEG_Y, 64.0).unwrap().distance - recipe.player.height / 2.0;
            assert!((-0.05..=recipe.player.height).contains(&drop), "{preset} {seed} drops {drop} m");
            assert!(cave.distance_to_wall(entrance, 1.0) > 0.8 * recipe.player.radius, "{preset} {seed}");
            assert_eq!(cave.region_at(entrance), cave.region_at(start), "{preset} {seed}");
            lowered += usize::from(entrance != start);
        }
    }
    assert!(lowered > 10, "{lowered}");
}

#[test]
fn regions_that_are_remembered_follow_every_change() {
    let (mut cave, mut rng) = (endless(), Seed(2).rng());
    let mut point =
        move || Vec3::new(rng.between(-16.0, 32.0), rng.between(-32.0, 0.0), rng.between(-16.0, 32.0));
    let probes: Vec<Vec3> = (0..200).map(|_| point()).collect();
    let regions = |cave: &CaveWorld| probes.iter().map(|&at| cave.region_at(at)).collect::<Vec<_>>();
    // It makes the same changes, and is asked only through copies that have dropped all they knew.
    let mut unasked = cave.clone();
    for round in 0..120 {
        let (at, snapshot) = (point(), cave.clone());
        let before = regions(&cave);
        for cave in [&mut cave, &mut unasked] {
            match round % 5 {
                0 => drop(cave.dig(Brush::sphere(at, 3.0))),
                1 => drop(cave.fill(Brush::sphere(at, 4.0))),
                2 => cave.unload(cave.grid().sector_at(at)),
                3 => drop(probes.iter().any(|&probe| cave.enter(probe))),
                _ => cave.load_within(GridBox::sized(cave.grid().sector_at(at).0, IVec3::splat(2))),
            }
        }
        let (mut fresh, far) = (unasked.clone(), SectorCoord::new(50, 0, 0));
        fresh.load_within(GridBox::sized(far.0, IVec3::ONE));
        assert_eq!(regions(&cave), regions(&fresh), "round {round}");
        assert_eq!(regions(&snapshot), before, "round {round}");
    }
}

#[test]
fn a_map_stays_small_after_a_dig_far_out() {
    let mut cave = endless();
    let far = Vec3::new(20_008.0, -8.0, -19_992.0);
    cave.dig(Brush::sphere(far, 2.0)).unwrap();
    for (slice, middle) in [(cave.slice(-8.0), Vec3::new(8.0, -8.0, 8.0)), (cave.slice_around(far), far)] {
        let slice = slice.unwrap();
        // A dig loads the sectors beside its own.
        assert!(slice.width <= 96 && slice.height <= 96 && slice.origin.distance(middle) < 48.0);
    }
    cave.load_within(GridBox::sized(IVec3::new(-40, 0, 0), IVec3::new(80, 1, 1)));
    assert_eq!(cave.slice(-8.0).unwrap().width, MAX_SLICE_SIDE);
    assert!([f32::NAN, f32::INFINITY, 5.0].iter().all(|&y| cave.slice(y).is_none()));
}

#[test]
fn a_huge_box_of_samples_is_refused() {
    let cave = endless();
    for reach in [IVec3::splat(2000), IVec3::MAX] {
        let area = GridBox { min: -reach, max: reach };
        assert!(cave.samples(area).unwrap_err().to_string().contains("limit of 536870912 samples"));
        assert!(cave.slice_of(area.union(GridBox::sized(IVec3::ZERO, IVec3::splat(9000))), -8.0).is_err());
    }
    let (corner, empty) =
        (GridBox { min: IVec3::MAX, max: IVec3::MAX }, GridBox { min: IVec3::MAX, max: IVec3::MIN });
    assert_eq!((cave.samples(corner), cave.samples(empty)), (Ok(vec![u8::MAX]), Ok(vec![])));
    assert!(cave.slice_of(empty, -8.0).unwrap().pixels.is_empty());
}

#[test]
fn a_thing_is_rooted_until_its_rock_is_dug() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 1).unwrap();
    let hit = cave.raycast(cave.entrance().unwrap(), Vec3::NEG_Y, 64.0).unwrap();
    let rooted = |cave: &CaveWorld| {
        [0.0, 0.2, 0.6].map(|gap| cave.is_rooted(hit.position + hit.normal * gap, hit.normal))
    };
    assert_eq!(rooted(&cave), [true, true, false]);
    cave.dig(Brush::sphere(hit.position, 0.6)).unwrap();
    assert_eq!(rooted(&cave), [false; 3]);
}
