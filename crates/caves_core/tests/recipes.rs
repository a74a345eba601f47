//! Recipes as people write them, and as they should not.

use caves_core::{CaveWorld, Recipe, Seed, View};

const MINE: &str = include_str!("../../../assets/caves/mine.cave.ron");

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
    let recipes = paths
        .iter()
        .map(|path| Recipe::from_ron(std::fs::read(path).unwrap()).unwrap())
        .chain([Recipe::default()]);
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
