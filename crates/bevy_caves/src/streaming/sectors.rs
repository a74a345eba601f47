//! A frame's streaming: take a sector in, plan, let sectors go, and bring chunks into view.

use std::{collections::BTreeSet, time::Duration};

use bevy::{platform::collections::HashSet, prelude::*};
use caves_core::{CHUNK_SIZE, CaveWorld, SectorCoord};

use super::{HeldSectors, leases::Leases, loading::Loading};
use crate::{
    cave::{
        CaveProgress, CaveSettings, Eye, HAS_THREADS, LoadedCave, MeshOrders, Plan, ShownChunks, Viewers,
        can_show, is_endless, sector_reach,
    },
    lifecycle::{FirstView, Generation},
};

// Distances are in chunks. Each thing goes further out than it comes, so that nothing flickers at the edge.
/// How far a viewer moves before the plan is made again.
const REPLAN_STEP: f32 = 0.125;
/// How far beyond a viewer's radius a chunk is hidden.
const HIDE_MARGIN: f32 = 0.5;
/// How far beyond it a sector is unloaded.
const UNLOAD_MARGIN: f32 = 0.75;

/// How many frames' worth of chunks may be meshed before they are shown. A task may wait that long for its turn.
const FRAMES_AHEAD: usize = 16;

/// Sectors to unload in a frame. Freeing one is slow, so a row that falls behind goes over a few frames.
const UNLOADS: usize = 2;
/// For each this many sectors that wait to be unloaded, one more is, so that they never pile up.
const STRAYS_PER_EXTRA_UNLOAD: usize = 32;
/// The most chunks that are kept only because of recent edits and bodies: about 300 MB.
const MOST_LEASED_CHUNKS: usize = 8192;
/// Those that meet at a corner. So many are kept however large they are.
const MOST_SECTORS_UNDER_A_BRUSH: usize = 8;

#[derive(Component, Default)]
pub(crate) struct Streaming {
    plan: Plan,
    /// What the plan was made for: these eyes, this many loaded sectors, and these bodies.
    eyes: Vec<Eye>,
    sector_count: usize,
    near_bodies: BTreeSet<SectorCoord>,
    loading: Loading,
    /// The loaded sectors. One that an edit has just loaded is not among them yet, and so is not unloaded.
    resident: HashSet<SectorCoord>,
    leases: Leases,
    /// Sectors that may no longer be wanted.
    strays: BTreeSet<SectorCoord>,
    /// The most that has been missing since nothing was.
    backlog: usize,
}

impl Streaming {
    /// Keeps a sector for a while, so that a run of edits far from any viewer loads it only once.
    pub fn keep(&mut self, sector: SectorCoord) {
        self.leases.renew(sector);
    }

    /// Notes that `sector` was loaded, by streaming or by anything else.
    pub fn welcome(&mut self, world: &CaveWorld, sector: SectorCoord) {
        self.resident.insert(sector);
        self.plan.sectors.retain(|&missing| missing != sector);
        if is_endless(world) && !self.is_wanted(world, sector) {
            self.keep(sector);
        }
    }

    fn is_wanted(&self, world: &CaveWorld, sector: SectorCoord) -> bool {
        let (grid, reach) = (world.grid(), sector_reach(world.grid(), sector));
        // The first sector knows where the entrance is.
        sector == SectorCoord::default()
            || self.near_bodies.contains(&sector)
            || self.leases.holds(sector)
            || self.eyes.iter().any(|eye| eye.gap(grid, reach) <= UNLOAD_MARGIN)
    }

    fn is_planned_for(&self, world: &CaveWorld, eyes: &[Eye]) -> bool {
        let step = REPLAN_STEP * CHUNK_SIZE as f32 * world.grid().voxel_size;
        // A level is shown whole, however it came to be loaded.
        let has_new_level = !is_endless(world) && world.sector_coords().len() != self.sector_count;
        // However little an eye sees, it never leaves what was planned for it.
        !has_new_level && Eye::have_stayed(&self.eyes, eyes, |eye| step.min(eye.radius))
    }

    fn replan(&mut self, world: &CaveWorld, eyes: Vec<Eye>, held: &HeldSectors, shown: &mut ShownChunks) {
        self.near_bodies.difference(&held.near_bodies).for_each(|&left| self.leases.renew(left));
        (self.eyes, self.sector_count, self.near_bodies) =
            (eyes, world.sector_coords().len(), held.near_bodies.clone());
        if is_endless(world) {
            let grid = world.grid();
            shown.hide_where(grid, |chunk| {
                self.eyes.iter().all(|eye| eye.gap(grid, chunk.samples()) > HIDE_MARGIN)
            });
            self.strays =
                self.resident.iter().copied().filter(|&sector| !self.is_wanted(world, sector)).collect();
        }
        self.plan = Plan::new(world, &self.eyes, held.levels.union(&held.near_bodies).copied(), shown);
    }

    fn unload_strays(&mut self, cave: &mut Mut<LoadedCave>, held: &HeldSectors, now: Duration) {
        let most = MOST_LEASED_CHUNKS / cave.grid().sector_chunks.element_product() as usize;
        self.strays.extend(self.leases.expire(now, most.max(MOST_SECTORS_UNDER_A_BRUSH)));
        let mut budget = UNLOADS + self.strays.len() / STRAYS_PER_EXTRA_UNLOAD;
        while budget > 0
            && let Some(sector) = self.strays.pop_first()
        {
            let stays = !is_endless(cave) || held.levels.contains(&sector) || self.is_wanted(cave, sector);
            if !stays && self.resident.remove(&sector) {
                cave.world.unload(sector);
                budget -= 1;
            }
        }
    }

    /// How much of what is wanted is there, from 0 to 1.
    fn fraction(&mut self, coming: usize) -> f32 {
        let missing = self.plan.sectors.len() + self.plan.chunks.len() + coming;
        self.backlog = if missing == 0 { 0 } else { self.backlog.max(missing) };
        1.0 - missing as f32 / self.backlog.max(1) as f32
    }
}

pub(crate) fn stream(
    settings: Res<CaveSettings>,
    time: Res<Time<Real>>,
    mut caves: Query<(
        &mut LoadedCave,
        &mut Streaming,
        &mut ShownChunks,
        &mut FirstView,
        &mut CaveProgress,
        Ref<HeldSectors>,
        &Viewers,
        &Generation,
        Option<&mut MeshOrders>,
    )>,
) {
    for (mut cave, mut streaming, mut shown, mut first_view, progress, held, viewers, generation, orders) in
        &mut caves
    {
        let (streaming, grid) = (&mut *streaming, cave.grid());
        // A page has one thread, so there a task would only bunch the work up.
        let mut orders = orders.filter(|_| HAS_THREADS);
        if streaming.resident.is_empty() {
            std::mem::take(&mut first_view.chunks).into_iter().for_each(|chunk| shown.show(grid, chunk));
            streaming.resident.extend(cave.sector_coords());
        }

        // One a frame: joining a sector to its neighbours costs as much as meshing a few chunks.
        let mut chunk_budget = settings.streamed_per_frame;
        if let Some(sector) = streaming.loading.finished() {
            streaming.plan.sectors.retain(|&missing| missing != sector.coord());
            cave.world.insert(sector);
            chunk_budget /= 4;
        }

        let eyes = viewers.eyes(&cave);
        if held.is_changed() || !streaming.is_planned_for(&cave, &eyes) {
            streaming.replan(&cave, eyes, &held, &mut shown);
            if let Some(orders) = &mut orders {
                let planned = &mut streaming.plan.chunks;
                orders.keep_only(|chunk| planned.extract_if(.., |it| *it == chunk).next().is_some());
            }
        }
        streaming.unload_strays(&mut cave, &held, time.elapsed());
        streaming.loading.work_on(&cave, &streaming.plan.sectors);

        cave.bypass_change_detection().world.reveal(settings.revealed_per_frame);
        let (budget, show) = (chunk_budget.max(1), |chunk| shown.show(grid, chunk));
        let arriving = streaming.plan.chunks.extract_if(.., |chunk| can_show(&cave, *chunk));
        match &mut orders {
            Some(orders) => {
                orders.ask(arriving, settings.streamed_per_frame.max(1).saturating_mul(FRAMES_AHEAD));
                orders.take_ready().take(budget).for_each(show);
            }
            None => arriving.take(budget).for_each(show),
        }

        let fraction = streaming.fraction(orders.map_or(0, |orders| orders.coming.len()));
        if !generation.is_busy() {
            progress.map_unchanged(|progress| &mut progress.fraction).set_if_neq(fraction);
        }
    }
}
