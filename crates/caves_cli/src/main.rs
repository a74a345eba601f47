//! The `caves` command: generate, check and export caves without a window.

mod area;
mod conversion;
mod destinations;
mod edits;
mod files;
mod generate;
mod glb;
mod import;
mod inspect;
mod layout;
mod npy;
mod options;
mod plans;
mod progress;
mod report;
mod room;
mod scene;
mod sweep;

use std::{num::NonZeroU8, process::ExitCode};

use caves_core::tools::SimdLimit;
use clap::{Parser, Subcommand, ValueEnum};

/// The exit code for a cave that was made, and written, but has unmet checks.
const UNMET: u8 = 3;

#[derive(Parser)]
#[command(name = "caves", version, about)]
#[command(after_help = "Exit codes: 0 success, 1 bad input or a failed write, 2 bad usage, 3 unmet checks.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use, up to 255 [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU8>,
    /// The widest x86 instruction set to use. It never changes the cave
    #[arg(long, global = true, value_enum, default_value_t = Simd::Best)]
    simd: Simd,
}

#[derive(Subcommand)]
enum Command {
    /// Make one cave, and report on it or export it
    Generate(generate::Arguments),
    /// Open a save, and report on it or export it
    Inspect(inspect::Arguments),
    /// Make many caves, and list those that miss a check
    Sweep(sweep::Arguments),
    /// Draw several seeds from above, side by side
    Plans(plans::Arguments),
    /// Make a 2D layout, and print it as rows of '#' for wall and '.' for floor
    Layout(layout::Arguments),
    /// Make a recipe from a room that was modelled as a mesh
    Room(room::Arguments),
    /// Make a recipe that carves the lines of an OBJ file as passages
    Import(import::Arguments),
}

#[derive(Clone, Copy, ValueEnum)]
enum Simd {
    Sse2,
    Sse4,
    Avx2,
    Best,
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        let mut causes: Vec<String> = error.chain().map(ToString::to_string).collect();
        // Some errors print their own cause.
        causes.dedup_by(|cause, effect| effect.ends_with(&*cause));
        eprintln!("error: {}", causes.join(": "));
        ExitCode::FAILURE
    })
}

fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let threads = arguments.threads.map_or(0, |threads| threads.get().into());
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    match arguments.simd {
        Simd::Sse2 => SimdLimit::Sse2,
        Simd::Sse4 => SimdLimit::Sse4,
        Simd::Avx2 => SimdLimit::Avx2,
        Simd::Best => SimdLimit::Best,
    }
    .apply();
    let all_met = match arguments.command {
        Command::Generate(arguments) => generate::run(arguments)?,
        Command::Inspect(arguments) => inspect::run(arguments)?,
        Command::Sweep(arguments) => sweep::run(arguments)?,
        Command::Plans(arguments) => plans::run(arguments).map(|()| true)?,
        Command::Layout(arguments) => layout::run(arguments).map(|()| true)?,
        Command::Room(arguments) => room::run(arguments).map(|()| true)?,
        Command::Import(arguments) => import::run(arguments).map(|()| true)?,
    };
    Ok(if all_met { ExitCode::SUCCESS } else { UNMET.into() })
}
