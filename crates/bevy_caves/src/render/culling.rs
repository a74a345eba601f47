//! Takes the chunks that rock hides out of each camera's list. Lights keep their own lists, so hidden
//! rock still casts shadows.

use std::any::TypeId;

use bevy::{
    camera::visibility::VisibleEntities, ecs::entity::EntityHashSet, platform::collections::HashMap,
    prelude::*,
};
use caves_core::ChunkCoord;

use super::CaveFarView;
use crate::{
    cave::{CaveSettings, CaveView, LoadedCave},
    changes::CaveChanged,
    entities::{CaveChunk, CaveVein, ChunkEntities, FixtureEntities},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Watch {
    camera: Entity,
    cave: Entity,
}

/// What a camera can see of a cave. It holds until the cave changes, or the camera leaves `cell`.
pub(super) struct Sight {
    cell: IVec3,
    chunks: Option<Vec<ChunkCoord>>,
}

pub(super) fn skip_hidden(
    settings: Res<CaveSettings>,
    mut cameras: Query<(Entity, &Camera, &Projection, &GlobalTransform, &mut VisibleEntities)>,
    caves: Query<(Entity, &LoadedCave, &ChunkEntities, &FixtureEntities, &CaveView, &CaveFarView)>,
    mut changes: MessageReader<CaveChanged>,
    parts: Query<&ChildOf, Or<(With<CaveChunk>, With<CaveVein>)>>,
    mut known: Local<HashMap<Watch, Sight>>,
    mut in_sight: Local<EntityHashSet>,
) {
    let mut before = std::mem::take(&mut *known);
    for changed in changes.read() {
        before.retain(|watch, _| watch.cave != changed.cave);
    }
    for (camera, state, projection, transform, mut visible) in &mut cameras {
        // Other projections do not look from one point.
        if !settings.cull_hidden_chunks
            || !state.is_active
            || !matches!(projection, Projection::Perspective(_))
        {
            continue;
        }
        for (entity, cave, shown, fixtures, view, far) in &caves {
            // The rock that would hide things is not the rock that is drawn.
            if view.cutaway.is_some() || cave.has_preview() || far.may_show_other_viewers() {
                continue;
            }
            let (eye, watch) = (cave.to_cave(transform.translation()), Watch { camera, cave: entity });
            let cell = cave.grid().cell(eye);
            let current = before.remove(&watch).filter(|sight| sight.cell == cell && sight.chunks.is_some());
            let sight = current.unwrap_or_else(|| Sight {
                cell,
                chunks: cave.chunks_in_sight(eye, |chunk| far.is_on() || shown.get(chunk).is_some()),
            });
            if let Some(chunks) = &sight.chunks {
                in_sight.clear();
                in_sight.extend(
                    chunks.iter().flat_map(|&chunk| fixtures.in_chunk(chunk).chain(shown.get(chunk))),
                );
                let is_ours = |part: Entity| parts.get(part).is_ok_and(|parent| parent.parent() == entity);
                visible
                    .get_mut(TypeId::of::<Mesh3d>())
                    .retain(|&part| in_sight.contains(&part) || !is_ours(part));
            }
            known.insert(watch, sight);
        }
    }
}
