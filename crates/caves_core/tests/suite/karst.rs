//! Karst: what grows, what is promised of it, and what is refused.

use caves_core::{
    Brush, CaveWorld, Draft, Generator, GridBox, Karst, Network, PassageForm, Pipeline, Recipe, SectorCoord,
    Seed, Shape,
    glam::{IVec3, Vec3},
    navigate::{Agent, Budget},
    save::Form,
    tools::SOLID,
};

const PRESET: &str = include_str!("../../../../assets/caves/karst.cave.ron");
const ORIGIN: SectorCoord = SectorCoord::new(0, 0, 0);

/// A level of 96 × 48 × 96 m with nothing but karst and `level`'s fields, in a cave with `cave`'s.
fn small(cave: &str, level: &str) -> Recipe {
    let level = format!("(caverns: (enabled: false), karst: (), {level})");
    Recipe::from_ron(format!("(sector_chunks: (6, 3, 6), {cave} levels: [{level}])")).unwrap()
}

fn with_karst(mut recipe: Recipe, karst: Karst) -> Recipe {
    recipe.levels[0].karst = Some(karst);
    recipe
}

fn network(cave: &CaveWorld) -> Network {
    cave.generator().network(ORIGIN).unwrap()
}

/// How many points have each number of edges, from none up to four or more.
fn degrees(network: &Network) -> [usize; 5] {
    let (mut edges_at, mut counts) = (vec![0; network.points.len()], [0; 5]);
    network.edges.as_flattened().iter().for_each(|&end| edges_at[end as usize] += 1);
    edges_at.into_iter().for_each(|edges: usize| counts[edges.min(4)] += 1);
    counts
}

/// No check is unmet, and at least this `share` of each sector's centreline is air that the entrance leads to.
#[track_caller]
fn assert_sound(cave: &CaveWorld, share: f32) {
    let region = |point| cave.region_at(point).map(|region| region.id);
    let (seed, entrance) = (cave.generator().seed(), region(cave.entrance().unwrap()));
    for sector in cave.sectors() {
        assert_eq!(sector.survey().unmet, [], "seed {seed}");
        let points = cave.generator().network(sector.coord()).unwrap().points;
        let joined = points.iter().filter(|&&point| region(point) == entrance).count();
        let all = points.len();
        assert!(all > 20 && joined as f32 >= share * all as f32, "seed {seed}: {joined} of {all}");
    }
}

#[track_caller]
fn assert_walks_to_exit(cave: &CaveWorld) {
    let exit = cave.anchors().filter(|anchor| anchor.name == "exit").last().unwrap().position;
    let agent = Agent::from(cave.generator().recipe().player);
    let path = cave.find_path(cave.entrance().unwrap(), exit, &agent, Budget(u32::MAX));
    assert!(path.is_ok(), "seed {}: {path:?}", cave.generator().seed());
}

fn routes_follow_network(cave: &CaveWorld) -> bool {
    let points = network(cave).points;
    let routes = &cave.sector(ORIGIN).unwrap().survey().routes;
    !routes.is_empty() && routes.iter().flat_map(|route| &route.points).all(|point| points.contains(point))
}

#[test]
fn the_preset_has_every_kind_of_passage_and_a_streamway_to_walk() {
    let recipe = Recipe::from_ron(PRESET).unwrap();
    assert_eq!(Recipe::from_ron(recipe.to_ron()).unwrap(), recipe);
    for seed in 0..3 {
        let cave = CaveWorld::generate(&recipe, seed).unwrap();
        assert_sound(&cave, 0.99);
        assert_walks_to_exit(&cave);
        assert!(routes_follow_network(&cave), "seed {seed}");
        let network = network(&cave);
        for form in [PassageForm::Tube, PassageForm::Canyon, PassageForm::Keyhole, PassageForm::Shaft] {
            assert!(network.forms.iter().filter(|&&it| it == form).count() > 20, "seed {seed}: {form:?}");
        }
        let (loops, ends) = (network.edges.len() + 1 - network.points.len(), degrees(&network)[1]);
        assert!(
            network.length() > 2000.0 && loops > 8 && ends > 30,
            "seed {seed}: {loops} loops, {ends} ends"
        );
        assert!(network.halls.len() >= 3 && network.sinks.len() >= 8);
        let heights: Vec<f32> =
            network.springs.iter().map(|&spring| -network.points[spring as usize].y).collect();
        assert!(heights.len() == 3 && heights.is_sorted(), "seed {seed}: springs at {heights:?}");
    }
}

#[test]
fn each_count_adds_its_own_kind() {
    let bare =
        Karst { sinks: 0.0, loops: 0.0, dead_ends: 0.0, halls: 0.0, water_tables: 1, ..Karst::default() };
    let recipe = small("", r#"links: [("entrance", "exit")]"#);
    let grow =
        |karst| Generator::new(&with_karst(recipe.clone(), karst), 2).unwrap().network(ORIGIN).unwrap();
    let loops = |network: &Network| network.edges.len() + 1 - network.points.len();

    let stream = grow(bare);
    assert_eq!(degrees(&stream), [0, 2, stream.points.len() - 2, 0, 0]);
    let looped = grow(Karst { loops: 4.0, ..bare });
    assert!(loops(&looped) >= 2 && degrees(&looped)[1] == 2);
    let blind = grow(Karst { dead_ends: 10.0, ..bare });
    assert!(loops(&blind) == 0 && degrees(&blind)[1] >= 9, "{:?}", degrees(&blind));
    let fed = grow(Karst { sinks: 10.0, ..bare });
    assert!(loops(&fed) == 0 && fed.sinks.len() >= 7);
    assert!(fed.sinks.iter().all(|&sink| fed.points[sink as usize].y > -14.0));
    assert_eq!(grow(Karst { water_tables: 4, ..bare }).springs.len(), 4);
}

#[test]
fn blocks_lie_in_the_halls_and_nowhere_else() {
    let [clear, strewn] = [0.0, 1.0].map(|blocks| {
        CaveWorld::generate(&with_karst(small("", ""), Karst { blocks, halls: 2.5, ..Karst::default() }), 3)
            .unwrap()
    });
    assert_sound(&strewn, 1.0);
    let (network, all) = (network(&strewn), strewn.loaded_samples().unwrap());
    let samples = all.iter().zip(clear.samples(all).unwrap()).zip(strewn.samples(all).unwrap());
    let fallen = samples.filter(|&((_, before), after)| before < SOLID && after >= SOLID);
    let fallen: Vec<Vec3> = fallen.map(|((sample, _), _)| strewn.grid().position(sample)).collect();
    let is_in_hall = |at: &Vec3| {
        network.halls.iter().any(|hall| network.points[hall.point as usize].distance(*at) < 0.7 * hall.width)
    };
    assert!(fallen.len() > 500 && fallen.iter().all(is_in_hall), "{} samples", fallen.len());
}

#[test]
fn an_exit_straight_under_the_entrance_is_reached_by_shafts_or_by_a_long_way_round() {
    let anchors = r#"anchors: [
        (name: "entrance", position: (30.0, -8.0, 30.0), open: true),
        (name: "exit", position: (30.0, -36.0, 30.0), radius: 5.0)]"#;
    for seed in 0..3 {
        let climbed = CaveWorld::generate(&small("", anchors), seed).unwrap();
        assert_sound(&climbed, 1.0);
        assert!(routes_follow_network(&climbed), "seed {seed}");
        let walked = CaveWorld::generate(&small("", &format!("{anchors}, walkable: true")), seed).unwrap();
        assert_sound(&walked, 0.9);
        assert_walks_to_exit(&walked);
    }
}

#[test]
fn it_mixes_with_the_other_shapes_and_with_other_sizes() {
    let mut two_levels = small("", "walkable: true");
    two_levels.levels.push(two_levels.levels[0].clone());
    let mut with_caverns = small("", "side_tunnels: (), dripstone: ()");
    with_caverns.levels[0].caverns.enabled = true;
    let cave = CaveWorld::generate(&two_levels, 4).unwrap();
    assert_sound(&cave, 0.9);
    assert_walks_to_exit(&cave);
    for recipe in [
        with_caverns,
        small("", "terrain: (), walkable: true"),
        small("", "anchors: []"),
        small(
            "",
            "protected: [Walls(6.0), Sphere(center: (48.0, -24.0, 48.0), radius: 15.0)], walkable: true",
        ),
        small("voxel_size: 0.3,", "walkable: true"),
        small("voxel_size: 2.0,", "walkable: true"),
        small("player: (radius: 0.8, height: 3.2, max_slope: 30.0),", "walkable: true"),
    ] {
        assert_sound(&CaveWorld::generate(&recipe, 4).unwrap(), 0.9);
    }
}

#[test]
fn a_link_whose_passage_is_blocked_gets_a_worm() {
    let generator = Generator::new(&small("", ""), 5).unwrap();
    let dam = |draft: &mut Draft| {
        let points = &draft.routes()[0].points;
        draft.fill(&Shape::Sphere { center: points[points.len() / 2], radius: 4.0 });
    };
    let pipeline = Pipeline::default().with_before("anchors", ("dam", dam)).unwrap();
    let mut cave = CaveWorld::new(generator.with_pipeline(pipeline));
    cave.load(cave.generator().level_sectors()).unwrap();
    let survey = cave.sector(ORIGIN).unwrap().survey();
    assert!(survey.unmet.is_empty() && survey.routes.len() == 2 && !routes_follow_network(&cave));
}

#[test]
fn the_sectors_of_an_endless_cave_meet_at_their_portals_only() {
    let area = GridBox { min: IVec3::new(-1, -1, 0), max: IVec3::ZERO };
    for (level, share) in [("", 1.0), ("walkable: true", 0.85)] {
        let mut cave = CaveWorld::new(Generator::new(&small("extent: Endless,", level), 6).unwrap());
        cave.load(area).unwrap();
        assert_sound(&cave, share);
        for sector in cave.sectors() {
            let (all, portals) = (cave.grid().samples_of(sector.coord()), &sector.survey().portals);
            for (axis, side) in (0..3).flat_map(|axis| [(axis, all.min[axis]), (axis, all.max[axis])]) {
                let mut face = all;
                (face.min[axis], face.max[axis]) = (side, side);
                for at in face.iter().filter(|&at| cave.sample(at) < SOLID).map(|at| cave.grid().position(at))
                {
                    assert!(portals.iter().any(|portal| portal.path[1].distance(at) < 12.0), "{level}: {at}");
                }
            }
        }
    }
}

#[test]
fn saves_keep_the_digs_and_the_network() {
    let mut cave = CaveWorld::generate(&small("", "walkable: true"), 7).unwrap();
    let (before, generated) = (network(&cave), cave.sample_hash());
    for &point in before.points.iter().step_by(60) {
        assert!(cave.dig(Brush::sphere(point - Vec3::Y, 3.0)).is_ok());
    }
    assert!(cave.sample_hash() != generated && network(&cave) == before);
    for form in [Form::Compact, Form::Durable] {
        let loaded = CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap();
        assert_eq!((loaded.sample_hash(), loaded.state_hash()), (cave.sample_hash(), cave.state_hash()));
        assert!(network(&loaded) == before);
    }
}

#[test]
fn only_a_sector_with_karst_has_a_network_and_each_seed_has_its_own() {
    let generator = Generator::new(&small("", ""), 0).unwrap();
    assert!(generator.network(ORIGIN) != generator.clone().with_seed(1).network(ORIGIN));
    assert_eq!(generator.network(SectorCoord::new(1, 0, 0)), None);
    assert_eq!(Generator::new(&Recipe::default(), 0).unwrap().network(ORIGIN), None);
}

#[test]
fn a_generator_that_remembers_notices_a_change_to_the_karst() {
    let recipe = small("", "");
    let first = Generator::new(&recipe, 1).unwrap();
    let first = first.clone().remembering(&first);
    first.sector(ORIGIN).unwrap();
    let changed = Generator::new(&with_karst(recipe, Karst { dip: 20.0, ..Karst::default() }), 1).unwrap();
    let [fresh, resumed] = [changed.clone(), changed.remembering(&first)].map(|generator| {
        let mut cave = CaveWorld::new(generator);
        cave.load(cave.generator().level_sectors()).unwrap();
        cave.sample_hash()
    });
    assert_eq!(fresh, resumed);
}

#[test]
fn bad_recipes_are_refused_by_name() {
    for (text, message) in [
        (
            "(levels: [(karst: (sinks: 101.0))])",
            "levels[0].karst.sinks is 101.0: it must be from 0.0 to 100.0",
        ),
        ("(levels: [(karst: (water_tables: 0))])", "karst.water_tables is 0"),
        ("(levels: [(karst: (width: (5.0, 2.0)))])", "the smaller value must come first"),
        ("(levels: [(karst: (dip: NaN))])", "karst.dip is NaN"),
        ("(levels: [(karst: (sink: 1.0))])", "sink"),
        ("(levels: [(karst: (spacing: 40.0))])", "raise sector_chunks"),
        (
            "(sector_chunks: (1, 2, 4), levels: [(karst: ())])",
            "levels[0].karst is set: with joints and beds 7.5 m",
        ),
        ("(mission: (), levels: [(karst: ())])", "levels[0].karst is set: a mission"),
    ] {
        let error = Recipe::from_ron(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

/// A save is held to the limits alone, so this includes levels that are too small to be accepted from a file.
#[test]
fn whatever_is_within_the_limits_generates() {
    for round in 0..std::env::var("FUZZ_ROUNDS").map_or(24, |rounds| rounds.parse().unwrap()) {
        let mut rng = Seed(round).rng();
        let mut one_of = |choices: &[f32]| choices[rng.below(choices.len())];
        let [sinks, loops, dead_ends, halls] = [(); 4].map(|()| one_of(&[0.0, 10.0, 100.0]));
        let [width, hall] = [one_of(&[0.0, 6.0, 64.0]), one_of(&[4.0, 20.0, 200.0])];
        let karst = Karst {
            sinks,
            loops,
            dead_ends,
            halls,
            water_tables: one_of(&[1.0, 8.0]) as u32,
            hall_width: (4.0, hall),
            blocks: one_of(&[0.0, 1.0]),
            width: (one_of(&[0.0, width]), width),
            spacing: one_of(&[1.0, 1.0, 12.0, 200.0]),
            dip: one_of(&[0.0, 30.0]),
            meander: one_of(&[0.0, 1.0]),
            roughness: one_of(&[0.0, 16.0]),
        };
        let extent = if round % 3 == 0 { "extent: Endless," } else { "" };
        let mut recipe = with_karst(small(extent, "vary_anchors: true"), karst);
        recipe.sector_chunks = [(); 3].map(|()| one_of(&[1.0, 2.0, 3.0]) as u32).into();
        (recipe.voxel_size, recipe.attempts) = (one_of(&[0.1, 0.5, 0.5, 4.0]), 1);
        recipe.levels[0].walkable = round % 2 == 0;
        let generator = Generator::from_resolved(recipe.resolved(), round).unwrap();
        let (network, level) = (generator.network(ORIGIN).unwrap(), generator.grid().sector_size());
        let is_inside = |point: &Vec3| point.abs().cmple(level).all();
        assert!(network.points.iter().all(is_inside), "round {round}");
        assert!(network.sizes.iter().all(|size| size.is_finite()), "round {round}");
        generator.sector(ORIGIN).unwrap();
    }
}
