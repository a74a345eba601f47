//! Materials in the report, the edits and the exports.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::folder::Folder;

/// A name that JSON must escape, and whose letter case must be kept.
const FOAM: &str = "Foam: \"É\" </x>\\";
/// In solid rock, and a voxel is 0.5 m.
const MIDDLE: [f32; 3] = [16.0, -16.0, 16.0];

/// A folder with a recipe for solid limestone with beds of granite, and these lists of edits.
fn quarry(edits: &[(&str, Value)]) -> Folder {
    let recipe = format!(
        r#"(sector_chunks: (2, 2, 2),
        materials: [(name: {FOAM:?}, hardness: 0.25, look: (color: (1, 0.5, 0), roughness: 0.25, metallic: 0.75, glow: 8))],
        levels: [(
            caverns: (enabled: false), volume_percent: (0, 100), protected: [Walls(1)], rock_falls: true,
            anchors: [(name: "entrance", position: (5, -5, 5), open: true), (name: "door", position: (7, -5, 5))],
            geology: (rock: "limestone", deposits: [(material: "granite", form: Beds(thickness: 2, spacing: 5, ledge: 0))]),
        )])"#
    );
    let folder = Folder::with(&[("recipe", &recipe)]);
    edits.iter().for_each(|(name, list)| std::fs::write(folder.path(name), list.to_string()).unwrap());
    folder
}

fn ball(edit: &str, radius: f32, mut more: Value) -> Value {
    (more["center"], more["radius"]) = (json!(MIDDLE), json!(radius));
    json!({ edit: more })
}

fn material<'a>(list: &'a Value, name: &str) -> (usize, &'a Value) {
    list["materials"].as_array().unwrap().iter().enumerate().find(|(_, entry)| entry["name"] == name).unwrap()
}

fn volumes(by_name: &Value) -> BTreeMap<String, f32> {
    serde_json::from_value(by_name.clone()).unwrap()
}

#[test]
fn a_dig_reports_the_materials_that_the_export_had_there_and_a_weak_one_leaves_hard_rock() {
    let folder = quarry(&[
        ("none", json!([])),
        ("strong", json!([ball("dig", 8.0, json!({}))])),
        ("weak", json!([ball("dig", 8.0, json!({"power": 1}))])),
    ]);
    let before = folder.json("generate recipe --edits none --density before.npy --materials materials.npy");
    assert_eq!(material(&before, "bedrock").1["hardness"], Value::Null);
    assert_eq!(material(&before, FOAM).1["hardness"], 0.25);
    let (materials, samples) = (folder.read("materials.npy"), folder.read("before.npy"));
    assert!(materials[..128] == samples[..128] && materials.len() == samples.len());
    assert_eq!(usize::from(materials[128]), material(&before, "bedrock").0);

    for (edits, names) in [("strong", &["granite", "limestone"][..]), ("weak", &["limestone"])] {
        let report = folder.json(&format!("generate recipe --edits {edits} --density after.npy"));
        let (removed, after) = (volumes(&report["edits"][0]["removed"]), folder.read("after.npy"));
        assert!(removed.keys().eq(names), "{removed:?}");
        for (name, reported) in removed {
            let id = material(&before, &name).0 as u8;
            let gone =
                (128..after.len()).filter(|&n| materials[n] == id && samples[n] >= 128 && after[n] < 128);
            let gone = gone.count() as f32 * 0.125;
            assert!((reported - gone).abs() < 0.1 * gone, "{name}: {reported} reported and {gone} gone");
        }
    }
}

#[test]
fn every_tool_works_and_a_save_can_undo_them_all() {
    let tools = [
        json!({"dig": {"center": MIDDLE, "half_size": [3, 3, 3]}}),
        ball("SMOOTH", 6.0, json!({})),
        ball("flatten", 4.0, json!({"normal": [0, 2, 0]})),
        ball("fill", 2.0, json!({"Material": FOAM})),
        ball("paint", 5.0, json!({"material": FOAM})),
    ];
    let folder = quarry(&[
        ("tools", json!(tools)),
        ("undo", json!(vec![json!({"undo": {}}); 5])),
        ("redo", json!(vec![json!({"redo": {}}); 5])),
    ]);
    let state = |arguments: &str| {
        let report = folder.json(&format!("{arguments} --materials a.npy"));
        ((report["hash"].clone(), folder.read("a.npy")), report)
    };
    let (fresh, _) = state("generate recipe");
    let (worked, report) = state("generate recipe --edits tools --save slot");
    let edits = &report["edits"];
    let moved = |edit: &Value, how: &str| volumes(&edit[how]).values().sum::<f32>();
    assert!(moved(&edits[1], "added") > 0.0, "smoothing fills a room's corners: {edits}");
    assert!(moved(&edits[2], "added") > 20.0, "flattening fills what lies below the plane: {edits}");
    assert!(volumes(&edits[3]["added"]).keys().eq([FOAM]) && edits[4]["painted_m3"].as_f64() > Some(100.0));

    let (undone, report) = state("inspect slot --edits undo --save slot");
    assert!(undone == fresh && worked != fresh);
    assert_eq!(report["history"], json!({"edits": 10, "next_undo": null, "next_redo": "dig"}));
    folder.assert_refuses("inspect slot --edits undo --save slot", "undo: edit 1");
    assert!(state("inspect slot --edits redo").0 == worked);
    let summary = String::from_utf8(folder.run("inspect slot --edits redo").stdout).unwrap();
    assert!(
        summary.contains("bedrock (cannot be dug)") && summary.contains("next to undo: paint"),
        "{summary}"
    );
}

#[test]
fn rock_that_is_cut_free_is_reported_as_fallen() {
    let folder = quarry(&[(
        "edits",
        json!([
            ball("dig", 8.0, json!({})),
            {"fill": {"start": MIDDLE, "end": [16, -6, 16], "radius": 1, "material": FOAM}},
            {"dig": {"center": [16, -10, 16], "radius": 1.8}},
        ]),
    )]);
    let edits = folder.json("generate recipe --edits edits")["edits"].take();
    let fallen = volumes(&edits[2]["fallen"]);
    // A rod 1 m in radius and 4.2 m long, with one round end.
    assert!(fallen.keys().eq([FOAM]) && (13.0..18.0).contains(&fallen[FOAM]), "{edits}");
    assert!(edits[2]["pieces"] == 1 && edits[1]["fallen"] == json!({}));
}

#[test]
fn a_bad_material_or_power_names_its_edit_and_nothing_is_written() {
    let folder = quarry(&[]);
    let cases = [
        ("fill", r#""material": "cheese""#, "cheese"),
        ("paint", r#""material": "Granite""#, "Granite"),
        ("paint", r#""material": "bedrock""#, "bedrock"),
        ("paint", r#""power": 1"#, "paint needs a material"),
        ("dig", r#""material": "granite""#, "only fill and paint have a material"),
        ("dig", r#""normal": [0, 1, 0]"#, "only flatten has a normal"),
        ("flatten", r#""normal": [0, 0, 0]"#, "normal"),
        ("dig", r#""power": -1"#, "the power is -1"),
        ("dig", r#""power": 1e39"#, "the power is inf"),
        ("dig", r#""power": NaN"#, "\"power\": nan"),
        ("dig", r#""power": "High""#, "string \"High\""),
    ];
    for (edit, field, cause) in cases {
        let first = ball("dig", 2.0, json!({}));
        let list = format!(r#"[{first}, {{"{edit}": {{"center": [9, -9, 9], "radius": 2, {field}}}}}]"#);
        std::fs::write(folder.path("edits"), list).unwrap();
        for expected in ["edits: edit 2: ", cause] {
            folder.assert_refuses("generate recipe --edits edits --materials a.npy --save slot", expected);
        }
    }
}

#[test]
fn a_glb_has_each_material_with_its_look_on_its_own_triangles() {
    let edits = json!([ball("dig", 8.0, json!({})), {"paint": {"center": [16, -24, 16], "radius": 3, "material": FOAM}}]);
    let folder = quarry(&[("edits", edits)]);
    folder.json("generate recipe --edits edits --glb a.glb");
    let document = folder.gltf("a.glb");
    let (index, foam) = material(&document, FOAM);
    let numbers = |list: &Value| serde_json::from_value::<Vec<f32>>(list.clone()).unwrap();
    let is_near =
        |list: &Value, linear: [f32; 3]| numbers(list).iter().zip(linear).all(|(a, b)| (a - b).abs() < 1e-3);
    let surface = &foam["pbrMetallicRoughness"];
    assert!(
        is_near(&surface["baseColorFactor"], [1.0, 0.214, 0.0])
            && is_near(&foam["emissiveFactor"], [1.0, 0.214, 0.0])
    );
    assert!(surface["roughnessFactor"] == 0.25 && surface["metallicFactor"] == 0.75);
    let extension = document["extensionsUsed"][0].as_str().unwrap();
    assert_eq!(foam["extensions"][extension]["emissiveStrength"], 4.0);
    assert!(material(&document, "granite").0 != material(&document, "limestone").0);

    let mut painted = 0;
    for node in document["nodes"].as_array().unwrap() {
        let Some(mesh) = node["mesh"].as_u64() else { continue };
        let primitives = document["meshes"][mesh as usize]["primitives"].as_array().unwrap();
        for primitive in primitives.iter().filter(|primitive| primitive["material"] == index) {
            let positions =
                &document["accessors"][primitive["attributes"]["POSITION"].as_u64().unwrap() as usize];
            let top = numbers(&positions["max"])[1] + numbers(&node["translation"])[1];
            assert!(top < -22.5, "the paint is at the bottom of the hole, and not at {top}");
            painted += positions["count"].as_u64().unwrap();
        }
    }
    assert!(painted > 100);
}
