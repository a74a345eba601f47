//! Karst, and centrelines that are imported.

use serde_json::json;

use crate::folder::{Folder, assert_exit};

const FORK: &str = "v 8 -8 8\nv 20 -9 12\nv 30 -12 9\nv 20 -20 12\nl 1 2 3\nl 2 4\n";

#[test]
fn lines_become_a_recipe_whose_centreline_is_reported() {
    let folder = Folder::with(&[("fork.obj", FORK)]);
    assert_exit(&folder.run("import fork.obj --out recipe"), 0, "");
    assert_eq!(folder.run("import fork.obj").stdout, folder.read("recipe"));
    std::fs::remove_file(folder.path("fork.obj")).unwrap();
    let report = folder.json("generate recipe");
    let (network, regions) = (&report["network"], report["sectors"][0]["regions"].as_array().unwrap());
    assert_eq!(network["points"][3], json!([20.0, -20.0, 12.0]));
    assert_eq!(network["edges"], json!([[0, 1], [1, 2], [1, 3]]));
    assert_eq!(network["forms"], json!(["tube", "tube", "shaft"]));
    assert!(regions.len() == 1 && regions[0]["open"] == true);
}

#[test]
fn a_bad_file_is_named_with_its_line_and_nothing_is_written() {
    let folder = Folder::with(&[("fork", FORK), ("bad", &FORK.replace("l 2 4", "l 2 5"))]);
    folder.assert_refuses("import bad --out recipe", "bad: line 6: 5 names none of the 4 vertices");
    folder.assert_refuses("import fork --out fork", "would overwrite");
    folder.assert_refuses("import none --out recipe", "cannot read none");
}

#[test]
fn the_network_spans_the_levels_and_a_save_reports_the_same() {
    let level = "(caverns: (enabled: false), karst: ())";
    let folder = Folder::with(&[("karst", &format!("(levels: [{level}, {level}])"))]);
    for form in ["", " --compact"] {
        let network = folder.json(&format!("generate karst --seed 3 --save slot{form}"))["network"].take();
        assert_eq!(folder.json("inspect slot")["network"], network);
        let height =
            |end: &serde_json::Value| network["points"][end.as_u64().unwrap() as usize][1].as_f64().unwrap();
        let is_lower =
            network["edges"].as_array().unwrap().iter().map(|edge| [0, 1].map(|n| height(&edge[n]) < -32.0));
        let levels: std::collections::BTreeSet<[bool; 2]> = is_lower.collect();
        assert!(levels.into_iter().eq([[false; 2], [true; 2]]));
    }
    assert!(folder.json("generate").get("network").is_none());
}
