//! Flooding in tasks, from snapshots, a few chunks at a time.

use std::collections::VecDeque;

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{ChunkCoord, Light, LightMap};

use super::{CaveLight, lamps::PlacedLamps, range::LitRange};
use crate::{
    cave::{HAS_THREADS, LoadedCave, MakeMeshes, ShownChunks, Viewers, pool},
    changes::{CaveChanged, Change},
    streaming::HeldSectors,
};

/// Few, so that a dig does not wait long behind a new sector. A page has one thread, which frames need too.
const CHUNKS_PER_TASK: usize = if HAS_THREADS { 16 } else { 1 };
/// The fewest frames from one survey to the next, since liquid that flows changes a cave in every frame.
const FRAMES_PER_SURVEY: u32 = 6;

/// The light of a [`LoadedCave`], as far as it has been worked out. It is dark unless the cave has a [`CaveLight`].
#[derive(Component, Default)]
pub struct FloodedLight {
    map: LightMap,
    is_on: bool,
    /// Whether the cave or its lamps have changed since the latest survey was begun.
    is_stale: bool,
    frames_to_wait: u32,
    /// What the latest task was begun for.
    range: LitRange,
    task: Option<Task<(LightMap, Vec<ChunkCoord>)>>,
    /// The chunks whose meshes have yet to take their light.
    pub(crate) unpainted: VecDeque<ChunkCoord>,
}

impl FloodedLight {
    /// The light itself, in the cave's frame. `None` while it is off.
    pub fn map(&self) -> Option<&LightMap> {
        self.is_on.then_some(&self.map)
    }

    /// Whether it, and what is drawn, follow all that had changed by the last `PostUpdate`.
    pub fn is_current(&self) -> bool {
        !self.is_stale && self.task.is_none() && self.map.waiting() == 0 && self.unpainted.is_empty()
    }

    pub(crate) fn repaint(&mut self, chunks: impl Iterator<Item = ChunkCoord>) {
        for chunk in chunks {
            if !self.unpainted.contains(&chunk) {
                self.unpainted.push_back(chunk);
            }
        }
    }

    fn begin(&mut self, cave: &LoadedCave, lamps: &PlacedLamps, range: LitRange) {
        let (wants_survey, has_moved) =
            (self.is_stale && self.frames_to_wait == 0, !self.range.serves(&range, cave.grid()));
        if !wants_survey && !has_moved && self.map.waiting() == 0 {
            return;
        }
        if wants_survey {
            (self.is_stale, self.frames_to_wait) = (false, FRAMES_PER_SURVEY);
        }
        let snapshot = wants_survey.then(|| (cave.world.clone(), lamps.0.clone().unwrap_or_default()));
        let (mut map, grid) = (self.map.clone(), cave.grid());
        self.range = range.clone();
        self.task = Some(pool().spawn(async move {
            if let Some((world, lamps)) = snapshot {
                world.survey_light(&mut map, lamps.values().copied());
            }
            map.keep_only(|chunk| range.holds(grid, chunk));
            let eyes: Vec<Vec3> = range.eyes.iter().map(|eye| eye.position).collect();
            let changed = map.flood(CHUNKS_PER_TASK, &eyes);
            (map, changed)
        }));
    }
}

pub(crate) fn flood(
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(
        Entity,
        Ref<LoadedCave>,
        Option<&CaveLight>,
        Ref<PlacedLamps>,
        (&Viewers, &HeldSectors),
        &ShownChunks,
        &mut FloodedLight,
    )>,
    make_meshes: Option<Res<MakeMeshes>>,
) {
    // Mere streaming of chunks into view and out of it changes no light.
    let changes = changes
        .read()
        .filter(|it| !matches!(it.change, Change::ChunkShown { .. } | Change::ChunkHidden { .. }));
    let changed: Vec<Entity> = changes.map(|it| it.cave).collect();
    for (entity, cave, settings, lamps, (viewers, held), shown, mut light) in &mut caves {
        let (is_on, has_meshes) = (CaveLight::is_on(settings), make_meshes.is_some());
        if is_on != light.is_on {
            let unpainted = shown.iter().filter(|_| has_meshes && !is_on).collect();
            *light = FloodedLight { is_on, is_stale: is_on, unpainted, ..default() };
        }
        if !is_on {
            continue;
        }
        if let Some((map, flooded)) = light.task.as_mut().and_then(check_ready) {
            (light.map, light.task) = (map, None);
            light.repaint(flooded.into_iter().filter(|&chunk| has_meshes && shown.contains(chunk)));
        }
        light.is_stale |= cave.is_changed() || lamps.is_changed() || changed.contains(&entity);
        light.frames_to_wait = light.frames_to_wait.saturating_sub(1);
        if light.task.is_none() {
            light.begin(&cave, &lamps, LitRange::new(&cave, viewers, held));
        }
    }
}

/// The light at a point of the world, from whichever of `caves` gives most there, and that cave's `T`.
pub(crate) fn brightest_at<'a, T>(
    caves: impl Iterator<Item = (&'a LoadedCave, &'a FloodedLight, T)>,
    position: Vec3,
) -> Option<(Light, T)> {
    let lights = caves.filter_map(|(cave, flooded, passed)| {
        let mut light = flooded.map()?.at(cave.to_cave(position));
        light.toward = cave.frame.rotation * light.toward;
        (light.level() > 0.0).then_some((light, passed))
    });
    lights.max_by(|(a, _), (b, _)| a.level().total_cmp(&b.level()))
}
