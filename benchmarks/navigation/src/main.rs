//! Prints the figures for navigation, on one thread.

mod after_a_dig;
mod against_generation;
mod navmesh;
mod trial;

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("no pool yet");
    against_generation::report();
    after_a_dig::report();
}
