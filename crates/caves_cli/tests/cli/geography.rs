//! Biomes and landmarks, in the report and on a plan.

use crate::folder::{Folder, assert_exit, preset};

/// The middle of a river of seed 6 lies in the first of these sectors.
const AREA: &str = "--seed 6 --area=-4,-1,2:-3,-1,2";

#[test]
fn the_report_names_each_sectors_biome_and_its_nearest_landmark() {
    let folder = Folder::with(&[("recipe", &preset("underworld"))]);
    let sector = &folder.json(&format!("generate recipe {AREA}"))["sectors"][0];
    assert!(sector["biome"] == "canyons" && sector["landmark"]["name"] == "river");
    assert!(sector["landmark"]["water_level"].as_f64() < sector["landmark"]["position"][1].as_f64());
    let plain = &folder.json("generate")["sectors"][0];
    assert!(plain["biome"].is_null() && plain["landmark"].is_null());
}

#[test]
fn a_plan_of_an_area_has_a_pixel_to_the_metre_and_shows_water_and_the_landmark() {
    let folder = Folder::with(&[("recipe", &preset("underworld"))]);
    assert_exit(&folder.run(&format!("plans recipe {AREA} --png plan.png")), 0, "");
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("plan.png"))).read_info().unwrap();
    let mut bytes = vec![0; 128 * 64 * 3];
    assert_eq!((reader.next_frame(&mut bytes).unwrap().width, reader.info().height), (128, 64));
    let count = |colour: [u8; 3]| bytes.as_chunks::<3>().0.iter().filter(|pixel| **pixel == colour).count();
    assert!(count([38, 127, 255]) > 300 && count([255; 3]) > 50);

    folder.assert_refuses("plans recipe --area 0,1,0:0,0,0 --png high.png", "outside the cave");
    folder.assert_refuses("plans recipe --area 0,0,0:200,0,200 --png wide.png", "the limit is 16384");
    assert_exit(&folder.run("plans recipe --seed 3 --png none.png"), 2, "--area");
}
