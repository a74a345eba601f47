//! What geology adds to the memory of rock that nobody has touched.

use caves_core::{CaveWorld, DepositForm, Recipe};

use crate::{
    caves::{bench_with_geology, fresh_seed, preset},
    memory,
    report::{Report, cell},
    timing::on_threads,
};

pub fn run(report: &mut Report) {
    let caves = [("default", Recipe::default()), ("seams", preset("seams")), ("bench", bench_with_geology())];
    for (name, mut recipe) in caves {
        // Ledges would change the cave's shape, and so which chunks are stored.
        let geologies = recipe.levels.iter_mut().filter_map(|level| level.geology.as_mut());
        for deposit in geologies.flat_map(|geology| &mut geology.deposits) {
            if let DepositForm::Beds(beds) = &mut deposit.form {
                beds.ledge = 0.0;
            }
        }
        let mut plain = recipe.clone();
        plain.levels.iter_mut().for_each(|level| level.geology = None);
        let seed = fresh_seed();
        let [without, with] = [plain, recipe].map(|recipe| {
            let generate = || CaveWorld::generate(&recipe, seed).expect("it is valid");
            on_threads(1, || memory::measure(generate)).at_rest
        });
        let cells = [
            cell("no geology, kB", without / 1e3),
            cell("with geology, kB", with / 1e3),
            cell("ratio", with / without),
        ];
        report.row("untouched cave", name, cells);
    }
}
