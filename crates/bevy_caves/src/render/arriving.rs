//! Meshing and lighting streamed chunks in tasks, before they are shown.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{ChunkCoord, LightMap};
use rayon::prelude::*;

use super::attributes::rock_mesh;
use crate::{
    cave::{CaveView, LoadedCave, MeshOrders, Stage, in_background, pool},
    light::FloodedLight,
    surface::Subject,
};

/// A mesh that was made before its chunk was shown.
pub(super) struct Early {
    /// `None` if there is no wall.
    pub mesh: Option<Mesh>,
    /// What it was lit by.
    pub light: Option<LightMap>,
}

#[derive(Component, Default)]
pub(super) struct Arriving {
    pub ready: HashMap<ChunkCoord, Early>,
    task: Option<Task<HashMap<ChunkCoord, Early>>>,
}

pub(super) fn is_busy(caves: Query<(&MeshOrders, &Arriving)>) -> bool {
    caves.iter().any(|(orders, it)| !orders.coming.is_empty() || !it.ready.is_empty() || it.task.is_some())
}

/// It runs after the frame's chunks have taken their meshes.
pub(super) fn prepare(
    mut caves: Query<(&LoadedCave, &CaveView, &FloodedLight, &mut MeshOrders, &mut Arriving)>,
) {
    for (cave, &view, flooded, mut orders, mut arriving) in &mut caves {
        let MeshOrders { coming, outdated } = &mut *orders;
        if let Some(done) = arriving.task.as_mut().and_then(check_ready) {
            arriving.ready.extend(done);
            arriving.task = None;
            coming.iter_mut().filter(|it| it.stage == Stage::Begun).for_each(|it| it.stage = Stage::Ready);
        }
        arriving
            .ready
            .retain(|&chunk, _| coming.iter().any(|it| it.chunk == chunk && it.stage == Stage::Ready));
        if arriving.task.is_some() || coming.iter().all(|order| order.stage != Stage::Asked) {
            continue;
        }
        let (world, preview, light) = (cave.world.clone(), cave.has_preview(), flooded.map().cloned());
        let mut chunks = Vec::new();
        for order in coming.iter_mut().filter(|order| order.stage == Stage::Asked) {
            order.stage = Stage::Begun;
            outdated.remove(&order.chunk);
            // A tool's preview is meshed on the frame.
            chunks.extend((!preview).then_some(order.chunk));
        }
        let work = move || {
            let meshes = chunks.into_par_iter().map(|chunk| {
                let surface = Subject { world: &world, chunk, view, light: light.as_ref() }.surface();
                (chunk, Early { mesh: surface.map(rock_mesh), light: light.clone() })
            });
            meshes.collect::<Vec<_>>().into_iter().collect()
        };
        arriving.task = Some(pool().spawn(async move { in_background(work) }));
    }
}
