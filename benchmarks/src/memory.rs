//! Counts the bytes in use.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    sync::atomic::{AtomicIsize, Ordering::Relaxed},
};

thread_local! {
    /// Only the thread that measures counts, since others may still be freeing what they used before.
    static COUNTING: Cell<bool> = const { Cell::new(false) };
}
static NOW: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counter;

#[global_allocator]
static ALLOCATOR: Counter = Counter;

fn count(bytes: isize) {
    if COUNTING.get() {
        PEAK.fetch_max(NOW.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }
}

// SAFETY: every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// In bytes.
pub struct Memory {
    /// The most in use while something was made.
    pub peak: f64,
    /// What it holds afterwards.
    pub at_rest: f64,
}

pub fn measure<T>(make: impl FnOnce() -> T) -> Memory {
    NOW.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    COUNTING.set(true);
    let made = make();
    let before = NOW.load(Relaxed);
    drop(made);
    COUNTING.set(false);
    Memory { peak: PEAK.load(Relaxed) as f64, at_rest: (before - NOW.load(Relaxed)) as f64 }
}
