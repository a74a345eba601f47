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

/// The least milliseconds of `work`, with dropping its result and without `prepare`.
pub fn least_prepared<I, O>(runs: usize, prepare: impl Fn() -> I, work: impl Fn(&mut I) -> O) -> f64 {
    least(runs, || {
        let mut input = prepare();
        once(|| drop(black_box(work(&mut input))))
    })
}

/// Some work to time, with dropping its result.
pub type Job<'a> = Box<dyn Fn() + 'a>;

pub fn job<'a, T>(work: impl Fn() -> T + 'a) -> Job<'a> {
    Box::new(move || drop(black_box(work())))
}

/// The least milliseconds of each job. They take turns, so that a busy spell slows all alike.
pub fn least_in_turns<const N: usize>(runs: usize, jobs: [Job; N]) -> [f64; N] {
    (0..runs).fold([f64::MAX; N], |least, _| std::array::from_fn(|n| least[n].min(once(&jobs[n]))))
}
