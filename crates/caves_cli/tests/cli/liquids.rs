//! Pools in the report, and the edits of liquid.

use serde_json::{Value, json};

use crate::folder::{Folder, preset};

fn total(report: &Value) -> f64 {
    report["pools"].as_array().unwrap().iter().map(|pool| pool["volume_m3"].as_f64().unwrap()).sum()
}

#[test]
fn a_lake_is_breached_and_stays_until_it_is_settled_even_in_a_save() {
    let folder = Folder::with(&[("cave", &preset("flooded")), ("settle", r#"[{"settle": {}}]"#)]);
    let before = folder.json("generate cave --glb cave.glb");
    let meshes = folder.gltf("cave.glb")["meshes"].take();
    let surfaces = meshes.as_array().unwrap().iter().filter(|mesh| mesh["name"] == "liquid_water");
    assert_eq!(surfaces.count(), before["pools"].as_array().unwrap().len());

    let (lake, air) = (&before["pools"][0]["point"], &before["sectors"][0]["anchors"][0]["position"]);
    let edits = json!([
        {"dig": {"start": lake, "end": [lake[0], -50, lake[2]], "radius": 1}},
        {"pour": {"center": air, "liquid": "water", "volume_m3": 5}},
    ]);
    std::fs::write(folder.path("edits"), edits.to_string()).unwrap();
    let breached = folder.json("generate cave --edits edits --save slot");
    assert!(breached["is_flowing"] == true && breached["edits"][0]["breaches"].as_u64() > Some(0));
    let after = folder.json("inspect slot --edits settle");
    assert!(after["is_flowing"] == false && after["pools"] != breached["pools"]);
    assert_eq!([total(&breached), total(&after)], [total(&before) + 5.0; 2]);
}

#[test]
fn a_bad_pour_is_named_and_nothing_is_written() {
    for (center, liquid, volume_m3, cause) in [
        ([0.0, -0.5, 0.0], "water", 5.0, "edit 1: there is no air at"),
        ([9.0, -9.0, 9.0], "Water", 5.0, r#"no liquid "Water"; it has ["water", "lava"]"#),
        ([9.0, -9.0, 9.0], "water", 1e18, "the limit is 125000"),
    ] {
        let edits = json!([{"pour": {"center": center, "liquid": liquid, "volume_m3": volume_m3}}]);
        Folder::with(&[("edits", &edits.to_string())])
            .assert_refuses("generate --edits edits --save slot", cause);
    }
}
