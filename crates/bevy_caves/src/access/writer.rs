//! The thread that writes saves, in the order given. Neither a despawn nor the end of the app cuts one short.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, mpsc},
    thread::JoinHandle,
};

use bevy::prelude::*;
use caves_core::CaveWorld;

use crate::cave::CaveError;

type Job = Box<dyn FnOnce() + Send>;

/// What a save writes.
pub(super) struct Contents {
    pub world: CaveWorld,
    /// The files that failed to load while it waited. It must not be written over one of them.
    pub unread: Vec<PathBuf>,
}

/// A save that was given to the thread.
pub(super) struct Written {
    pub cave: Entity,
    pub path: PathBuf,
    pub result: Arc<OnceLock<Result<(), CaveError>>>,
}

struct Thread {
    jobs: mpsc::Sender<Job>,
    handle: JoinHandle<()>,
}

#[derive(Default)]
pub(super) struct Writer {
    /// Started by the first save.
    thread: Option<Thread>,
    /// Oldest first.
    pub unannounced: Vec<Written>,
}

impl Writer {
    pub fn is_idle(&self) -> bool {
        self.unannounced.last().is_none_or(|save| save.result.get().is_some())
    }

    pub fn run(&mut self, job: impl FnOnce() + Send + 'static) {
        let thread = self.thread.get_or_insert_with(|| {
            let (jobs, queue) = mpsc::channel::<Job>();
            // A job that panics must not take later saves with it.
            let work = move || queue.into_iter().for_each(|job| _ = catch_unwind(AssertUnwindSafe(job)));
            Thread { jobs, handle: std::thread::spawn(work) }
        });
        thread.jobs.send(Box::new(job)).expect("the thread runs until the writer is dropped");
    }

    pub fn save(
        &mut self,
        cave: Entity,
        path: PathBuf,
        contents: impl FnOnce() -> Result<Contents, CaveError> + Send + 'static,
    ) {
        let result = Arc::<OnceLock<_>>::default();
        self.unannounced.push(Written { cave, path: path.clone(), result: result.clone() });
        self.run(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| write(&path, contents()?)));
            // Logged here, since no event follows a save that ends after the app.
            if let Err(error) = result.get_or_init(|| outcome.unwrap_or(Err(CaveError::Panicked))) {
                error!("cave {cave} was not saved: {error}");
            }
        });
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some(Thread { jobs, handle }) = self.thread.take() {
            drop(jobs);
            _ = handle.join();
        }
    }
}

#[cfg_attr(target_arch = "wasm32", expect(unused_variables))]
fn write(path: &Path, Contents { world, unread }: Contents) -> Result<(), CaveError> {
    if let Ok(target) = fs::canonicalize(path)
        && unread.iter().any(|file| fs::canonicalize(file).is_ok_and(|file| file == target))
    {
        return Err(CaveError::WouldOverwrite { path: path.into() });
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)
        .map_err(|cause| CaveError::Folder { path: folder.into(), cause: Arc::new(cause) })?;
    #[cfg(not(target_arch = "wasm32"))]
    world.to_file(path, caves_core::save::Form::Durable)?;
    Ok(())
}
