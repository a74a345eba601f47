//! `--save` and `caves inspect`.

use std::{
    fs,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

const CAVES: &str = env!("CARGO_BIN_EXE_caves");

/// A folder with a small endless recipe, and edits near the origin and far from it.
fn workspace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let recipe =
        "(extent: Endless, sector_chunks: (1, 1, 1), levels: [(anchors: [], volume_percent: (1, 60))])";
    let near = r#"{"dig": {"center": [8, -8, 8], "radius": 3}}, {"mine": {"sector": [0, 0.0, 0], "vein": 0.0, "damage": 0.25}}"#;
    let far = r#"{"dig": {"center": [8008, -8, 8008], "radius": 3, "strength": 0.3}}"#;
    let lists = [format!("[{near}]"), format!("[{far}]"), format!("[{near}, {far}]")];
    for (name, text) in ["near", "far", "both"].into_iter().zip(lists).chain([("recipe", recipe.into())]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn caves(folder: &TempDir, arguments: &str) -> Output {
    Command::new(CAVES).args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

/// The report, less what describes the run and not the cave.
fn report(folder: &TempDir, arguments: &str) -> Value {
    let output = caves(folder, &format!("{arguments} --json"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut report: Value = serde_json::from_slice(&output.stdout).unwrap();
    (report["millis"], report["edits"]) = (Value::Null, Value::Null);
    report["sectors"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|sector| sector["stage_millis"] = Value::Null);
    report
}

#[track_caller]
fn assert_fails(output: Output, expected: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(expected), "{}: {message}", output.status);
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
    assert_fails(caves(&folder, "inspect slot --density all.npy"), "--area");
}

#[test]
fn a_bad_save_is_named_with_its_cause() {
    let folder = workspace();
    report(&folder, "generate recipe --edits near --save slot");
    let mut bytes = fs::read(folder.path().join("slot")).unwrap();
    fs::write(folder.path().join("short"), &bytes[..100]).unwrap();
    bytes[200] ^= 1;
    fs::write(folder.path().join("flipped"), bytes).unwrap();
    assert_fails(caves(&folder, "inspect short"), "short: the save is cut short");
    assert_fails(caves(&folder, "inspect flipped"), "flipped: the save is damaged");
    assert_fails(caves(&folder, "inspect recipe"), "recipe: this is not a cave save");
    assert_fails(caves(&folder, "inspect nothing"), "cannot read nothing");
    assert_fails(caves(&folder, "inspect slot --save missing/slot"), "cannot write missing/slot");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_keeps_the_old_save() {
    let folder = workspace();
    report(&folder, "generate recipe --edits near --save slot");
    let state = || (fs::read(folder.path().join("slot")).unwrap(), fs::read_dir(&folder).unwrap().count());
    let before = state();
    // A limit on file size fails a write part way, as a full disk does, and binds the superuser too.
    let script = r#"trap '' XFSZ; ulimit -f 2; exec "$0" inspect slot --edits far --save slot"#;
    let output = Command::new("sh").args(["-c", script, CAVES]).current_dir(&folder).output().unwrap();
    assert_fails(output, "cannot write slot");
    assert!(state() == before);
}
