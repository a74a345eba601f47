//! Whole runs of the `caves` binary that the variable `CAVES` names, from start to exit.

use std::{
    fs,
    process::{Command, Stdio},
};

use crate::{
    caves::{asset, fresh_seed},
    report::{Report, cell},
    timing::{least, once},
};

const OPTIONS: [&[&str]; 5] = [
    &["--json"],
    &["--glb", "a.glb"],
    &["--density", "a.npy"],
    &["--slice", "a.png"],
    &["--save", "a.cavesave"],
];

pub fn run(report: &mut Report) {
    let binary = std::env::var_os("CAVES").expect("CAVES names the binary");
    let folder = tempfile::tempdir().expect("there is room for the outputs");
    let millis = |arguments: &[&str]| {
        let mut command = Command::new(&binary);
        command.args(arguments).current_dir(&folder).stdout(Stdio::null());
        least(5, || once(|| assert!(command.status().expect("it starts").success(), "{arguments:?} failed")))
    };
    let [mine, bench, endless, hybrid] = [
        "caves/mine.cave.ron",
        "caves/bench.cave.ron",
        "caves/endless.cave.ron",
        "layouts/hybrid.layout.ron",
    ]
    .map(|path| asset(path).display().to_string());
    let large = fs::read_to_string(&bench).expect("it exists").replace("(8, 4, 8)", "(20, 8, 16)");
    fs::write(folder.path().join("large.cave.ron"), large).expect("the folder is writable");
    let seed = fresh_seed().to_string();
    let caves: [(&str, &[&str]); 5] = [
        ("mine", &[&mine]),
        ("default", &[]),
        ("bench", &[&bench]),
        ("bench × 10", &["large.cave.ron"]),
        ("endless, 4×3×4", &[&endless, "--area", "0,-2,0:3,0,3"]),
    ];
    for (name, cave) in caves {
        let generate = OPTIONS.map(|option| {
            cell(option[0], millis(&[&["generate"], cave, &["--seed", &seed], option].concat()))
        });
        report.row(
            "ms",
            name,
            generate.into_iter().chain([cell("inspect", millis(&["inspect", "a.cavesave"]))]),
        );
    }
    report.figure("sweep_of_100_seeds_ms", millis(&["sweep"]));
    report.figure("hybrid_layout_ms", millis(&["layout", &hybrid, "--seed", &seed]));
}
