//! What generation promises, through the public API.

use caves_core::{glam::Vec3, tools::*, *};

fn preset(name: &str) -> Recipe {
    Recipe::from_ron(std::fs::read(format!("../../assets/caves/{name}.cave.ron")).unwrap()).unwrap()
}

fn ron(text: &str) -> Recipe {
    Recipe::from_ron(text).unwrap()
}

/// Everything that a seed decides.
fn fingerprint(recipe: &Recipe, seed: u64) -> (u64, String) {
    summary(&CaveWorld::generate(recipe, seed).unwrap())
}

fn summary(cave: &CaveWorld) -> (u64, String) {
    let found = cave
        .sectors()
        .map(|sector| format!("{:?}{:?}{:?}", sector.veins(), sector.props(), sector.survey().routes));
    let meshes = cave.meshes(View::Drawn).into_iter().take(4).map(|mesh| format!("{mesh:?}"));
    (cave.sample_hash(), found.chain(meshes).collect())
}

#[test]
fn every_thread_count_and_instruction_set_gives_the_same_cave() {
    for recipe in [Recipe::default(), preset("mine"), preset("endless")] {
        let expected = fingerprint(&recipe, 7);
        for (threads, limit) in
            [(1, SimdLimit::Sse2), (2, SimdLimit::Sse4), (16, SimdLimit::Avx2), (1, SimdLimit::Best)]
        {
            limit.apply();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| fingerprint(&recipe, 7)) == expected, "{threads} threads, {limit:?}");
        }
    }
}

#[test]
fn shipped_recipes_meet_their_checks_and_join_their_links() {
    for recipe in [Recipe::default(), preset("mine")] {
        for seed in 0..40 {
            let cave = CaveWorld::generate(&recipe, seed).unwrap();
            for (sector, level) in cave.sectors().zip(&cave.generator().recipe().levels) {
                assert_eq!(sector.survey().unmet, [], "seed {seed}");
                assert!((level.volume_percent.0..=level.volume_percent.1).contains(&sector.air_percent()));
                assert!(sector.regions().all(|region| region.samples >= 64));
                for (from, to) in level.links() {
                    let anchors = &sector.survey().anchors;
                    let region = |name: &String| {
                        cave.region_at(anchors.iter().find(|anchor| anchor.name == *name).unwrap().position)
                            .unwrap()
                    };
                    assert!(region(from).open && region(from) == region(to), "seed {seed}");
                }
            }
        }
    }
}

#[test]
fn veins_keep_their_distance_and_sit_on_walls() {
    let cave =
        CaveWorld::generate(&ron("(sector_chunks: (6, 2, 6), levels: [(caverns: (depth_bias: 0))])"), 1)
            .unwrap();
    let veins = cave.sectors().next().unwrap().veins();
    for (n, vein) in veins.iter().enumerate() {
        assert!(veins[..n].iter().all(|other| other.position.distance(vein.position) >= 3.0));
        assert!(
            cave.is_solid(vein.position - vein.normal * 0.125)
                && !cave.is_solid(vein.position + vein.normal * 0.125)
        );
        assert!((3..=6).contains(&vein.crystals()));
    }
}

#[test]
fn veins_thicken_with_depth() {
    // The same walls with an even density say how much wall is deep.
    let deep_over_shallow = |density: &str| {
        let recipe = ron(&format!("(sector_chunks: (6, 2, 6), levels: [(veins: (density: {density}))])"));
        let mut counts = [0.0; 2];
        for seed in 0..10 {
            let sector = Generator::new(&recipe, seed).unwrap().sector(SectorCoord::default()).unwrap();
            sector.veins().iter().for_each(|vein| counts[usize::from(vein.position.y < -16.0)] += 1.0);
        }
        counts[1] / counts[0]
    };
    // The halves' mean densities are 0.18 and 0.1, less what the tapered top and floor and the spacing take.
    let gain: f32 = deep_over_shallow("(0.06, 0.22)") / deep_over_shallow("(0.14, 0.14)");
    assert!((1.4..1.9).contains(&gain), "{gain}");
}

#[test]
fn a_threshold_that_auto_picked_gives_the_same_cave_when_fixed() {
    let mut recipe = Recipe::default();
    let auto = CaveWorld::generate(&recipe, 3).unwrap();
    let survey = auto.sectors().next().unwrap().survey();
    recipe.levels[0].caverns.threshold = Threshold::Fixed(survey.threshold);
    let fixed = CaveWorld::generate(&recipe, 3).unwrap();
    assert!((fixed.sectors().next().unwrap().air_percent() - survey.volume_percent).abs() < 0.05);
}

#[test]
fn a_check_that_cannot_be_met_is_retried_and_then_reported() {
    let survey =
        |text| CaveWorld::generate(&ron(text), 0).unwrap().sectors().next().unwrap().survey().clone();
    let solid = survey("(levels: [(caverns: (threshold: Fixed(0.95)))])");
    assert!(solid.attempts == 5 && matches!(solid.unmet[..], [Unmet::Volume { least: 12.0, .. }]));
    let split = survey("(attempts: 1, levels: [(protected: [Box(min: (30, -40, -9), max: (34, 9, 70))])])");
    assert_eq!(split.unmet, [Unmet::NoRoute { from: "entrance".into(), to: "hall".into() }]);
}

#[test]
fn a_tunnel_goes_round_protected_rock_and_a_stage_cannot_block_it_unnoticed() {
    let recipe = ron("(levels: [(protected: [Box(min: (30, -40, -9), max: (34, 9, 50))])])");
    let cave = CaveWorld::generate(&recipe, 0).unwrap();
    let survey = cave.sectors().next().unwrap().survey();
    assert!(survey.unmet.is_empty() && survey.routes[0].points.iter().any(|point| point.z > 50.0));

    let rockfall = ("rockfall", |draft: &mut Draft| {
        draft.fill(&Shape::Sphere { center: draft.routes()[0].points[20], radius: 0.6 })
    });
    let generator = Generator::new(&recipe, 0).unwrap().with_pipeline(Pipeline::default().with(rockfall));
    assert!(matches!(
        generator.sector(SectorCoord::default()).unwrap().survey().unmet[..],
        [Unmet::TooTight { .. }]
    ));
}

#[test]
fn a_link_to_the_next_level_passes_through_the_floor_and_opens_it() {
    let recipe = ron(r#"(sector_chunks: (2, 2, 2), levels: [
        (anchors: [(name: "top", position: (8, -6, 8), open: true)], links: [("top", "deep")]),
        (anchors: [(name: "deep", position: (24, -20, 24))], caverns: (wavelength: 12)),
    ])"#);
    for seed in 0..10 {
        let cave = CaveWorld::generate(&recipe, seed).unwrap();
        assert!(cave.sectors().all(|sector| sector.survey().unmet.is_empty()));
        let region = cave.region_at(Vec3::new(24.0, -52.0, 24.0)).unwrap();
        assert!(region.open && Some(region) == cave.region_at(Vec3::new(8.0, -6.0, 8.0)));
    }
}

#[test]
fn a_cave_with_no_anchors_still_has_an_open_place_to_start() {
    let cave = CaveWorld::generate(&ron("(levels: [(anchors: [])])"), 0).unwrap();
    assert!(cave.region_at(cave.entrance().unwrap()).unwrap().open);
}

#[test]
fn a_generator_that_remembers_skips_stages_and_gives_the_same_cave() {
    let changes: [(fn(&mut Level), &str); 7] = [
        (|level| level.veins.spacing += 1.0, "veins"),
        (|level| level.worms.wander += 1.0, "side tunnels"),
        (|level| level.dripstone.iter_mut().for_each(|dripstone| dripstone.density /= 2.0), ""),
        (|level| level.side_tunnels.iter_mut().for_each(|tunnels| tunnels.join_percent /= 2.0), ""),
        (|level| level.worms.wavelength += 3.0, "side tunnels"),
        (|level| level.worms.radius.1 += 0.2, "ground"),
        (|level| level.caverns.depth_bias += 0.1, "ground"),
    ];
    for mut recipe in
        [Recipe::default(), preset("hillside"), preset("dungeon"), preset("endless"), preset("mine")]
    {
        let first = Generator::new(&recipe, 1).unwrap();
        let mut previous = first.clone().remembering(&first);
        previous.sector(SectorCoord::default()).unwrap();
        for (change, resumed_at) in changes {
            change(&mut recipe.levels[0]);
            previous = Generator::new(&recipe, 1).unwrap().remembering(&previous);
            let mut cave = CaveWorld::new(previous.clone());
            cave.load_within(previous.level_sectors());
            assert!(summary(&cave) == fingerprint(&recipe, 1), "{resumed_at}");
            let survey = cave.sectors().next().unwrap().survey();
            let skipped = survey.times.iter().take_while(|stage| stage.name != resumed_at);
            assert!(
                resumed_at.is_empty()
                    || survey.attempts > 1
                    || skipped.map(|stage| stage.time).all(|time| time.is_zero())
            );
        }
    }
}

/// Whatever setting changes, on either of two levels that share a face, a remembered draft is never stale.
#[test]
fn a_generator_that_remembers_notices_any_setting() {
    let level = "flat_floors: (), automaton: (fill: 0.55), side_tunnels: (), dripstone: (), props: [()], protected: [Walls(1)]";
    let text =
        format!("(sector_chunks: (2, 1, 2), attempts: 1, levels: [({level}), ({level}, walkable: true)])");
    let mut recipe = serde_json::to_value(ron(&text).resolved()).unwrap();
    let mut places = Vec::new();
    find_settings(&recipe, String::new(), &mut places);
    let first = Generator::new(&ron(&text), 1).unwrap();
    let (mut previous, mut tried) = (first.clone().remembering(&first), 0);
    let made = |generator: &Generator| {
        let mut cave = CaveWorld::new(generator.clone());
        cave.load_within(generator.level_sectors());
        let found =
            |it: &Sector| format!("{:?}", (it.veins(), it.props(), &it.survey().routes, &it.survey().unmet));
        (cave.sample_hash(), cave.sectors().map(found).collect::<String>())
    };
    made(&previous);
    for place in places {
        let mut changed = recipe.clone();
        let value = changed.pointer_mut(&place).unwrap();
        *value = match (value.as_bool(), value.as_u64()) {
            (Some(on), _) => (!on).into(),
            (_, Some(whole)) => (whole + 1).into(),
            _ => (value.as_f64().unwrap() * 0.9).into(),
        };
        let Ok(fresh) = Generator::new(&serde_json::from_value(changed.clone()).unwrap(), 1) else {
            continue;
        };
        previous = fresh.clone().remembering(&previous);
        assert!(made(&previous) == made(&fresh), "{place}");
        // Switches and counts are put back, so that every stage keeps some work to do.
        match recipe.pointer(&place).unwrap().is_f64() {
            true => recipe = changed,
            false => {
                previous = Generator::new(&serde_json::from_value(recipe.clone()).unwrap(), 1)
                    .unwrap()
                    .remembering(&previous);
                made(&previous);
            }
        }
        tried += 1;
    }
    assert!(tried > 100, "{tried}");
}

/// The JSON pointer of every number and switch under `value`.
fn find_settings(value: &serde_json::Value, place: String, places: &mut Vec<String>) {
    use serde_json::Value;
    match value {
        Value::Number(_) | Value::Bool(_) => places.push(place),
        Value::Array(items) => {
            (0..).zip(items).for_each(|(n, item)| find_settings(item, format!("{place}/{n}"), places))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| find_settings(field, format!("{place}/{name}"), places))
        }
        Value::Null | Value::String(_) => {}
    }
}
