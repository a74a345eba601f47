//! Lines in the world: anchors, routes, chunks and the queue of chunks to reveal.

use bevy::{color::palettes::css, prelude::*};
use bevy_caves::{
    CaveChunk, LoadedCave,
    caves_core::{CHUNK_SIZE, ChunkCoord},
};

use crate::Workbench;

/// Drawn in front of everything, or the rock would hide them.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub(crate) struct ThroughRock;

pub(crate) fn draw(
    mut gizmos: Gizmos<ThroughRock>,
    bench: Res<Workbench>,
    caves: Query<(&LoadedCave, &GlobalTransform, &Children)>,
    chunks: Query<&CaveChunk>,
) {
    let Some((cave, transform, children)) = bench.cave.and_then(|cave| caves.get(cave).ok()) else { return };
    if bench.show_routes {
        for anchor in cave.anchors() {
            let color = if anchor.open { css::LIME } else { css::GOLD };
            gizmos.sphere(cave.to_world(anchor.position), anchor.radius * transform.scale().x, color);
        }
        for route in cave.sectors().flat_map(|sector| &sector.survey().routes) {
            gizmos.linestrip(route.points.iter().map(|&point| cave.to_world(point)), css::AQUA);
        }
    }
    if bench.show_chunks {
        let mut outline = |chunk: ChunkCoord, share: f32, color: Srgba| {
            let size = Vec3::splat(CHUNK_SIZE as f32 * cave.grid().voxel_size * share);
            gizmos.cube(
                *transform * Transform::from_translation(cave.grid().chunk_center(chunk)).with_scale(size),
                color,
            );
        };
        chunks.iter_many(children).for_each(|chunk| outline(chunk.coord, 1.0, css::GRAY));
        cave.waiting_chunks().into_iter().for_each(|chunk| outline(chunk, 0.95, css::ORANGE_RED));
    }
}
