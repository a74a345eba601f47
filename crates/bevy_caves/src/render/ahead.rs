//! Meshing a newly opened cave in tasks, some frames before each chunk is revealed.
//!
//! It is only a store of work done early. Whatever is late, or out of date, is meshed on the frame.

use std::collections::VecDeque;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{CaveWorld, ChunkCoord, LightMap};

use super::{arriving::Early, attributes::rock_mesh};
use crate::{
    cave::{CaveSettings, CaveView, LoadedCave, pool},
    light::FloodedLight,
    surface::Subject,
};

/// How many frames each task meshes for. The next begins when no more than so many are in hand.
const FRAMES: u64 = 8;

/// The meshes that one frame will need.
struct Foreseen {
    frame: u64,
    /// The cave as it will be then, if it is not edited.
    world: CaveWorld,
    view: CaveView,
    /// What the meshes were lit by.
    light: Option<LightMap>,
    meshes: HashMap<ChunkCoord, Option<Mesh>>,
}

#[derive(Component, Default)]
pub(super) struct MeshedAhead {
    /// Counts the frames in which it has had work.
    frame: u64,
    ready: VecDeque<Foreseen>,
    task: Option<Task<Vec<Foreseen>>>,
}

impl MeshedAhead {
    /// The mesh that `chunk` should have now, if that was foreseen.
    pub fn take(&mut self, cave: &LoadedCave, chunk: ChunkCoord, view: CaveView) -> Option<Early> {
        let now = self
            .ready
            .front_mut()
            .filter(|it| it.view == view && cave.drawn(chunk).draws_like(&it.world, chunk))?;
        Some(Early { mesh: now.meshes.remove(&chunk)?, light: now.light.clone() })
    }
}

pub(super) fn is_busy(caves: Query<&MeshedAhead>) -> bool {
    caves.iter().any(|ahead| ahead.task.is_some() || !ahead.ready.is_empty())
}

/// It runs after the frame's chunks are revealed, and before they are meshed.
pub(super) fn look_ahead(
    settings: Res<CaveSettings>,
    mut caves: Query<(&LoadedCave, &CaveView, &FloodedLight, &mut MeshedAhead)>,
) {
    for (cave, &view, flooded, mut ahead) in &mut caves {
        let ahead = &mut *ahead;
        if let Some(done) = ahead.task.as_mut().and_then(check_ready) {
            ahead.ready.extend(done);
            ahead.task = None;
        }
        ahead.frame += 1;
        ahead.ready.retain(|foreseen| foreseen.frame >= ahead.frame);
        let in_hand = ahead.ready.back().map_or(0, |last| last.frame - ahead.frame);
        let (now, each) = (ahead.frame, settings.revealed_per_frame);
        let skipped = each.saturating_mul(in_hand as usize);
        if ahead.task.is_some() || in_hand > FRAMES || each == 0 || cave.waiting_chunks().len() <= skipped {
            continue;
        }
        let (mut world, light) = (cave.world.clone(), flooded.map().cloned());
        ahead.task = Some(pool().spawn(async move {
            world.reveal(skipped);
            world.take_changes();
            let foresee = |frame| {
                world.reveal(each);
                let changed = world.take_changes().meshes.into_iter();
                let meshes = changed.map(|chunk| {
                    let subject = Subject { world: &world, chunk, view, light: light.as_ref() };
                    (chunk, subject.surface().map(rock_mesh))
                });
                Foreseen {
                    frame: now + in_hand + frame,
                    meshes: meshes.collect(),
                    world: world.clone(),
                    view,
                    light: light.clone(),
                }
            };
            (1..=FRAMES).map(foresee).collect()
        }));
    }
}
