//! Each subcommand's results, and its exit codes.

use serde_json::Value;

use crate::folder::{Folder, assert_exit, preset};

#[test]
fn generate_writes_what_it_reports_and_names_stay_text() {
    let name = "rock \"é\"\n</x>";
    let folder =
        Folder::with(&[("cavité.cave.ron", &preset("mine").replace("\"copper\"", &format!("{name:?}")))]);
    let generate = "generate cavité.cave.ron --seed -7 --glb a.glb";
    let report = folder.json(&format!("{generate} --density a.npy --slice a.png --height -40"));
    assert_eq!((&report["samples"], &report["origin"]), (&[64, 128, 64].into(), &[0.0, -64.0, 0.0].into()));
    assert!(report["sectors"][1]["veins"].as_array().unwrap().iter().any(|vein| vein["mineral"] == name));

    let npy = folder.read("a.npy");
    let regions =
        report["sectors"].as_array().unwrap().iter().flat_map(|sector| sector["regions"].as_array().unwrap());
    assert_eq!(
        npy[128..].iter().filter(|&&sample| sample < 128).count() as u64,
        regions.map(|region| region["samples"].as_u64().unwrap()).sum::<u64>()
    );
    assert!(folder.read("a.png").starts_with(b"\x89PNG"));

    let document = folder.gltf("a.glb");
    let meshes = document["meshes"].as_array().unwrap();
    let rock = meshes.iter().filter(|mesh| mesh["name"].as_str().unwrap().starts_with("rock"));
    let indices = rock.flat_map(|mesh| mesh["primitives"].as_array().unwrap()).map(|primitive| {
        document["accessors"][primitive["indices"].as_u64().unwrap() as usize]["count"].as_u64().unwrap()
    });
    assert_eq!(indices.sum::<u64>() / 3, report["triangles"]);
    assert!(meshes.iter().any(|mesh| mesh["name"] == format!("crystal_{name}")));
    let open = folder.json(&format!("{generate} --open-only --threads 16"));
    assert!(open["hash"] == report["hash"] && open["triangles"].as_u64() < report["triangles"].as_u64());
}

#[test]
fn edits_areas_sweeps_and_layouts_work() {
    let edits = "\u{feff}[{\"DIG\": {\"center\": [0, -32, 0], \"radius\": 8}},\r\n{\"mine\": {\"sector\": [0, 0, 0], \"vein\": 30.0, \"damage\": 0.25}}]";
    let (endless, mine, layout) = (preset("endless"), preset("mine"), "(size: (30, 20), steps: [Walk()])");
    let folder =
        Folder::with(&[("edits.json", edits), ("endless", &endless), ("mine", &mine), ("layout", layout)]);
    let report = folder.json("generate endless --area -1,-1,0:0,0,0 --edits edits.json");
    assert_eq!(report["samples"], Value::from([256, 128, 128]));
    assert!(
        report["edits"][0]["removed_m3"].as_f64().unwrap() > 500.0
            && report["sectors"][1]["veins"][30]["integrity"] == 0.75
    );

    let sweep = folder.json("sweep mine --seeds 3..6");
    assert!(sweep["seeds"].as_array().unwrap().iter().map(|entry| &entry["seed"]).eq(["3", "4", "5"]));

    let output = folder.run("layout layout --seed x --png b.png");
    assert_exit(&output, 0, "");
    let rows = String::from_utf8(output.stdout).unwrap();
    assert!(rows.lines().map(str::len).eq([30; 20]) && rows.contains('.') && folder.path("b.png").exists());
}

#[test]
fn each_kind_of_failure_has_its_exit_code_and_names_its_cause() {
    let folder = Folder::with(&[
        ("endless", &preset("endless")),
        ("nan.ron", "(voxel_size: NaN)"),
        ("solid.ron", "(levels: [(caverns: (threshold: Fixed(2)))])"),
        ("big.json", r#"[{"dig": {"center": [1, 2, 3], "radius": 1e9}}]"#),
        ("nan.json", r#"[{"dig": {"center": [1, 2, 3], "radius": NaN}}]"#),
        ("deep.json", &"[".repeat(100_000)),
    ]);
    let cases = [
        ("generate none.ron", 1, "none.ron"),
        ("generate nan.ron", 1, "nan.ron: voxel_size is NaN"),
        ("generate --edits big.json", 1, "big.json: edit 1"),
        ("generate --edits nan.json", 1, "\"radius\": nan}}]`: edits are a list in plain JSON"),
        ("generate --edits deep.json", 1, "deep.json"),
        ("generate --glb no/a.glb", 1, "no/a.glb"),
        ("generate --slice a.png --height NaN", 1, "--height"),
        ("generate endless --area 0,0,0:2147483647,0,0", 1, "outside the cave"),
        ("generate endless --area -900,-900,-900:900,0,900", 1, "limit"),
        ("sweep --seeds 5..2", 2, "greater"),
        ("generate solid.ron --glb solid.glb", 3, "threshold lower"),
        ("sweep solid.ron --seeds 0..1", 3, ""),
    ];
    for (arguments, code, cause) in cases {
        assert_exit(&folder.run(arguments), code, cause);
    }
    assert!(folder.path("solid.glb").exists());
}

#[test]
fn a_cause_is_named_once() {
    let folder = Folder::with(&[]);
    std::fs::write(folder.path("latin.ron"), b"// \xe9\n()").unwrap();
    for command in ["generate", "layout"] {
        let output = folder.run(&format!("{command} latin.ron"));
        assert_exit(&output, 1, "latin.ron: the text is not UTF-8");
        assert_eq!(String::from_utf8_lossy(&output.stderr).matches("index 3").count(), 1);
    }
}

#[test]
fn a_link_down_is_not_taken_for_one_within_the_level() {
    let folder = Folder::with(&[("recipe", "(sector_chunks: (2, 2, 2), levels: [(), ()])")]);
    let report = folder.json("generate recipe");
    let down = report["sectors"][0]["links"].as_array().unwrap().last().unwrap();
    assert_eq!([&down["from"], &down["to"]], ["exit", "entrance of levels[1]"]);
}

#[test]
fn anchors_that_no_link_reaches_are_named() {
    let recipe = r#"(sector_chunks: (2, 2, 2), levels: [(links: [("entrance", "hall")])])"#;
    let folder = Folder::with(&[("recipe", recipe)]);
    assert_eq!(folder.json("generate recipe")["sectors"][0]["out_of_reach"], Value::from(["exit"]));
    assert!(
        String::from_utf8(folder.run("generate recipe").stdout).unwrap().contains("no link reaches exit")
    );
}

#[test]
fn every_shipped_file_is_read_as_ron_itself_writes_it() {
    fn check<T: serde::Serialize + PartialEq>(assets: &str, read: impl Fn(&[u8]) -> T) {
        for entry in
            std::fs::read_dir(format!("{}/../../assets/{assets}", env!("CARGO_MANIFEST_DIR"))).unwrap()
        {
            let value = read(&std::fs::read(entry.unwrap().path()).unwrap());
            let named = ron::ser::to_string_pretty(&value, ron::ser::PrettyConfig::new().struct_names(true));
            for text in [ron::to_string(&value).unwrap(), named.unwrap()] {
                assert!(read(text.as_bytes()) == value, "{text}");
            }
        }
    }
    check("caves", |text| caves_core::Recipe::from_ron(text).unwrap());
    check("layouts", |text| caves_layouts::LayoutRecipe::from_ron(text).unwrap());
}
