//! What users stored with a release opens, whole, in every later one.
//!
//! Release 0.1 wrote the files in `fixtures/release_0_1`: resolved recipes, saves of both forms after some
//! play, and the facts of each. They are never made again. If a test here fails, mend the code.

use std::{fs, path::Path};

use crate::facts::facts;
use crate::length::run_length;
use caves_core::{Brush, CaveWorld, Pipeline, Recipe, save::Form};

struct Stored {
    name: String,
    bytes: Vec<u8>,
    facts: String,
}

fn stored(ending: &str) -> Vec<Stored> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release_0_1");
    let list = fs::read_to_string(folder.join("facts.txt")).unwrap();
    let lines =
        list.lines().map(|line| line.split_once(' ').unwrap()).filter(|(name, _)| name.ends_with(ending));
    let files = lines.map(|(name, facts)| Stored {
        name: name.into(),
        bytes: fs::read(folder.join(name)).unwrap(),
        facts: facts.into(),
    });
    let files: Vec<Stored> = files.collect();
    assert!(files.len() >= 7);
    files
}

#[test]
fn resolved_recipes_give_the_same_sectors() {
    for file in stored(".cave.ron") {
        let cave = CaveWorld::generate(&Recipe::from_ron(&file.bytes).unwrap(), "moria").unwrap();
        assert_eq!(facts(&cave), file.facts, "{}", file.name);
    }
}

/// Each opens as it was. Some, or in a long run all, come back the same from today's format, and are played on.
fn assert_saves_open(ending: &str, form: Form) {
    for (number, file) in stored(ending).into_iter().enumerate() {
        let open = |bytes: &[u8]| {
            let cave = CaveWorld::from_bytes(bytes, Pipeline::default());
            let cave = cave.unwrap_or_else(|error| panic!("{}: {error}", file.name));
            assert_eq!(
                format!("{} state={:016x}", facts(&cave), cave.state_hash()),
                file.facts,
                "{}",
                file.name
            );
            cave
        };
        let mut cave = open(&file.bytes);
        if number % run_length(4, 1) != 0 {
            continue;
        }
        let mut again = open(&cave.to_bytes(form));
        let brush = Brush::sphere(cave.entrance().unwrap(), 12.0 * cave.grid().voxel_size);
        assert_eq!(cave.dig(brush).unwrap(), again.dig(brush).unwrap(), "{}", file.name);
    }
}

#[test]
fn durable_saves_open() {
    assert_saves_open(".durable.cavesave", Form::Durable);
}

#[test]
fn compact_saves_open() {
    assert_saves_open(".compact.cavesave", Form::Compact);
}
