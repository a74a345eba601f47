//! `--save` and `caves inspect`.

use std::fs;

use serde_json::Value;

use crate::folder::Folder;

/// A folder with a small endless recipe, and edits near the origin and far from it.
fn workspace() -> Folder {
    let recipe =
        "(extent: Endless, sector_chunks: (1, 1, 1), levels: [(anchors: [], volume_percent: (1, 60))])";
    let near = r#"{"dig": {"center": [8, -8, 8], "radius": 3}}, {"mine": {"sector": [0, 0.0, 0], "vein": 0.0, "damage": 0.25}}"#;
    let far = r#"{"dig": {"center": [8008, -8, 8008], "radius": 3, "strength": 0.3}}"#;
    let lists = [format!("[{near}]"), format!("[{far}]"), format!("[{near}, {far}]")];
    Folder::with(&[("recipe", recipe), ("near", &lists[0]), ("far", &lists[1]), ("both", &lists[2])])
}

/// The report, less what describes the run and not the cave.
fn report(folder: &Folder, arguments: &str) -> Value {
    let mut report = folder.json(arguments);
    (report["millis"], report["edits"]) = (Value::Null, Value::Null);
    report["sectors"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|sector| sector["stage_millis"] = Value::Null);
    report
}

#[test]
fn inspect_reports_the_cave_that_was_saved_and_edits_carry_on() {
    let folder = workspace();
    let far_area = "--area 500,0,500:500,0,500";
    let unsaved = report(&folder, &format!("generate recipe --edits both {far_area}"));
    for save in ["--save slot", "--save slot --compact"] {
        assert_eq!(
            report(&folder, &format!("generate recipe --edits near {save}")),
            report(&folder, "inspect slot")
        );
        report(&folder, &format!("inspect slot --edits far {save}"));
        assert_eq!(report(&folder, &format!("inspect slot {far_area}")), unsaved);
        let held = report(&folder, "inspect slot");
        assert_eq!(held["sectors"].as_array().unwrap().len(), 2);
        assert_eq!(held["sectors"][0]["veins"][0]["integrity"], 0.75);
        assert_eq!(held["sectors"][1], unsaved["sectors"][0]);
    }
}

#[test]
fn a_bad_save_is_named_with_its_cause() {
    let folder = workspace();
    report(&folder, "generate recipe --edits near --save slot");
    let mut bytes = folder.read("slot");
    fs::write(folder.path("short"), &bytes[..100]).unwrap();
    bytes[200] ^= 1;
    fs::write(folder.path("flipped"), bytes).unwrap();
    folder.assert_refuses("inspect short", "short: the save is cut short");
    folder.assert_refuses("inspect flipped", "flipped: the save is damaged");
    folder.assert_refuses("inspect recipe", "recipe: this is not a cave save");
    folder.assert_refuses("inspect nothing", "cannot read nothing");
    folder.assert_refuses("inspect slot --save missing/slot", "cannot write missing/slot");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_keeps_the_old_save() {
    let folder = workspace();
    report(&folder, "generate recipe --edits near --save slot");
    let before = folder.contents();
    // A limit on file size fails a write part way, as a full disk does, and binds the superuser too.
    let script = r#"trap '' XFSZ; ulimit -f 2; exec "$0" inspect slot --edits far --save slot"#;
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", script, crate::folder::CAVES]).current_dir(folder.path("")).output().unwrap();
    crate::folder::assert_exit(&output, 1, "cannot write slot");
    assert!(folder.contents() == before);
}

#[test]
fn a_dig_far_out_leaves_every_export_bounded() {
    let folder = workspace();
    folder.json("generate recipe --edits both --save slot --density near.npy --slice near.png");
    assert_eq!(folder.read("near.npy").len(), 128 + 32 * 32 * 32);
    folder.assert_refuses("inspect slot --density all.npy", "--area");
    folder.assert_refuses("inspect slot --materials all.npy", "--area");
    folder.assert_refuses("inspect slot --slice all.png", "--area");
    let triangles =
        |area: &str| folder.json(&format!("inspect slot --glb a.glb{area}"))["triangles"].as_u64().unwrap();
    assert!(triangles("") >= triangles(" --area 0,0,0:0,0,0") + triangles(" --area 500,0,500:500,0,500"));
}

#[test]
fn a_map_wider_than_a_texture_still_has_a_pixel_to_a_sample() {
    let folder = workspace();
    folder.json("generate recipe --area 0,0,0:64,0,0 --slice wide.png");
    let reader = png::Decoder::new(std::io::Cursor::new(folder.read("wide.png"))).read_info().unwrap();
    assert_eq!(reader.info().size(), (65 * 32, 32));
}

#[test]
fn a_taken_prop_is_reported_and_stays_taken_in_a_save() {
    let recipe = r#"(sector_chunks: (2, 2, 2), levels: [(props: [(name: "chest", density: 0.1)])])"#;
    let take = |prop: i32| format!(r#"[{{"take": {{"sector": [0, 0, 0], "prop": {prop}}}}}]"#);
    let folder = Folder::with(&[("recipe", recipe), ("take", &take(1)), ("none", &take(99_999))]);
    assert_eq!(folder.json("generate recipe --edits take --save slot")["edits"][0]["taken"], 1);
    let props = folder.json("inspect slot")["sectors"][0]["props"].take();
    assert!(props[0]["taken"] == false && props[1]["taken"] == true, "{props}");
    folder.assert_refuses("inspect slot --edits none --save slot", "none: edit 1");
}
