//! The trait that built-in stages and a game's own both implement.

use super::Draft;

/// One step of generation. It may run several times for a sector, once for each attempt, and must
/// depend on nothing but the draft if the cave is to be the same everywhere.
pub trait Stage: Send + Sync {
    /// What timings, [`Pipeline::with_before`](crate::Pipeline::with_before) and a level's
    /// [`settings`](crate::Level::settings) call it.
    fn name(&self) -> &str;

    /// Does the work.
    fn run(&self, draft: &mut Draft);
}

/// A name and a function are a stage.
impl<F: Fn(&mut Draft) + Send + Sync> Stage for (&'static str, F) {
    fn name(&self) -> &str {
        self.0
    }

    fn run(&self, draft: &mut Draft) {
        self.1(draft);
    }
}
