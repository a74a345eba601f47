//! Folders depend one way, in the order that ARCHITECTURE.md lists them.

use std::{
    fs,
    path::{Path, PathBuf},
};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The first cell of each row of the table under a crate's heading.
fn layers(krate: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(REPOSITORY).join("ARCHITECTURE.md")).unwrap();
    let section = text.lines().skip_while(|line| *line != format!("## {krate}")).skip(1);
    let rows = section.take_while(|line| !line.starts_with("## "));
    rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.into())).collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().is_some_and(|end| end == "rs").then(|| path.into()).into_iter().collect(),
    }
}

/// The names that `source` takes from the crate's root. Its module is `depth` below that root.
fn root_names(source: &str, depth: usize) -> Vec<String> {
    let code: String = source.lines().map(|line| line.split("//").next().unwrap().to_owned() + " ").collect();
    let (module, tests) = code.split_once("mod tests {").unwrap_or((&code, ""));
    let code = module.replace(&"super::".repeat(depth), "crate::layers::")
        + &tests.replace(&"super::".repeat(depth + 1), "crate::layers::");
    let first_name = |path: &str| {
        let name = path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_' || c == '*');
        name.collect::<String>()
    };
    let mut names = Vec::new();
    for path in code.split("crate::layers::").skip(1) {
        names.push(first_name(path));
        let mut braces = 0;
        for (at, c) in path.char_indices() {
            braces += i32::from(c == '{') - i32::from(c == '}');
            match (braces, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(first_name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Each import in a crate that breaks the order.
fn faults(krate: &str) -> Vec<String> {
    let (layers, root) = (layers(krate), Path::new(REPOSITORY).join("crates").join(krate).join("src"));
    let (mut faults, mut unused) = (Vec::new(), layers.clone());
    for file in files_under(&root).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let module = file.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<&str> =
            module.iter().map(|name| name.to_str().unwrap()).filter(|&name| name != "mod").collect();
        unused.retain(|layer| layer != module[0]);
        let Some(own) = layers.iter().position(|layer| layer == module[0]) else {
            faults.push(format!("{} is not listed", module[0]));
            continue;
        };
        for name in root_names(&fs::read_to_string(&file).unwrap(), module.len()) {
            match layers.iter().position(|layer| *layer == name) {
                Some(layer) if layer <= own => {}
                Some(_) => faults.push(format!("{} imports {name}, which is below it", module.join("/"))),
                None => faults.push(format!("{} imports {name} through the crate's root", module.join("/"))),
            }
        }
    }
    faults.extend(unused.iter().map(|layer| format!("{layer} is listed, and does not exist")));
    faults
}

#[test]
fn each_folder_imports_only_those_above_it() {
    for krate in ["caves_core", "bevy_caves"] {
        let faults = faults(krate);
        assert!(faults.is_empty(), "{krate} differs from ARCHITECTURE.md:\n{}", faults.join("\n"));
    }
}

#[test]
fn every_way_to_write_an_import_is_seen() {
    let source =
        "use crate::layers::{Grid, field::{Chunk, Field},\n mesh::Mesh,\n}; // crate::layers::not_this
        use super::super::world::*; use super::sibling;
        pub(crate) fn f() { crate::layers::save::g(a, b) }
        mod tests { use super::super::also_a_sibling; use crate::layers::*; }";
    assert_eq!(root_names(source, 2), ["Grid", "field", "mesh", "world", "save", "*"]);
}
