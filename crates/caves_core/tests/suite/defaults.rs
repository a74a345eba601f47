//! What a recipe leaves out fits the rest of it.

use caves_core::{
    CaveWorld, Generator, GridBox, Recipe, SectorCoord, Seed, Unmet,
    glam::{IVec3, Vec3},
    navigate::{Agent, Budget},
};

fn recipe(text: &str) -> Recipe {
    Recipe::from_ron(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn cave(text: &str, seed: u64) -> CaveWorld {
    CaveWorld::generate(&recipe(text), seed).unwrap()
}

fn unmet(cave: &CaveWorld) -> Vec<&Unmet> {
    cave.sectors().flat_map(|sector| &sector.survey().unmet).collect()
}

fn out_of_reach(cave: &CaveWorld) -> Vec<Vec<String>> {
    cave.sectors().map(|sector| sector.survey().out_of_reach.clone()).collect()
}

/// Every check is met, and the air at the start reaches every anchor.
fn assert_playable(cave: &CaveWorld) {
    let seed = cave.generator().seed();
    assert!(unmet(cave).is_empty(), "seed {seed}: {:?}", unmet(cave));
    assert!(out_of_reach(cave).concat().is_empty(), "seed {seed}: {:?}", out_of_reach(cave));
    let start = cave.region_at(cave.entrance().unwrap()).unwrap();
    for anchor in cave.anchors() {
        assert_eq!(cave.region_at(anchor.position).unwrap().id, start.id, "seed {seed}: {anchor:?}");
    }
}

const THREE_ANCHORS: &str = r#"anchors: [
    (name: "a", position: (10, -6, 10), open: true), (name: "b", position: (52, -14, 12)), (name: "c", position: (50, -26, 52))]"#;

#[test]
fn anchors_with_no_links_are_joined_in_order() {
    for seed in 0..20 {
        let cave = cave(&format!("(levels: [({THREE_ANCHORS})])"), seed);
        assert_playable(&cave);
        let routes = &cave.sectors().next().unwrap().survey().routes;
        let ends: Vec<_> = routes.iter().map(|route| [&*route.from, &*route.to]).collect();
        assert_eq!(ends, [["a", "b"], ["b", "c"]]);
    }
}

#[test]
fn anchors_with_no_links_are_joined_to_an_entrance_that_a_stage_places() {
    let anchors = r#"anchors: [(name: "a", position: (8, -26, 8)), (name: "b", position: (54, -26, 54))]"#;
    for (feature, seed) in [("terrain", 0), ("terrain", 1), ("floor_plan", 0), ("floor_plan", 1)] {
        assert_playable(&cave(&format!("(levels: [({feature}: (), {anchors})])"), seed));
    }
}

#[test]
fn levels_with_no_links_are_joined_from_top_to_bottom() {
    let own = format!(r#"({THREE_ANCHORS}, links: [("a", "b"), ("a", "c")])"#);
    for levels in [
        "(), (), ()".into(),
        format!("{own}, ()"),
        format!("(), {own}"),
        "(terrain: ()), (floor_plan: ())".into(),
    ] {
        for seed in 0..4 {
            assert_playable(&cave(&format!("(levels: [{levels}])"), seed));
        }
    }
}

#[test]
fn a_resolved_link_down_outlasts_changes_to_the_levels() {
    let mut changed = recipe("(levels: [(), (), ()])").resolved();
    changed.levels.pop();
    changed.levels[1] = recipe(&format!("(levels: [({THREE_ANCHORS})])")).resolved().levels.remove(0);
    changed.levels[1].links_down = changed.levels[0].links_down.clone();
    assert_playable(&CaveWorld::generate(&changed, 0).unwrap());
}

#[test]
fn walkable_levels_can_be_walked_from_top_to_bottom() {
    for seed in 0..3 {
        let cave = cave("(levels: [(walkable: true), (walkable: true), (walkable: true)])", seed);
        assert_playable(&cave);
        let bottom = cave.anchors().last().unwrap().position;
        let path = cave.find_path(cave.entrance().unwrap(), bottom, &Agent::default(), Budget(u32::MAX));
        assert!(bottom.y < -64.0 && path.is_ok(), "seed {seed}: {path:?}");
    }
}

#[test]
fn the_survey_lists_the_anchors_that_links_leave_out() {
    let listed = |text: &str| out_of_reach(&cave(text, 0));
    assert_eq!(listed(&format!(r#"(levels: [({THREE_ANCHORS}, links: [("b", "c")])])"#)), [["b", "c"]]);
    assert_eq!(listed(&format!("(levels: [({THREE_ANCHORS}, links: [])])")), [["b", "c"]]);
    assert_eq!(listed("(levels: [(links_down: []), ()])"), [&[][..], &["entrance", "hall", "exit"]]);
    // The way to "c" goes down a level and comes back up.
    let round = format!(
        r#"(levels: [({THREE_ANCHORS}, links: [], links_down: [("a", "entrance"), ("c", "exit")]), ()])"#
    );
    assert_eq!(listed(&round), [&["b"][..], &[]]);
    let closed = r#"(extent: Endless, levels: [(anchors: [(name: "lost", position: (9, -9, 9))])])"#;
    assert_eq!(listed(closed), [["lost"]]);
}

#[test]
fn many_blind_tunnels_leave_room_for_caverns() {
    for (seed, percent) in [(0, 13), (1, 20), (2, 30)] {
        let cave = cave(&format!("(levels: [(side_tunnels: (blind_percent: {percent}))])"), seed);
        assert_playable(&cave);
        assert_eq!(cave.sectors().next().unwrap().survey().attempts, 1);
    }
    let chosen = recipe("(levels: [(volume_percent: (5, 40), side_tunnels: (blind_percent: 30))])");
    assert_eq!(chosen.resolved().levels[0].volume_percent, (5.0, 40.0));
}

#[test]
fn resolving_again_or_writing_out_changes_nothing() {
    for text in [
        "(levels: [(), (), ()])",
        "(voxel_size: 0.25, levels: [(terrain: (), floor_plan: ()), (caverns: (enabled: false))])",
        "(extent: Endless, levels: [(automaton: ())])",
        r#"(levels: [(terrain: (), anchors: [(name: "a", position: (8, -26, 8))])])"#,
    ] {
        let resolved = recipe(text).resolved();
        assert_eq!(recipe(&resolved.to_ron()).resolved(), resolved, "{text}");
    }
}

#[test]
fn a_resolved_recipe_with_no_edition_is_left_as_it_was_written() {
    let endless =
        recipe("(extent: Endless, levels: [(automaton: (), anchors: [], links: [], protected: [])])");
    assert_eq!(endless.edition, Recipe::LATEST_EDITION);
    let old = recipe(&endless.to_ron().replace("edition: 2,", ""));
    assert_eq!(old, Recipe { edition: 1, ..endless.clone() });
    assert_eq!(old.clone().resolved(), old);
    assert_ne!(endless.clone().resolved(), endless);
}

/// Two sectors of the top level, and the two beneath them.
fn endless_block(text: &str, seed: u64) -> CaveWorld {
    let mut cave = CaveWorld::new(Generator::new(&recipe(text), seed).unwrap());
    cave.load(GridBox { min: IVec3::NEG_Y, max: IVec3::X }).unwrap();
    cave
}

#[test]
fn thin_walkable_worms_join_an_endless_cave_at_the_first_attempt() {
    let text = "(extent: Endless, attempts: 1, levels: [(walkable: true, worms: (radius: (0.6, 0.9)))])";
    for seed in 0..4 {
        let cave = endless_block(text, seed);
        assert_playable(&cave);
        let portals = cave.sectors().flat_map(|sector| &sector.survey().portals);
        let ends: Vec<Vec3> = portals.map(|portal| portal.path[0]).collect();
        assert!(ends.iter().all(|&end| cave.region_at(end) == cave.region_at(ends[0])), "seed {seed}");
    }
}

#[test]
fn an_endless_automaton_meets_its_volume() {
    for seed in 0..5 {
        assert_playable(&endless_block("(extent: Endless, levels: [(automaton: ())])", seed));
    }
}

#[test]
fn floor_plans_and_terrain_fit_small_and_large_voxels() {
    let scales = [
        "voxel_size: 0.25",
        "voxel_size: 0.25, sector_chunks: (4, 2, 4)",
        "sector_chunks: (2, 1, 3)",
        "voxel_size: 2",
    ];
    for scale in scales {
        for feature in ["floor_plan", "terrain"] {
            assert_playable(&cave(&format!("({scale}, levels: [({feature}: ())])"), 0));
        }
    }
}

#[test]
fn small_voxels_get_more_chunks_only_where_nothing_depends_on_the_size() {
    let chunks = |fields: &str| recipe(&format!("(voxel_size: 0.1, {fields})")).sector_chunks.to_array();
    assert_eq!(chunks(""), [8, 4, 8]);
    assert_eq!(chunks("player: (height: 2.6)"), [12, 6, 12]);
    assert_eq!(chunks("sector_chunks: (4, 2, 4)"), [4, 2, 4]);
    assert_eq!(chunks("levels: [(anchors: [(position: (11, -3, 11))])]"), [4, 2, 4]);
    // More would be over the limit on the whole cave.
    assert_eq!(chunks(&format!("levels: [(terrain: ()), {}]", "(),".repeat(40))), [4, 2, 4]);
}

#[test]
fn any_recipe_can_be_resolved_before_it_is_validated() {
    let mut recipe = recipe("(levels: [(terrain: (), floor_plan: (), automaton: ()), ()])");
    for voxel_size in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        assert!(Recipe { voxel_size, ..recipe.clone() }.resolved().validate().is_err());
    }
    for side in [0, 1 << 30] {
        recipe.sector_chunks.x = side;
        assert!(recipe.clone().resolved().validate().is_err());
    }
}

#[test]
fn a_tall_player_fits_the_ramp_that_leads_in_from_outdoors() {
    for seed in 0..8 {
        let text =
            "(voxel_size: 1, attempts: 1, player: (radius: 0.6, height: 2.6), levels: [(terrain: ())])";
        assert_playable(&cave(text, seed));
    }
}

/// What each feature adds to a level. Those that add nothing there are `ENDLESS` and `STACKED`.
const FEATURES: [&str; 17] = [
    "flat_floors: (),",
    "automaton: (),",
    "floor_plan: (),",
    "terrain: (),",
    "side_tunnels: (),",
    "dripstone: (),",
    "walkable: true,",
    "worms: (radius: (0.6, 0.9)),",
    "worms: (follow_caverns: true),",
    "vary_anchors: true,",
    "rooms: [(pool: [(\"cell\", 1)], count: (0, 2))],",
    "caverns: (enabled: false),",
    "props: [()],",
    "protected: [],",
    ENDLESS,
    STACKED,
    "",
];
const ENDLESS: &str = "/* endless */";
const STACKED: &str = "/* over another level */";
const PLAYERS: [&str; 4] = [
    "()",
    "(radius: 0.15, height: 0.5)",
    "(radius: 0.6, height: 2.6)",
    "(radius: 0.5, height: 1.0, max_slope: 30)",
];
const VOXEL_SIZES: [f32; 7] = [0.1, 0.2, 0.25, 0.5, 1.0, 2.0, 4.0];

/// A room with two doors, in which any of the players can stand.
fn cell(voxel: f32) -> String {
    let half = 1.5 + 1.5 * voxel;
    format!(
        r#"(name: "cell", shapes: [Air(Box(center: (0, {half}, 0), half_size: ({half}, {half}, {half})))], markers: [()],
        doors: [(position: (0, 0, -{half})), (name: "side", position: ({half}, 0, 0), facing: (1, 0, 0))])"#
    )
}

/// Each pair of features, with and without walkways, for each player and voxel size.
fn pairings() -> Vec<String> {
    let pairs =
        (0..FEATURES.len()).flat_map(|a| (0..a).map(move |b| format!("{}{}", FEATURES[a], FEATURES[b])));
    let pairs = pairs.map(|pair| pair.replace("true),worms: (", "true, "));
    let walked = pairs.clone().filter(|pair| !pair.contains("walkable")).map(|pair| pair + "walkable: true,");
    let mut texts = Vec::new();
    for level in pairs.chain(walked) {
        let extent = if level.contains(ENDLESS) { "Endless" } else { "Bounded" };
        let below = if level.contains(STACKED) { level.replace("terrain: (),", "") } else { String::new() };
        let below = if below.is_empty() { below } else { format!("({below})") };
        for (player, voxel) in PLAYERS.iter().flat_map(|player| VOXEL_SIZES.map(|voxel| (player, voxel))) {
            let rooms = if level.contains("rooms") { cell(voxel) } else { String::new() };
            texts.push(format!(
                "(extent: {extent}, voxel_size: {voxel}, player: {player}, rooms: [{rooms}], levels: [({level}), {below}])"
            ));
        }
    }
    texts
}

/// Why this recipe and seed cannot be played, if they cannot.
fn fault(text: &str, seed: u64) -> Option<String> {
    let generator = match Recipe::from_ron(text) {
        Ok(recipe) => Generator::new(&recipe, seed).unwrap(),
        Err(error) => return Some(error.to_string()),
    };
    // A bounded cave has no such sector.
    let repeated = SectorCoord::new(1, -1, 0);
    let mut sectors =
        generator.recipe().homes().chain([repeated]).filter_map(|coord| generator.sector(coord).ok());
    sectors.find_map(|sector| {
        let survey = sector.survey();
        let is_playable = survey.unmet.is_empty() && survey.out_of_reach.is_empty();
        (!is_playable).then(|| format!("{}: {:?} {:?}", sector.coord(), survey.unmet, survey.out_of_reach))
    })
}

/// Every recipe is validated, and a seeded sample generated. `PAIRINGS=10000` generates them all.
#[test]
fn any_two_features_suit_any_player_and_voxel_size() {
    let mut texts = pairings();
    texts.iter().for_each(|text| _ = recipe(text));
    Seed(13).rng().shuffle(&mut texts);
    let count = std::env::var("PAIRINGS").map_or(80, |count| count.parse().unwrap());
    let faults = (0..)
        .zip(texts.iter().take(count))
        .filter_map(|(seed, text)| Some(format!("seed {seed} of {text}: {}", fault(text, seed)?)));
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
