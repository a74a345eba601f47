//! The entities of the chunks that are shown.

use std::collections::BTreeMap;

use bevy::{platform::collections::HashMap, prelude::*};
use caves_core::{CaveWorld, ChunkCoord, GridBox, View};

use crate::{
    CaveSettings, LoadedCave,
    fixtures::Fixtures,
    streaming::{Streaming, can_show},
};

/// A chunk that is shown: a child of its cave. With `render` it has a `Mesh3d` whenever it has a wall.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, opaque)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct CaveChunk {
    /// Which chunk it is.
    pub coord: ChunkCoord,
}

/// What of a cave is drawn, for tools. It changes neither the cave nor its colliders.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CaveView {
    /// Whether the walls of sealed caves are drawn too.
    pub sealed: bool,
    /// Cuts away everything above this height, in metres in the cave's frame.
    pub cutaway: Option<f32>,
}

/// Present when something will draw the meshes.
#[derive(Resource)]
pub(crate) struct MakeMeshes;

/// A chunk's mesh, and the ambient light at each of its vertices.
#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(crate) struct Surface(pub caves_core::Mesh, pub Vec<f32>);

impl Surface {
    pub fn new(world: &CaveWorld, chunk: ChunkCoord, view: CaveView) -> Self {
        let (mut cells, mut mesh) = (chunk.samples(), caves_core::Mesh::default());
        cells.max.y = view.cutaway.map_or(cells.max.y, |y| world.grid().cell(Vec3::Y * y).y - 1);
        world.mesh_into(chunk, cells, if view.sealed { View::Everything } else { View::Drawn }, &mut mesh);
        let light = world.ambient_light(chunk, &mesh);
        Self(mesh, light)
    }
}

#[derive(Component)]
pub(crate) struct Shown {
    pub chunks: HashMap<ChunkCoord, (Entity, Fixtures)>,
    /// Chunks to mesh this frame, with the mesh if it was made in advance.
    pub stale: Vec<(ChunkCoord, Option<Surface>)>,
    /// Cells whose colliders are out of date.
    pub reshaped: Vec<GridBox>,
    /// Counts the frames in which anything shown changed.
    pub revision: u64,
    view: CaveView,
    /// What generation made ready, until it is spawned.
    first: BTreeMap<ChunkCoord, Option<Surface>>,
}

impl Shown {
    pub fn new(first: BTreeMap<ChunkCoord, Option<Surface>>, view: CaveView) -> Self {
        Self { chunks: default(), stale: Vec::new(), reshaped: Vec::new(), revision: 0, view, first }
    }

    pub fn has(&self, chunk: ChunkCoord) -> bool {
        self.chunks.contains_key(&chunk) || self.first.contains_key(&chunk)
    }

    pub fn hide_where(&mut self, commands: &mut Commands, is_far: impl Fn(ChunkCoord) -> bool) {
        self.first.retain(|&chunk, _| !is_far(chunk));
        for (_, (entity, fixtures)) in self.chunks.extract_if(|&chunk, _| is_far(chunk)) {
            fixtures.entities().chain([entity]).for_each(|entity| commands.entity(entity).try_despawn());
        }
    }
}

pub(crate) fn show(
    mut commands: Commands,
    settings: Res<CaveSettings>,
    mut caves: Query<(Entity, &mut LoadedCave, &mut Shown, &mut Streaming, &CaveView)>,
) {
    for (entity, mut cave, mut shown, mut streaming, &view) in &mut caves {
        let (shown, world) = (&mut *shown, &mut cave.bypass_change_detection().world);
        world.reveal(settings.revealed_per_frame);
        let mut changes = world.take_changes();
        shown.reshaped = changes.colliders.into_values().collect();
        shown.stale = std::mem::take(&mut shown.first).into_iter().collect();
        if std::mem::replace(&mut shown.view, view) != view {
            shown.stale.iter_mut().for_each(|stale| stale.1 = None);
            changes.meshes.extend(shown.chunks.keys());
            changes.fixtures.extend(shown.chunks.keys());
        }
        shown
            .stale
            .iter_mut()
            .filter(|stale| changes.meshes.contains(&stale.0))
            .for_each(|stale| stale.1 = None);

        let budget =
            if streaming.has_grown { settings.streamed_per_frame / 4 } else { settings.streamed_per_frame };
        let arriving = streaming.plan.chunks.extract_if(.., |chunk| can_show(&cave, *chunk));
        shown.stale.extend(arriving.take(budget.max(1)).map(|chunk| (chunk, None)));
        let arrived = shown.stale.len();
        shown.stale.extend(
            changes
                .meshes
                .into_iter()
                .filter(|chunk| shown.chunks.contains_key(chunk))
                .map(|chunk| (chunk, None)),
        );
        for &(coord, _) in &shown.stale[..arrived] {
            let corner = Transform::from_translation(cave.grid().position(coord.samples().min));
            let chunk = commands.spawn((CaveChunk { coord }, cave.frame.child(entity, corner))).id();
            shown.chunks.insert(coord, (chunk, Fixtures::default()));
            changes.fixtures.insert(coord);
        }
        shown.revision += u64::from(!shown.stale.is_empty());
        for chunk in changes.fixtures {
            if let Some((_, fixtures)) = shown.chunks.get_mut(&chunk) {
                fixtures.update(&mut commands, (entity, &cave), chunk, view.cutaway.unwrap_or(f32::MAX));
            }
        }
    }
}
