//! Making sectors off the frame.

use caves_core::{CaveWorld, OutsideCave, Sector, SectorCoord};

use crate::cave::{Background, HAS_THREADS, finish_in_background};

/// Sectors in the making at once. Few, so that the nearest are never queued behind the furthest.
const MOST_AT_ONCE: usize = if HAS_THREADS { 4 } else { 1 };

struct SectorTask {
    coord: SectorCoord,
    task: Background<Result<Sector, OutsideCave>>,
}

/// The sectors that are being made.
#[derive(Default)]
pub(super) struct Loading(Vec<SectorTask>);

impl Loading {
    /// Starts on the first of `wanted`, and drops the work on any sector that is not among them.
    pub fn work_on(&mut self, world: &CaveWorld, wanted: &[SectorCoord]) {
        self.0.retain(|running| wanted.contains(&running.coord));
        for &coord in wanted.iter().take(MOST_AT_ONCE) {
            if self.0.len() < MOST_AT_ONCE && self.0.iter().all(|running| running.coord != coord) {
                let load = finish_in_background(world.loader_by_stages(coord));
                self.0.push(SectorTask { coord, task: Background::start(load) });
            }
        }
    }

    /// One sector that is finished, if any is.
    pub fn finished(&mut self) -> Option<Sector> {
        let mut tasks = self.0.iter_mut().enumerate();
        let (index, sector) = tasks.find_map(|(index, running)| Some((index, running.task.result()?)))?;
        self.0.remove(index);
        sector.ok()
    }
}
