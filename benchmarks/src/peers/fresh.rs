//! A game's first cave: seed to meshes on one thread, with a new process for each side and each seed.
//!
//! Ours is what the `caves` binary that the variable `CAVES` names reports. Both sides keep their meshes.

use std::process::Command;

use caves_core::CaveWorld;
use fast_surface_nets::SurfaceNetsBuffer;
use serde_json::Value;

use super::{
    Times,
    fastnoise::{Fbm, INSTRUCTIONS, Instructions},
    kernels::{padded, peer_mesh},
};
use crate::{
    caves::{asset, fresh_seed, preset},
    report::{Report, quantile},
    timing::once,
};

/// The name by which this program runs itself for the peers' side.
pub const PEER_SIDE: &str = "fresh-peers";
const SEEDS: u64 = 7;

pub fn run(report: &mut Report) {
    let folder = tempfile::tempdir().expect("there is room for the meshes");
    let output = |command: &mut Command| -> Value {
        serde_json::from_slice(&command.output().expect("it starts").stdout).expect("it prints JSON")
    };
    let first = fresh_seed();
    for Instructions { name, option, level, .. } in INSTRUCTIONS {
        let runs = (first..first + SEEDS).map(|seed| {
            let mut ours = Command::new(std::env::var_os("CAVES").expect("CAVES names the binary"));
            ours.arg("generate")
                .arg(asset("caves/bench.cave.ron"))
                .arg("--glb")
                .arg(folder.path().join("a.glb"));
            ours.args(["--threads", "1", "--json", "--simd", option, "--seed", &seed.to_string()]);
            let mut peers = Command::new(std::env::current_exe().expect("this program has a path"));
            peers.args([PEER_SIDE, &level.to_string(), "--json"]).env("SEED", seed.to_string());
            let (peers, ours) = (output(&mut peers), output(&mut ours));
            [&ours["millis"], &peers["meshing"], &peers["first_fill"], &peers["second_fill"]]
                .map(|millis| millis.as_f64().expect("it is a time"))
        });
        let runs: Vec<[f64; 4]> = runs.collect();
        let median =
            |millis: &dyn Fn(&[f64; 4]) -> f64| quantile(&Vec::from_iter(runs.iter().map(millis)), 0.5);
        for (what, fill) in
            [("seed to meshes", 2), ("the same, not charging the peers for their samples' pages", 3)]
        {
            report.row(
                name,
                what,
                Times { peer: median(&|run| run[1] + run[fill]), ours: median(&|run| run[0]) }.cells(),
            );
        }
    }
}

/// The peers mesh our samples, so that the walls are the same. They are not charged for copying those into chunks.
pub fn run_peer_side(report: &mut Report) {
    let level =
        std::env::args().nth(2).and_then(|level| level.parse().ok()).expect("a level follows the name");
    let (seed, noise) = (fresh_seed(), Fbm::new(level));
    let cave = CaveWorld::generate(&preset("bench"), seed).expect("it is valid");
    let area = cave.loaded_samples().expect("it is loaded");
    let chunks: Vec<_> = cave.chunks().map(|chunk| padded(&cave, chunk)).collect();
    let (mut grid, mut buffer) = (vec![0.0; area.count()], SurfaceNetsBuffer::default());
    for name in ["first_fill", "second_fill"] {
        report.figure(name, once(|| noise.fill(&mut grid, area.size(), seed)));
    }
    let kept = chunks.iter().map(|samples| {
        peer_mesh(samples, &mut buffer);
        (buffer.positions.clone(), buffer.normals.clone(), buffer.indices.clone())
    });
    report.figure("meshing", once(|| kept.collect::<Vec<_>>()));
}
