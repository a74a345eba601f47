//! Rooms and missions.

use serde_json::{Value, json};

use crate::folder::{Folder, assert_exit, preset};

const CHAPEL: &str = include_str!("../../../caves_core/tests/fixtures/chapel.obj");

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn a_mesh_becomes_a_recipe_whose_room_and_markers_are_reported() {
    let folder = Folder::with(&[("chapel.obj", CHAPEL)]);
    assert_exit(&folder.run("room chapel.obj --out recipe"), 0, "");
    assert_eq!(folder.run("room chapel.obj").stdout, folder.read("recipe"));
    let sector = folder.json("generate recipe")["sectors"][0].take();
    let [room] = list(&sector["rooms"]) else { panic!("{}", sector["rooms"]) };
    assert!(
        room["name"] == "chapel 1" && !list(&room["doors"]).is_empty() && !list(&room["markers"]).is_empty()
    );
    for marker in list(&room["markers"]) {
        let is_same =
            |prop: &Value| ["name", "position", "facing"].iter().all(|&field| prop[field] == marker[field]);
        assert!(list(&sector["props"]).iter().any(is_same), "{marker} is not a prop");
    }
}

#[test]
fn the_cave_grows_to_hold_a_large_room() {
    let corners = (0..8).map(|n| format!("v {} {} {}\n", n % 2 * 50, n / 2 % 2 * 20, n / 4 * 40));
    let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    let folder = Folder::with(&[("box", &(corners.collect::<String>() + faces))]);
    assert_exit(&folder.run("room box --name hangar --out recipe"), 0, "");
    assert_eq!(folder.json("generate recipe")["sectors"][0]["rooms"][0]["room"], "hangar");
}

#[test]
fn a_bad_mesh_is_named_and_nothing_is_overwritten() {
    let first_face = CHAPEL.lines().find(|line| line.starts_with("f ")).unwrap();
    let folder = Folder::with(&[("chapel", CHAPEL), ("holed", &CHAPEL.replacen(first_face, "", 1))]);
    folder.assert_refuses("room holed --out recipe", "the mesh has a hole");
    folder.assert_refuses("room chapel --out chapel", "would overwrite");
    folder.assert_refuses("room chapel --name= --out recipe", "name");
    folder.assert_refuses("room none --out recipe", "cannot read none");
}

#[test]
fn a_mission_is_reported_and_a_key_opens_its_own_lock_for_good() {
    let recipe = preset("mission").replace("locks: 3,", r#"locks: 3, keys: ["Old \"Iron\""],"#);
    let unlock = |key| json!({"unlock": {"key": key}});
    let twice = json!([unlock("Old \"Iron\""), unlock("Old \"Iron\"")]).to_string();
    let unknown = json!([unlock("green"), unlock("brass")]).to_string();
    let folder = Folder::with(&[("recipe", &recipe), ("twice", &twice), ("unknown", &unknown)]);
    let report = folder.json("generate recipe --edits twice --save slot");
    assert!(list(&report["edits"]).iter().map(|edit| &edit["unlocked"]).eq([&json!(true), &json!(false)]));

    let mission = folder.json("inspect slot")["mission"].take();
    assert_eq!(mission, report["mission"]);
    let locks = list(&mission["locks"]).iter().map(|lock| json!([lock["key"], lock["open"]]));
    assert_eq!(locks.collect::<Value>(), json!([["Old \"Iron\"", true], ["green", false], ["blue", false]]));
    assert_eq!(list(&mission["ways"]).iter().filter(|way| way["kind"] == "locked").count(), 3);

    let anchors = || list(&report["sectors"]).iter().flat_map(|sector| list(&sector["anchors"]));
    assert_eq!(anchors().next().unwrap()["position"], mission["start"]);
    let mut secrets: Vec<_> =
        anchors().filter(|anchor| anchor["secret"] == true).map(|anchor| anchor["name"].as_str()).collect();
    secrets.sort();
    assert_eq!(secrets, [Some("secret 1"), Some("secret 2")]);

    folder.assert_refuses("inspect slot --edits unknown --save slot", "unknown: edit 2: ");
    folder.assert_refuses("generate --edits twice", "twice: edit 1: ");
}

#[test]
fn plans_show_each_seed_with_its_start_and_its_keys() {
    let folder = Folder::with(&[("recipe", &preset("mission"))]);
    assert_exit(&folder.run("plans recipe --seeds 4..7 --png plans.png"), 0, "");
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("plans.png"))).read_info().unwrap();
    let mut bytes = vec![0; 512 * 512 * 3];
    assert_eq!((reader.next_frame(&mut bytes).unwrap().width, reader.info().height), (512, 512));
    let plans = [(0, 0), (256, 0), (0, 256), (256, 256)].map(|(left, top)| {
        let rows = bytes.as_chunks::<3>().0.chunks(512).skip(top).take(256);
        rows.flat_map(|row| &row[left..left + 256]).collect::<Vec<_>>()
    });
    let has = |colour: [u8; 3]| plans.each_ref().map(|plan| plan.contains(&&colour));
    assert_eq!([has([60, 230, 70]), has([255, 230, 40])], [[true, true, true, false]; 2]);
    assert!(plans[0] != plans[1] && plans[1] != plans[2]);
    folder.assert_refuses("plans recipe --png recipe", "the recipe");
    folder.assert_refuses("plans --seeds 0..257 --png many.png", "256 seeds");
}
