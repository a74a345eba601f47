//! Work that must not hold up a frame, with threads or with none.

use std::{
    pin::Pin,
    sync::LazyLock,
    task::{Context, Poll, Waker},
    time::Duration,
};

use bevy::{
    platform::{cell::SyncCell, time::Instant},
    tasks::{
        AsyncComputeTaskPool, Task, TaskPool,
        futures::check_ready,
        futures_lite::future::{block_on, yield_now},
    },
};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// A page has one thread, so a task there would run to its end between two frames.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");
/// With no threads, how long one piece of work goes on in a frame. It ends at the next pause after that.
const SLICE: Duration = Duration::from_millis(8);

/// Long work, such as [`loader_by_stages`](caves_core::CaveWorld::loader_by_stages), that never freezes the game.
///
/// It is a task where there are threads. In a browser each call of [`result`](Self::result) does some milliseconds
/// of it, up to a point where the future pauses. Dropping it drops the work.
pub struct Background<T>(Runner<T>);

enum Runner<T> {
    Task(Task<T>),
    Frames(SyncCell<Pin<Box<dyn Future<Output = T> + Send>>>),
}

impl<T: Send + 'static> Background<T> {
    /// Begins `work`.
    pub fn start(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(match HAS_THREADS {
            true => Runner::Task(pool().spawn(work)),
            false => Runner::Frames(SyncCell::new(Box::pin(work))),
        })
    }

    /// Call it once a frame until it gives the result, and then no more.
    pub fn result(&mut self) -> Option<T> {
        match &mut self.0 {
            Runner::Task(task) => check_ready(task),
            Runner::Frames(work) => {
                let (started, mut context) = (Instant::now(), Context::from_waker(Waker::noop()));
                while started.elapsed() < SLICE {
                    if let Poll::Ready(result) = work.get().as_mut().poll(&mut context) {
                        return Some(result);
                    }
                }
                None
            }
        }
    }
}

/// Bevy's pool has few threads, so tasks only wait there while rayon does the heavy work.
pub(crate) fn pool() -> &'static AsyncComputeTaskPool {
    AsyncComputeTaskPool::get_or_init(TaskPool::default)
}

/// Runs `work` on half the cores. On all of them, it would push the frame off its own.
pub(crate) fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        ThreadPoolBuilder::new().num_threads((rayon::current_num_threads() / 2).max(1)).build().ok()
    });
    match &*POOL {
        Some(pool) => pool.install(work),
        // The platform has no threads.
        None => work(),
    }
}

/// Runs `work` to its end [`in_background`], or with its pauses where there are no threads.
pub(crate) async fn finish_in_background<T: Send>(work: impl Future<Output = T> + Send) -> T {
    if HAS_THREADS { in_background(|| block_on(work)) } else { work.await }
}

/// What `work` gives for each item, in order. They are done in parallel, or else one by one with pauses.
pub(crate) async fn for_each<T: Sync, U: Send, F: Future<Output = Option<U>>>(
    items: &[T],
    work: impl Fn(&T) -> F + Sync,
) -> Vec<U> {
    if HAS_THREADS {
        return items.par_iter().filter_map(|item| block_on(work(item))).collect();
    }
    let mut results = Vec::new();
    for item in items {
        results.extend(work(item).await);
        yield_now().await;
    }
    results
}
