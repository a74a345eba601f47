//! Both crates fill 45 % of the map, run mapgen's rule, keep one cave, and find a start and an exit.

use caves_layouts::{
    LayoutRecipe,
    steps::{Cellular, KeepLargest, Rule},
};
use mapgen::{
    AreaStartingPosition, CellularAutomata, CullUnreachable, DistantExit, MapBuffer, MapFilter,
    NoiseGenerator, XStart, YStart,
};
use rand::{SeedableRng, rngs::StdRng};

use crate::{
    peers::Times,
    report::{Report, cell},
    timing::{job, least_in_turns},
};

const SIDE: usize = 1024;
/// mapgen has no setting for this.
const MAPGEN_ROUNDS: u32 = 15;

fn automaton(rounds: u32) -> Cellular {
    let counts = vec![0, 5, 6, 7, 8];
    Cellular {
        fill: Some(0.45),
        rounds,
        rule: Rule::Custom { birth: counts.clone(), survival: counts },
        ..Cellular::default()
    }
}

fn ours(rounds: u32) -> LayoutRecipe {
    LayoutRecipe::new(SIDE as u32, SIDE as u32).then(automaton(rounds)).then(KeepLargest)
}

fn apply(filter: Box<dyn MapFilter>, map: &MapBuffer) -> MapBuffer {
    filter.modify_map(&mut StdRng::seed_from_u64(1), map)
}

pub fn run(report: &mut Report) {
    // It makes wall of rolls from 0 up to and including 44, of 100.
    let fill = || apply(NoiseGenerator::new(0.445), &MapBuffer::new(SIDE, SIDE));
    let filled = fill();
    let rounds = || apply(CellularAutomata::new(), &filled);
    let grown = rounds();
    let cull = || {
        apply(
            CullUnreachable::new(),
            &apply(AreaStartingPosition::new(XStart::CENTER, YStart::CENTER), &grown),
        )
    };
    let culled = cull();
    let exit = || apply(DistantExit::new(), &culled);

    let floor = ours(MAPGEN_ROUNDS).generate(1).unwrap().grid.floor_cells();
    let their_floor = culled.walkables.iter().filter(|&&floor| floor).count();
    assert!(
        floor.abs_diff(their_floor) < floor / 50,
        "unlike work: {floor} and {their_floor} cells of floor"
    );

    let [five, fifteen] = [5, MAPGEN_ROUNDS].map(|rounds| job(move || ours(rounds).generate(1)));
    let [five, fifteen, fill, rounds, cull, exit] =
        least_in_turns(25, [five, fifteen, job(fill), job(rounds), job(cull), job(exit)]);
    for (step, millis) in [("fill", fill), ("15 rounds", rounds), ("start and cull", cull), ("exit", exit)] {
        report.row("mapgen's step", step, [cell("ms", millis)]);
    }
    for (count, ours) in [(5, five), (MAPGEN_ROUNDS, fifteen)] {
        let theirs = fill + rounds * f64::from(count) / f64::from(MAPGEN_ROUNDS) + cull + exit;
        report.row("rounds", count, Times { peer: theirs, ours }.cells());
    }
}
