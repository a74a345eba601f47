use std::{hint::black_box, time::Instant};

/// Some work to time.
pub type Job<'a> = Box<dyn Fn() + 'a>;

pub fn job<'a, T>(work: impl Fn() -> T + 'a) -> Job<'a> {
    Box::new(move || drop(black_box(work())))
}

/// The least time of each job, in milliseconds. They take turns, so a busy spell slows all alike.
pub fn least_millis<const N: usize>(repeats: usize, jobs: [Job; N]) -> [f64; N] {
    let mut least = [f64::INFINITY; N];
    for _ in 0..repeats {
        for (job, least) in jobs.iter().zip(&mut least) {
            let start = Instant::now();
            job();
            *least = least.min(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    least
}
