//! Recipes as people write them, and as they should not.

use caves_core::{CaveWorld, Generator, Recipe, SectorCoord, Seed, Unmet, View};

const MINE: &str = include_str!("../../../../assets/caves/mine.cave.ron");

#[test]
fn a_bad_recipe_is_refused_with_its_field_and_value() {
    let many = |item: &str, count| vec![item; count].join(",");
    let cases = [
        ("(voxel_size: 0.5".to_string(), ["line 1", "voxel_size"]),
        ("(\nlevels: [(cavern: ())])".into(), ["line 2", "`cavern`"]),
        ("(voxel_size: NaN)".into(), ["voxel_size", "NaN"]),
        ("(voxel_size: \"big\")".into(), ["voxel_size", "big"]),
        ("(levels: [(volume_percent: (15, 8))])".into(), ["levels[0].volume_percent", "(15.0, 8.0)"]),
        ("(levels: [(caverns: (octaves: 900))])".into(), ["levels[0].caverns.octaves", "900"]),
        ("(levels: [(caverns: (threshold: Fixed(inf)))])".into(), ["threshold", "inf"]),
        (
            "(levels: [(anchors: [(name: \"a\", position: (32, -9, 32))])])".into(),
            ["anchors[0].position", "protected"],
        ),
        (
            "(levels: [(anchors: [(name: \"a\", position: (9, 9, 9))])])".into(),
            ["anchors[0].position", "9.0"],
        ),
        ("(levels: [(anchors: [(name: \"a\"), (name: \"a\")])])".into(), ["anchors[1].name", "\"a\""]),
        ("(levels: [(links: [(\"entrance\", \"exot\")])])".into(), ["links[0]", "exot"]),
        ("(sector_chunks: (4000000000, 9, 9))".into(), ["sector_chunks", "4000000000"]),
        ("(sector_chunks: (32, 32, 32))".into(), ["sector_chunks", "4096"]),
        ("(levels: [])".into(), ["levels", "[]"]),
        ("(player: (radius: -1))".into(), ["player.radius", "-1.0"]),
        (format!("(levels: [{}])", many("()", 65)), ["levels", "65"]),
        (format!("(levels: [(anchors: [{}])])", many("()", 1025)), ["anchors", "1025"]),
    ];
    for (text, wanted) in cases {
        let message = Recipe::from_ron(&text).unwrap_err().to_string();
        assert!(wanted.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn a_refusal_names_the_true_cause() {
    let refusal = |level: &str| Recipe::from_ron(format!("(levels: [{level}])")).unwrap_err().to_string();
    let in_shaft = r#"anchors: [(name: "a", position: (32, -9, 32))]"#;
    let cases: [(&str, &[&str], &str); 8] = [
        ("(volume_percent: 20)", &["volume_percent", "(least, most)"], "opening"),
        (&format!("({in_shaft})"), &["protected rock", "left out", "lift shaft", "x = 32"], "walls"),
        (
            &format!("({in_shaft}, protected: [Sphere(center: (32, -9, 32), radius: 2)])"),
            &["protected rock"],
            "shaft",
        ),
        (r#"(anchors: [(name: "a", position: (1, -9, 9))])"#, &["walls"], "shaft"),
        (
            "(protected: [Sphere(center: (13, -8, 13), radius: 2)])",
            &["\"entrance\"", "default anchors"],
            "shaft",
        ),
        (r#"(links: [("entrance", "Exit")])"#, &["\"Exit\"", "Letter case", "\"exit\""], "shaft"),
        (r#"(links_down: [("hall", "entrance")])"#, &["links_down[0]", "no level beneath"], "named"),
        (r#"(links_down: [("exit", "door")]), ()"#, &["links_down[0]", "next level", "door"], "Letter case"),
    ];
    for (level, wanted, unwanted) in cases {
        let message = refusal(level);
        assert!(wanted.iter().all(|part| message.contains(part)) && !message.contains(unwanted), "{message}");
    }
    assert!(Recipe::from_ron("(edition: 3)").unwrap_err().to_string().contains("edition is 3"));
}

#[test]
fn an_unmet_volume_gives_advice_that_holds_whatever_the_threshold() {
    let recipe = Recipe::from_ron("(attempts: 1, levels: [(automaton: (fill: 0.4))])").unwrap();
    let sector = Generator::new(&recipe, 0).unwrap().sector(SectorCoord::default()).unwrap();
    let message = sector.survey().unmet[0].to_string();
    assert!(message.contains("automaton fill") && !message.contains("Auto"), "{message}");
}

#[test]
fn a_resolved_recipe_is_taken_as_it_stands_and_held_only_to_the_limits() {
    let mut recipe = Recipe::from_ron("(attempts: 1, levels: [(), ()])").unwrap().resolved();
    let level = &mut recipe.levels[0];
    (level.links, level.links_down) =
        (Some(vec![("entrance".into(), "hall".into()), ("hall".into(), "gone".into())]), None);
    level.anchors.as_mut().unwrap()[0].position = (32.0, -9.0, 32.0).into();
    recipe.levels[1].links = None;
    assert!(recipe.validate().is_err());
    let generator = Generator::from_resolved(recipe.clone(), 0).unwrap();
    assert_eq!(*generator.recipe(), recipe);
    let unmet = generator.sector(SectorCoord::default()).unwrap().survey().unmet.clone();
    assert!(unmet.contains(&Unmet::NoRoute { from: "entrance".into(), to: "hall".into() }), "{unmet:?}");

    recipe.levels[1].caverns.octaves = 900;
    assert!(
        Generator::from_resolved(recipe, 0).unwrap_err().to_string().contains("levels[1].caverns.octaves")
    );
}

/// Saves may hold any value that a release accepted, so neither end of any range may move inwards.
#[test]
fn the_limits_never_narrow() {
    let least = r#"(voxel_size: 0.1, sector_chunks: (1, 1, 1), attempts: 1,
        player: (radius: 0.01, height: 0.02, max_slope: 10), levels: [(
        caverns: (wavelength: 0.4, octaves: 1, y_stretch: 0.1, threshold: Fixed(-3), depth_bias: -2, entrance_hall: 0),
        flat_floors: (spacing: 2, strength: 0), automaton: (cell_voxels: 2, fill: 0, rounds: 0, birth: 0, survival: 0),
        floor_plan: (layout: (size: (3, 3), steps: [Cellular()]), cell_size: 0.31, height: 0.23, roughness: 0),
        terrain: (height: (-0.23, -0.23), wavelength: 0.4, octaves: 1, cover: 0.2),
        side_tunnels: (join_percent: 0, blind_percent: 0, length: (1, 1)),
        dripstone: (density: 0, length: (0.1, 0.1), girth: 0.05, stalagmites: 0, columns: 0),
        volume_percent: (0, 0), worms: (radius: (0, 0), wander: 0, wavelength: 4),
        anchors: [(name: "a", position: (0, -3.2, 0), radius: 0)], links: [],
        protected: [Walls(0), Floor(0), Sphere(center: (-10000, -10000, -10000), radius: 0)],
        veins: (spacing: 0.2, density: (0, 0), crystals: (1, 1), minerals: []),
        props: [(density: 0, place: (clearance: 0, spacing: 0, depth: (0, 0)))])])"#;
    let most = r#"(voxel_size: 4, sector_chunks: (32, 4, 32), attempts: 32,
        player: (radius: 32, height: 128, max_slope: 80), levels: [(
        caverns: (wavelength: 4096, octaves: 8, y_stretch: 10, threshold: Fixed(3), depth_bias: 2, entrance_hall: 1000),
        flat_floors: (spacing: 1000, strength: 1), automaton: (cell_voxels: 16, fill: 1, rounds: 16, birth: 27, survival: 27),
        volume_percent: (100, 100), worms: (radius: (128, 128), wander: 64, wavelength: 1000),
        side_tunnels: (join_percent: 100, blind_percent: 30, length: (1000, 1000)),
        dripstone: (density: 1, length: (100, 100), girth: 0.5, stalagmites: 1, columns: 1),
        anchors: [(name: "a", position: (4096, 0, 4096), radius: 512)], links: [],
        protected: [Walls(2048), Top(512), Cylinder(center: (10000, 10000), radius: 10000)],
        veins: (spacing: 1000, density: (8, 8), crystals: (16, 16), minerals: [(weight: 1e6)]),
        props: [(density: 100, place: (clearance: 64, spacing: 1000, depth: (1, 1)))])])"#;
    let roomy = r#"(voxel_size: 4, sector_chunks: (8, 8, 8), levels: [(protected: [],
        terrain: (wavelength: 4096, octaves: 8, cover: 256, height: (-400, -10), entrance_height: (-1024, 0)),
        floor_plan: (layout: (size: (3, 3), steps: [Cellular()]), cell_size: 256, height: 224, roughness: 128))])"#;
    let read = |text: &str| caves_seed::from_ron::<Recipe>(text.as_bytes()).unwrap();
    let [least, mut most, roomy] = [least, most, roomy].map(read);
    let level = &mut most.levels[0];
    level.anchors = Some(vec![level.anchors()[0].clone(); 1024]);
    level.links = Some(vec![("a".into(), "a".into()); 2048]);
    level.protected = Some(level.protected().iter().copied().cycle().take(64).collect());
    (level.props, level.veins.minerals) =
        (vec![level.props[0].clone(); 64], vec![level.veins.minerals[0].clone(); 256]);
    most.levels = vec![level.clone(); 4];
    let deepest = Recipe { levels: vec![Default::default(); 64], ..Recipe::default() };
    for recipe in [least, most, roomy, deepest] {
        assert_eq!(recipe.check_limits(), Ok(()));
    }
}

#[test]
fn the_limits_on_rooms_and_seeded_anchors_never_narrow() {
    let text = r#"(rooms: [(name: "a", wall: 0, shapes: [Air(Sphere(center: (10000, -10000, 0), radius: 0))]),
        (name: "b", wall: 100, doors: [(position: (65, 0, 0))], markers: [(position: (0, -65, 0))],
        shapes: [Rock(Box(center: (0, 0, 0), half_size: (10000, 0, 0), rotation: (10000, 0, 0)))],
        mesh: (vertices: [(-64, -64, -64), (64, 64, 64)], triangles: [(0, 0, 1)]))],
        levels: [(rooms: [(pool: [("a", 0), ("b", 1e6)], count: (256, 256), depth: (1, 1), turn: 360),
            (count: (0, 0), depth: (0, 0), position: (-10000, 10000, 0), turn: -360)],
        anchors: [(anywhere: (within: ((-10000, 0, 0), (10000, 0, 0)), depth: (0, 1),
            near: [("none", 0)], far_from: [("none", 10000)]))])])"#;
    fn repeat<T: Clone>(items: &mut Vec<T>, count: usize) {
        items.resize(count, items[items.len() - 1].clone());
    }
    let mut recipe: Recipe = caves_seed::from_ron(text.as_bytes()).unwrap();
    // Nothing within the limits may panic.
    Generator::from_resolved(recipe.clone(), 0).unwrap().sector(SectorCoord::default()).unwrap();
    recipe.rooms.swap(0, 1);
    let (room, level) = (&mut recipe.rooms[0], &mut recipe.levels[0]);
    let (mesh, anchors) = (room.mesh.as_mut().unwrap(), level.anchors.as_mut().unwrap());
    repeat(&mut mesh.vertices, 3 * 8192);
    repeat(&mut mesh.triangles, 8192);
    repeat(&mut room.shapes, 256);
    repeat(&mut room.doors, 16);
    repeat(&mut room.markers, 256);
    repeat(&mut anchors[0].anywhere.as_mut().unwrap().near, 16);
    repeat(&mut anchors[0].anywhere.as_mut().unwrap().far_from, 16);
    repeat(anchors, 128);
    repeat(&mut level.rooms[0].pool, 256);
    repeat(&mut level.rooms, 256);
    repeat(&mut recipe.rooms, 256);
    assert_eq!(recipe.check_limits(), Ok(()));
}

#[test]
fn a_recipe_reads_the_same_however_it_was_saved_or_typed() {
    let clean = Recipe::from_ron(MINE).unwrap();
    let variants = [
        format!("\u{feff}{}", MINE.replace('\n', "\r\n\r\n")),
        MINE.replace('\n', "\r").replace("    ", "\t"),
        MINE.replace(".0,", ",").replace(".0)", ")"),
        MINE.replace("octaves: 3", "octaves: 3.0").replace("(2, 2, 2)", "(2.0, 2., 2.00)"),
        MINE.replace("Auto", "auto").replace("Walls", "WALLS").replace("radius", "Radius"),
        MINE.replace("true", "True"),
        clean.to_ron(),
    ];
    for text in variants {
        assert_eq!(Recipe::from_ron(&text).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn awkward_names_survive_ron() {
    let mut recipe = Recipe::from_ron(MINE).unwrap();
    recipe.levels[0].veins.minerals[0].name = "é \"q\" \\ \r\n 洞窟 // x".into();
    assert_eq!(Recipe::from_ron(recipe.to_ron()), Ok(recipe));
}

/// Swaps numbers in the shipped recipes for extremes. `FUZZ_ROUNDS` runs it for longer.
#[test]
fn whatever_validates_generates() {
    const NUMBERS: [&str; 17] = [
        "0", "1", "2", "3", "-1", "0.01", "0.1", "0.5", "0.99", "4", "8", "16", "30", "100", "1000", "1e30",
        "NaN",
    ];
    let mut paths: Vec<_> =
        std::fs::read_dir("../../assets/caves").unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let rooms =
        include_str!("../../../../docs/rooms.md").split("```").nth(1).unwrap().trim_start_matches("ron");
    let recipes = paths.iter().map(|path| Recipe::from_ron(std::fs::read(path).unwrap()).unwrap()).chain([
        Recipe::default(),
        Recipe::default().resolved(),
        Recipe::from_ron(rooms).unwrap(),
    ]);
    let texts: Vec<String> = recipes
        .filter(|recipe| recipe.sector_chunks.element_product() <= 128)
        .map(|recipe| recipe.to_ron())
        .collect();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    let mut generated = 0;
    for round in 0..rounds {
        let mut rng = Seed(round).rng();
        let mut words: Vec<&str> = texts[rng.below(texts.len())]
            .split_inclusive([' ', '('])
            .flat_map(|word| {
                let (head, tail) = word.split_at(word.find([',', ')']).unwrap_or(word.len()));
                [head, tail]
            })
            .collect();
        let places: Vec<usize> =
            (0..words.len()).filter(|&n| words[n].parse::<f32>().is_ok() || words[n] == "false").collect();
        for _ in 0..3 {
            let place = places[rng.below(places.len())];
            words[place] =
                if words[place].ends_with('e') { "true" } else { NUMBERS[rng.below(NUMBERS.len())] };
        }
        if let Ok(mut recipe) = Recipe::from_ron(words.concat()) {
            recipe.attempts = recipe.attempts.min(2);
            let made = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                CaveWorld::generate(&recipe, round).unwrap().meshes(View::Drawn)
            }));
            let meshes = made.unwrap_or_else(|_| panic!("round {round}: {}", recipe.to_ron()));
            assert!(
                meshes
                    .iter()
                    .flat_map(|(_, mesh)| mesh.normals.as_flattened())
                    .all(|value| value.is_finite()),
                "round {round}"
            );
            generated += 1;
        }
    }
    assert!(generated > rounds / 20, "only {generated} recipes were valid");
}

#[test]
fn mangled_text_is_read_or_refused_in_one_line() {
    const PIECES: [&str; 14] =
        ["", "(", ")", "[", "\"", "'", "/*", "r#", "\n", "\r", "洞", "\u{feff}", ".0", "#![enable("];
    let mut rng = Seed(0).rng();
    for _ in 0..5000 {
        let (mut text, at) = (MINE.replace("Auto", "auto"), rng.below(MINE.len() - 3));
        text.replace_range(at..at + rng.below(4), PIECES[rng.below(PIECES.len())]);
        match Recipe::from_ron(&text) {
            Ok(recipe) => assert_eq!(Recipe::from_ron(recipe.to_ron()), Ok(recipe)),
            Err(error) => assert_eq!(error.to_string().lines().count(), 1, "{error}"),
        }
    }
}
