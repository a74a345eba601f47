//! Prints the tables in `docs/layouts.md`.

mod against_mapgen;
mod scaling;
mod slowest;
mod timing;

fn main() {
    against_mapgen::report();
    scaling::report();
    slowest::report();
}
