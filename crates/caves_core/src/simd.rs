//! Which instruction set the kernels run on. Every kernel is written once and gives the same bytes on each.

use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::Level;

static WIDEST: AtomicU8 = AtomicU8::new(SimdLimit::Best as u8);

/// The widest x86 instruction set that may be used. Other processors have one, and ignore this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SimdLimit {
    /// SSE2, which every x86-64 processor has.
    Sse2,
    /// Up to SSE4.2.
    Sse4,
    /// Up to AVX2.
    Avx2,
    /// The best the processor has. This is the default.
    Best,
}

impl SimdLimit {
    /// Applies this limit to the whole process. It changes speed and never results, so it is for
    /// benchmarks and tests.
    pub fn apply(self) {
        WIDEST.store(self as u8, Ordering::Relaxed);
    }
}

pub(crate) fn level() -> Level {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let best = match WIDEST.load(Ordering::Relaxed) {
        0 => best.as_sse2().map(Level::Sse2),
        1 => best.as_sse4_2().map(Level::Sse4_2),
        2 => best.as_avx2().map(Level::Avx2),
        _ => None,
    }
    .unwrap_or(best);
    best
}
