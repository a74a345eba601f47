//! Takes the chunks that rock hides out of each camera's list. Lights keep their own lists, so hidden
//! rock still casts shadows.

use std::any::TypeId;

use bevy::{
    camera::visibility::VisibleEntities, ecs::entity::EntityHashSet, platform::collections::HashMap,
    prelude::*,
};
use caves_core::ChunkCoord;

use crate::{CaveChunk, CaveSettings, CaveVein, CaveView, LoadedCave, chunks::Shown};

/// What one camera can see of one cave, and what that was worked out from.
pub(super) struct Sight {
    cell: IVec3,
    revision: u64,
    chunks: Option<Vec<ChunkCoord>>,
}

pub(super) fn skip_hidden(
    settings: Res<CaveSettings>,
    mut cameras: Query<(Entity, &Camera, &Projection, &GlobalTransform, &mut VisibleEntities)>,
    caves: Query<(Entity, Ref<LoadedCave>, &Shown, &CaveView)>,
    parts: Query<&ChildOf, Or<(With<CaveChunk>, With<CaveVein>)>>,
    mut known: Local<HashMap<(Entity, Entity), Sight>>,
    mut in_sight: Local<EntityHashSet>,
) {
    let mut before = std::mem::take(&mut *known);
    for (camera, state, projection, transform, mut visible) in &mut cameras {
        // Other projections do not look from one point.
        if !settings.cull_hidden_chunks
            || !state.is_active
            || !matches!(projection, Projection::Perspective(_))
        {
            continue;
        }
        for (entity, cave, shown, _) in caves.iter().filter(|cave| cave.3.cutaway.is_none()) {
            let eye = cave.to_cave(transform.translation());
            let (cell, revision) = (cave.grid().cell(eye), shown.revision);
            let current = |sight: &Sight| {
                sight.cell == cell
                    && sight.revision == revision
                    && sight.chunks.is_some()
                    && !cave.is_changed()
            };
            let sight = before.remove(&(camera, entity)).filter(current).unwrap_or_else(|| Sight {
                cell,
                revision,
                chunks: cave.chunks_in_sight(eye, |chunk| shown.has(chunk)),
            });
            if let Some(chunks) = &sight.chunks {
                in_sight.clear();
                in_sight.extend(
                    chunks
                        .iter()
                        .filter_map(|chunk| shown.chunks.get(chunk))
                        .flat_map(|(chunk, fixtures)| fixtures.entities().chain([*chunk])),
                );
                let is_ours = |part: Entity| parts.get(part).is_ok_and(|parent| parent.parent() == entity);
                visible
                    .get_mut(TypeId::of::<Mesh3d>())
                    .retain(|&part| in_sight.contains(&part) || !is_ours(part));
            }
            known.insert((camera, entity), sight);
        }
    }
}
