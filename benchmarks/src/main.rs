//! Runs one benchmark by name. `benchmarks/run` builds it with the features that the name needs.

mod caves;
mod command;
mod features;
#[cfg(feature = "plugin")]
mod flood;
mod footprint;
#[cfg(feature = "plugin")]
mod horizon;
#[cfg(any(feature = "plugin", feature = "navmesh"))]
mod hunt;
mod layouts;
mod memory;
mod mining;
mod navigation;
#[cfg(any(feature = "peers", feature = "navmesh"))]
mod peers;
#[cfg(feature = "plugin")]
mod plugin;
mod presets;
mod report;
mod scaling;
#[cfg(feature = "plugin")]
mod swarm;
mod timing;
mod travel;

use std::process::ExitCode;

use crate::{report::Report, timing::on_threads};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut report = Report::default();
    let on_one_thread = |run: fn(&mut Report), report: &mut Report| on_threads(1, || run(report));
    let name = arguments.first().map_or("", String::as_str);
    match name {
        "scaling" => on_one_thread(scaling::run, &mut report),
        "memory" => footprint::run(&mut report),
        "features" => on_one_thread(features::run, &mut report),
        "presets" => on_one_thread(presets::run, &mut report),
        "navigation" => on_one_thread(navigation::run, &mut report),
        "travel" => on_one_thread(travel::run, &mut report),
        "layouts" => layouts::run(&mut report),
        "command" => command::run(&mut report),
        #[cfg(feature = "plugin")]
        "plugin" => plugin::run(&mut report),
        #[cfg(feature = "plugin")]
        "flood" => flood::run(&mut report),
        #[cfg(feature = "plugin")]
        "horizon" => horizon::run(&mut report),
        #[cfg(feature = "plugin")]
        "swarm" => swarm::run(&mut report),
        #[cfg(feature = "peers")]
        "fresh" => peers::fresh::run(&mut report),
        #[cfg(feature = "peers")]
        peers::fresh::PEER_SIDE => on_one_thread(peers::fresh::run_peer_side, &mut report),
        #[cfg(feature = "peers")]
        "peers" => on_one_thread(peers::kernels::run, &mut report),
        #[cfg(feature = "navmesh")]
        "landmass" => on_one_thread(peers::landmass::run, &mut report),
        #[cfg(feature = "navmesh")]
        "navmesh" => on_one_thread(peers::navmesh::run, &mut report),
        #[cfg(feature = "peers")]
        "mapgen" => peers::mapgen::run(&mut report),
        _ => {
            eprintln!("there is no benchmark {name:?} in this build: the top of benchmarks/run lists them");
            return ExitCode::from(2);
        }
    }
    if arguments.iter().any(|argument| argument == "--json") {
        println!("{}", report.to_json());
    } else {
        println!("## {name}\n\n{report}");
    }
    ExitCode::SUCCESS
}
