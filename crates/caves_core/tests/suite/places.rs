//! Anchors that the seed places, and routes that follow the caverns.

use std::collections::BTreeSet;

use caves_core::{
    CaveWorld, Generator, Level, Pipeline, Recipe, SectorCoord, Unmet,
    glam::{Vec3, vec3},
    navigate::{Agent, Budget},
    save::Form,
};

const HOME: SectorCoord = SectorCoord::new(0, 0, 0);

/// The manual's example: a camp, a well near it, a lift that stays put, and a deep vault.
fn anchors() -> &'static str {
    let mut blocks = include_str!("../../../../docs/recipes.md").split("```");
    blocks.find(|block| block.contains("(name: \"camp\"")).unwrap().trim_start_matches("ron")
}

fn recipe(levels: &str) -> Recipe {
    Recipe::from_ron(format!("(levels: [{levels}])")).unwrap()
}

fn positions(generator: &Generator) -> Vec<Vec3> {
    generator.anchors_of(HOME).iter().map(|anchor| anchor.position).collect()
}

#[test]
fn a_seeded_anchor_is_all_that_it_asks_to_be() {
    let (generator, mut camps) =
        (Generator::new(&recipe(&format!("({})", anchors())), 0).unwrap(), Vec::new());
    for seed in 0..500 {
        let [camp, well, lift, vault] = positions(&generator.clone().with_seed(seed))[..] else { panic!() };
        assert_eq!(camp.clamp(vec3(8.0, -10.0, 8.0), vec3(30.0, -5.0, 56.0)), camp, "seed {seed}");
        assert!(well.distance(camp) <= 16.0 && well.distance(lift) >= 25.0, "seed {seed}");
        assert!((0.7..=0.85).contains(&(vault.y / -32.0)) && vault.distance(camp) >= 40.0, "seed {seed}");
        assert_eq!(lift, vec3(40.0, -12.0, 32.0));
        camps.push(camp);
    }
    assert!(camps.iter().any(|camp| camp.z < 12.0) && camps.iter().any(|camp| camp.z > 52.0));
}

#[test]
fn everything_agrees_on_where_the_anchors_are() {
    let recipe = recipe(&format!("(walkable: true, {}), (walkable: true, vary_anchors: true)", anchors()));
    for seed in 0..5 {
        let mut cave = CaveWorld::new(Generator::new(&recipe, 99).unwrap().with_seed(seed));
        let foretold: Vec<_> = cave.anchors().collect();
        cave.load(cave.generator().level_sectors()).unwrap();
        assert!(cave.anchors().eq(foretold.clone()) && foretold.len() == 7, "seed {seed}");
        for sector in cave.sectors() {
            assert!(
                sector.survey().unmet.is_empty() && sector.survey().out_of_reach.is_empty(),
                "seed {seed}"
            );
        }
        let (first, last) = (foretold[0].position, foretold[6].position);
        assert_eq!(cave.sector(HOME).unwrap().survey().start, Some(first));
        cave.find_path(first, last, &Agent::default(), Budget(u32::MAX)).unwrap();
        for form in [Form::Durable, Form::Compact] {
            let loaded = CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap();
            assert!(loaded.anchors().eq(foretold.clone()), "seed {seed}");
            assert_eq!(*loaded.generator().recipe(), recipe.clone().resolved());
        }
    }
}

#[test]
fn a_place_that_cannot_be_is_refused_or_reported() {
    let cases = [
        ("(\"camp\", 40)", "(\"camp\", 400)", ["anchors[3].anywhere", "\"vault\" cannot be as near"]),
        ("(\"camp\", 16)", "(\"kamp\", 16)", ["anchors[1].anywhere.near[0]", "kamp"]),
        ("(0.7, 0.85)", "(0.99, 1)", ["anchors[3].anywhere", "no room for the player"]),
        ("(0.7, 0.85)", "(0.7, 2)", ["anchors[3].anywhere.depth", "2.0"]),
        ("(30, -5, 56)", "(3, -5, 56)", ["anchors[0].anywhere.within", "lowest corner"]),
    ];
    for (old, new, wanted) in cases {
        let message = Recipe::from_ron(format!("(levels: [({})])", anchors().replace(old, new))).unwrap_err();
        assert!(wanted.iter().all(|part| message.to_string().contains(part)), "{message}");
    }
    let mut hopeless = recipe(&format!("({})", anchors())).resolved();
    hopeless.levels[0].anchors.as_mut().unwrap()[3].anywhere.as_mut().unwrap().far_from[0].1 = 400.0;
    let sector = Generator::from_resolved(hopeless, 0).unwrap().sector(HOME).unwrap();
    assert_eq!(sector.survey().unmet, [Unmet::NoPlace { anchor: "vault".into() }]);
}

/// Of the length of the routes: how much is in a cutting through a cavern's floor, and how much was air before.
fn trenched_and_open(level: &Level) -> [f32; 2] {
    let (mut counts, mut total) = ([0; 2], 0);
    for seed in 0..12 {
        let recipe = Recipe { levels: vec![level.clone()], ..Recipe::default() };
        let mut before = CaveWorld::new(Generator::new(&recipe, seed).unwrap());
        let steps = before.generator().steps(HOME).unwrap();
        before.insert(steps.iter().rfind(|step| step.survey().routes.is_empty()).unwrap().clone());
        for leg in steps.last().unwrap().survey().routes.iter().flat_map(|route| route.points.windows(2)) {
            let is_rock = |up: f32| before.is_solid(leg[0] + Vec3::Y * up);
            let length = (10.0 * leg[0].distance(leg[1])) as u32;
            counts[0] += length * u32::from(is_rock(-0.4) && !is_rock(1.5));
            counts[1] += length * u32::from(!is_rock(0.0));
            total += length;
        }
    }
    counts.map(|count| count as f32 / total as f32)
}

#[test]
fn routes_that_follow_the_caverns_cut_few_trenches() {
    for walkable in [true, false] {
        let mut level = Level { walkable, vary_anchors: true, ..Level::showcase() };
        let [heedless, following] = [false, true].map(|follows| {
            level.worms.follow_caverns = follows;
            trenched_and_open(&level)
        });
        assert!(following[0] < 0.3 * heedless[0] && following[1] > heedless[1], "{heedless:?} {following:?}");
    }
}

#[test]
fn the_default_cave_keeps_its_names_and_moves_its_places() {
    let generator = Generator::new(&Recipe::default(), 0).unwrap();
    let mut quarters = BTreeSet::new();
    for seed in 0..200 {
        let generator = generator.clone().with_seed(seed);
        assert!(
            generator.anchors_of(HOME).iter().map(|anchor| &anchor.name).eq(["entrance", "hall", "exit"])
        );
        let [entrance, hall, exit] = positions(&generator)[..] else { panic!() };
        assert!(entrance.y > hall.y && hall.y > exit.y && entrance.distance(exit) > 35.0, "seed {seed}");
        quarters.insert([entrance, exit].map(|at| [at.x < 32.0, at.z < 32.0]));
    }
    assert!(quarters.len() >= 12, "{quarters:?}");
}
