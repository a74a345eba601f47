//! The `caves` command, as a user or a build server runs it.

use std::{path::Path, process::Command};

use serde_json::Value;

const MINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/caves/mine.cave.ron");
const ENDLESS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/caves/endless.cave.ron");

/// The exit code, stdout and stderr.
fn caves(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_caves")).current_dir(folder).args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn json(folder: &Path, arguments: &[&str]) -> Value {
    let (code, out, error) = caves(folder, &[arguments, &["--json"]].concat());
    assert_eq!(code, 0, "{error}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn generate_writes_what_it_reports_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, name) = (folder.path(), "rock \"é\"\n</x>");
    std::fs::write(
        folder.join("cavité.cave.ron"),
        std::fs::read_to_string(MINE).unwrap().replace("\"copper\"", &format!("{name:?}")),
    )
    .unwrap();
    let report = json(
        folder,
        &[
            "generate",
            "cavité.cave.ron",
            "--seed",
            "-7",
            "--glb",
            "a.glb",
            "--density",
            "a.npy",
            "--slice",
            "a.png",
            "--height",
            "-40",
        ],
    );
    assert_eq!((&report["samples"], &report["origin"]), (&[64, 128, 64].into(), &[0.0, -64.0, 0.0].into()));
    assert!(report["sectors"][1]["veins"].as_array().unwrap().iter().any(|vein| vein["mineral"] == name));

    let npy = std::fs::read(folder.join("a.npy")).unwrap();
    let regions =
        report["sectors"].as_array().unwrap().iter().flat_map(|sector| sector["regions"].as_array().unwrap());
    assert_eq!(
        npy[128..].iter().filter(|&&sample| sample < 128).count() as u64,
        regions.map(|region| region["samples"].as_u64().unwrap()).sum::<u64>()
    );
    assert!(std::fs::read(folder.join("a.png")).unwrap().starts_with(b"\x89PNG"));

    let glb = std::fs::read(folder.join("a.glb")).unwrap();
    let document: Value =
        serde_json::from_slice(&glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize])
            .unwrap();
    let meshes = document["meshes"].as_array().unwrap();
    let rock = meshes.iter().filter(|mesh| mesh["name"].as_str().unwrap().starts_with("rock"));
    let indices = rock.map(|mesh| {
        document["accessors"][mesh["primitives"][0]["indices"].as_u64().unwrap() as usize]["count"]
            .as_u64()
            .unwrap()
    });
    assert_eq!(indices.sum::<u64>() / 3, report["triangles"]);
    assert!(meshes.iter().any(|mesh| mesh["name"] == format!("crystal_{name}")));
    let open = json(
        folder,
        &["generate", "cavité.cave.ron", "--seed", "-7", "--glb", "a.glb", "--open-only", "--threads", "16"],
    );
    assert!(open["hash"] == report["hash"] && open["triangles"].as_u64() < report["triangles"].as_u64());
}

#[test]
fn edits_areas_sweeps_and_layouts_work() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let edits = "\u{feff}[{\"DIG\": {\"center\": [0, -32, 0], \"radius\": 8}},\r\n{\"mine\": {\"sector\": [0, 0, 0], \"vein\": 30.0, \"damage\": 0.25}}]";
    std::fs::write(folder.join("edits.json"), edits).unwrap();
    let report = json(folder, &["generate", ENDLESS, "--area", "-1,-1,0:0,0,0", "--edits", "edits.json"]);
    assert_eq!(report["samples"], Value::from([256, 128, 128]));
    assert!(
        report["edits"][0]["removed_m3"].as_f64().unwrap() > 500.0
            && report["sectors"][1]["veins"][30]["integrity"] == 0.75
    );

    let sweep = json(folder, &["sweep", MINE, "--seeds", "3..6"]);
    assert!(sweep["seeds"].as_array().unwrap().iter().map(|entry| &entry["seed"]).eq(["3", "4", "5"]));

    std::fs::write(folder.join("a.layout.ron"), "(size: (30, 20), steps: [Walk()])").unwrap();
    let (code, rows, _) = caves(folder, &["layout", "a.layout.ron", "--seed", "x", "--png", "b.png"]);
    assert!(
        code == 0
            && rows.lines().map(str::len).eq([30; 20])
            && rows.contains('.')
            && folder.join("b.png").exists()
    );
}

#[test]
fn each_kind_of_failure_has_its_exit_code_and_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let files = [
        ("nan.ron", "(voxel_size: NaN)"),
        ("solid.ron", "(levels: [(caverns: (threshold: Fixed(2)))])"),
        ("big.json", r#"[{"dig": {"center": [1, 2, 3], "radius": 1e9}}]"#),
        ("deep.json", &"[".repeat(100_000)),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
    let cases: [(&[&str], i32, &str); 11] = [
        (&["generate", "none.ron"], 1, "none.ron"),
        (&["generate", "nan.ron"], 1, "nan.ron: voxel_size is NaN"),
        (&["generate", "--edits", "big.json"], 1, "big.json: edit 1"),
        (&["generate", "--edits", "deep.json"], 1, "deep.json"),
        (&["generate", "--glb", "no/a.glb"], 1, "no/a.glb"),
        (&["generate", "--slice", "a.png", "--height", "NaN"], 1, "--height"),
        (&["generate", ENDLESS, "--area", "0,0,0:2147483647,0,0"], 1, "outside the cave"),
        (&["generate", ENDLESS, "--area", "-900,-900,-900:900,0,900"], 1, "limit"),
        (&["sweep", "--seeds", "5..2"], 2, "greater"),
        (&["generate", "solid.ron", "--glb", "solid.glb"], 3, "lower the threshold"),
        (&["sweep", "solid.ron", "--seeds", "0..1"], 3, ""),
    ];
    for (arguments, wanted, cause) in cases {
        let (code, _, error) = caves(folder, arguments);
        assert!(code == wanted && error.contains(cause), "{arguments:?} gave {code}: {error}");
    }
    assert!(folder.join("solid.glb").exists());
}
