//! The command destroys nothing, and refuses before it writes.

use std::fs;

use crate::folder::{Folder, assert_exit};

const OUTPUTS: [&str; 5] = ["--glb", "--density", "--materials", "--slice", "--save"];

fn workspace() -> Folder {
    let folder = Folder::with(&[
        ("recipe", "(sector_chunks: (1, 1, 1), levels: [(anchors: [], volume_percent: (1, 60))])"),
        ("layout", "()"),
        ("edits", r#"[{"dig": {"center": [4, -8, 4], "radius": 2, "strength": 0.2}}]"#),
        (
            "late",
            r#"[{"dig": {"center": [4, -8, 4], "radius": 2}}, {"dig": {"center": [4, -8, 4], "radius": -1}}]"#,
        ),
    ]);
    fs::create_dir(folder.path("inner")).unwrap();
    folder.json("generate recipe --save slot");
    folder
}

/// Other paths to the file called `name`, and the name itself.
fn aliases(folder: &Folder, name: &str) -> Vec<String> {
    let mut aliases = vec![name.into(), format!("inner/../{name}")];
    if folder.path(name).exists() {
        aliases.push(format!("{name}-hard"));
        fs::hard_link(folder.path(name), folder.path(&aliases[2])).unwrap();
    }
    #[cfg(unix)]
    for (target, link) in
        [(format!("../{name}"), format!("inner/{name}")), (format!("inner/{name}"), format!("{name}-soft"))]
    {
        std::os::unix::fs::symlink(target, folder.path(&link)).unwrap();
        aliases.push(link);
    }
    aliases
}

#[test]
fn no_output_may_be_an_input_under_any_name() {
    let folder = workspace();
    let inputs: [(&str, &str, &[&str]); 4] = [
        ("generate recipe", "recipe", &OUTPUTS),
        ("inspect slot --edits edits", "edits", &OUTPUTS),
        ("inspect slot", "slot", &OUTPUTS[..4]),
        ("layout layout", "layout", &["--png"]),
    ];
    for (command, input, outputs) in inputs {
        for alias in aliases(&folder, input) {
            for output in outputs {
                folder.assert_refuses(&format!("{command} {output} {alias}"), "would overwrite");
            }
        }
    }
    folder.assert_refuses("inspect slot --save slot --glb slot", "would overwrite");
}

#[test]
fn no_two_outputs_may_be_one_file_whether_or_not_it_exists() {
    let folder = workspace();
    for name in ["new", "layout"] {
        for alias in aliases(&folder, name) {
            for pair in OUTPUTS.windows(2) {
                folder.assert_refuses(
                    &format!("inspect slot {} {name} {} {alias}", pair[0], pair[1]),
                    "would overwrite",
                );
            }
        }
    }
}

#[test]
fn a_save_is_updated_in_place_under_any_name() {
    let folder = workspace();
    for alias in aliases(&folder, "slot") {
        let edited = folder.json(&format!("inspect slot --edits edits --save {alias}"));
        assert_eq!(folder.json(&format!("inspect {alias}"))["hash"], edited["hash"]);
    }
}

#[test]
fn a_refusal_comes_before_any_file_is_written() {
    let folder = workspace();
    let mut read_only = fs::metadata(folder.path("layout")).unwrap().permissions();
    read_only.set_readonly(true);
    fs::set_permissions(folder.path("layout"), read_only).unwrap();
    for bad in ["missing/file", "inner", "layout"] {
        for output in OUTPUTS {
            let path = |option: &'static str| match option {
                _ if option == output => bad,
                "--save" => "slot",
                _ => option.trim_start_matches('-'),
            };
            let all = OUTPUTS.map(|option| format!("{option} {}", path(option))).join(" ");
            folder
                .assert_refuses(&format!("inspect slot --edits edits {all}"), &format!("cannot write {bad}"));
        }
    }
    let exports = "inspect slot --save slot --glb a.glb --density a.npy --slice a.png";
    folder.assert_refuses(&format!("{exports} --edits edits --height 12"), "--height is 12");
    folder.assert_refuses(&format!("{exports} --edits edits --area 0,0,0:1,0,0"), "--area");
    folder.assert_refuses(&format!("{exports} --edits late"), "late: edit 2");
}

#[cfg(target_os = "linux")]
#[test]
fn devices_may_be_shared_and_a_failed_export_leaves_the_save_unedited() {
    let folder = workspace();
    folder.json("inspect slot --glb /dev/null --density /dev/null");
    folder.assert_refuses("inspect slot --glb a.glb --save /dev/null", "regular file");
    folder
        .assert_refuses("inspect slot --edits edits --save slot --slice /dev/full", "cannot write /dev/full");
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let (folder, (reader, writer)) = (workspace(), std::io::pipe().unwrap());
    drop(reader);
    let before = folder.read("slot");
    assert_exit(
        &folder.command("inspect slot --edits edits --save slot").stdout(writer).output().unwrap(),
        0,
        "",
    );
    assert_ne!(folder.read("slot"), before);
}
