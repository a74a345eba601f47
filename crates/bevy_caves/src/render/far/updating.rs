//! Updating a far view in tasks, from snapshots, one update at a time.

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{CHUNK_SIZE, FarEye, FarRequest, FarView};

use super::{
    meshes::Prepared,
    parts::{Arrival, Parts, Stage},
};
use crate::{
    cave::{CaveSettings, CaveView, HAS_THREADS, LoadedCave, ShownChunks, Viewers, in_background, pool},
    changes::{CaveChanged, Change},
    light::CaveLight,
};

/// Little, so that sectors and light do not wait long behind it. A page has one thread, which frames need too.
const EFFORT: usize = if HAS_THREADS { 768 } else { 64 };
/// How far a viewer moves before the view is updated, in chunks.
const STEP: f32 = 0.25;
/// The frames between updates of a complete view, since a beam or a flood changes a cave in every frame.
const FRAMES_TO_REST: u32 = 3;

/// The far view of a [`LoadedCave`], in an app that draws. It is on while any [`CaveViewer`](crate::CaveViewer)
/// has a radius of more than 12 chunks.
#[derive(Component, Default)]
pub struct CaveFarView {
    /// What the latest update was begun for. `None` while it is off.
    request: Option<FarRequest>,
    is_lit: bool,
    /// Whether another update is needed, even if no viewer moves.
    is_stale: bool,
    frames_to_wait: u32,
    /// It is in the task while there is one.
    view: FarView,
    task: Option<Task<Updated>>,
    arrival: Option<Arrival>,
    parts: Parts,
}

struct Updated {
    view: FarView,
    arrival: Arrival,
    is_complete: bool,
}

impl CaveFarView {
    /// Whether any viewer sees far.
    pub fn is_on(&self) -> bool {
        self.request.is_some()
    }

    /// Whether it is off, or shows all that was wanted by the last `PostUpdate`.
    /// [`CaveProgress`](crate::CaveProgress) does not wait for it.
    pub fn is_current(&self) -> bool {
        !self.is_stale && self.task.is_none() && self.arrival.is_none()
    }

    /// Whether the real chunks round one viewer may be seen from another, past rock that is not loaded.
    pub(in crate::render) fn may_show_other_viewers(&self) -> bool {
        self.request.as_ref().is_some_and(|request| request.eyes.len() > 1)
    }

    fn begin(&mut self, cave: &LoadedCave, request: FarRequest, is_lit: bool) {
        let (world, mut view) = (cave.world.clone(), std::mem::take(&mut self.view));
        if std::mem::replace(&mut self.is_lit, is_lit) != is_lit {
            view.redraw();
        }
        (self.request, self.is_stale) = (Some(request.clone()), false);
        let work = move || {
            let update = world.update_far_view(&mut view, &request);
            let added = update.added.into_iter();
            let added =
                added.filter_map(|(tile, far)| Some((tile, Prepared::new(far, world.grid(), is_lit)?)));
            let arrival = Arrival { removed: update.removed, added: added.collect(), lids: update.lids };
            Updated { view, arrival, is_complete: update.is_complete }
        };
        self.task = Some(pool().spawn(async move { in_background(work) }));
    }

    /// Takes in what a task has made, and says whether that is now on the screen.
    fn receive(&mut self, stage: &mut Stage) -> bool {
        if let Some(Updated { view, arrival, is_complete }) = self.task.as_mut().and_then(check_ready) {
            (self.view, self.arrival, self.task) = (view, Some(arrival), None);
            self.is_stale |= !is_complete;
            self.frames_to_wait = if is_complete { FRAMES_TO_REST } else { 0 };
        }
        self.arrival.take_if(|arrival| self.parts.receive(stage, arrival)).is_some()
    }
}

/// Whether a view made for `old` will do for `new`, whose eyes may each have moved by `step` metres.
fn serves(old: &FarRequest, new: &FarRequest, step: f32) -> bool {
    let stayed = |(a, b): (&FarEye, &FarEye)| {
        (a.near, a.far) == (b.near, b.far) && a.position.distance(b.position) <= step
    };
    // By their bits, or NaN would never serve.
    let rest = |it: &FarRequest| (it.eyes.len(), it.error.to_bits(), it.cutaway.map(f32::to_bits));
    rest(old) == rest(new) && old.eyes.iter().zip(&new.eyes).all(stayed)
}

pub(in crate::render) fn follow(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(
        Entity,
        Ref<LoadedCave>,
        &Viewers,
        &ShownChunks,
        &CaveView,
        Option<&CaveLight>,
        &mut CaveFarView,
    )>,
    settings: Res<CaveSettings>,
) {
    let changes: Vec<CaveChanged> = changes.read().copied().collect();
    for (entity, cave, viewers, shown, view, light, mut far) in &mut caves {
        if !viewers.see_far(&cave) {
            if far.is_on() {
                std::mem::take(&mut *far).parts.despawn(&mut commands);
            }
            continue;
        }
        let mut stage = Stage { commands: &mut commands, meshes: &mut meshes, entity, cave: &cave, shown };
        let (mut needs_lids, is_lit) = (far.receive(&mut stage), CaveLight::is_on(light));
        for changed in changes.iter().filter(|changed| changed.cave == entity) {
            if let Change::ChunkShown { chunk } | Change::ChunkHidden { chunk } = changed.change {
                far.parts.make_way(&mut stage, chunk);
                needs_lids = true;
            } else {
                far.is_stale = true;
            }
        }
        if needs_lids {
            far.parts.fit_lids(&mut stage, is_lit);
        }

        let (eyes, step) =
            (viewers.far_eyes(&cave).collect(), STEP * CHUNK_SIZE as f32 * cave.grid().voxel_size);
        let request = FarRequest { eyes, error: settings.far_error, cutaway: view.cutaway, effort: EFFORT };
        far.is_stale |= cave.is_changed()
            || far.is_lit != is_lit
            || far.request.as_ref().is_none_or(|old| !serves(old, &request, step));
        far.frames_to_wait = far.frames_to_wait.saturating_sub(1);
        if far.is_stale && far.task.is_none() && far.arrival.is_none() && far.frames_to_wait == 0 {
            far.begin(&cave, request, is_lit);
        }
    }
}
