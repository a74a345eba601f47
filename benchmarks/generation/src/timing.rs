//! The least of several runs, which is the figure that other work on the machine disturbs least.

use std::{hint::black_box, time::Instant};

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start").install(work)
}

/// Milliseconds for one run. Dropping the result is not counted.
pub fn once<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let result = black_box(work());
    let millis = started.elapsed().as_secs_f64() * 1000.0;
    drop(result);
    millis
}

pub fn least(runs: usize, mut millis: impl FnMut() -> f64) -> f64 {
    (0..runs).map(|_| millis()).fold(f64::MAX, f64::min)
}

/// Seeds that nothing was tuned on.
pub fn fresh_seed() -> u64 {
    std::time::UNIX_EPOCH.elapsed().expect("the clock is set").as_secs()
}
