//! An entity for each stream in view.

use bevy::prelude::*;
use caves_core::{ChunkCoord, Stream};

use super::{CaveLiquid, DrawLiquids, Placed};
use crate::cave::{CavePart, LoadedCave, ShownChunks};

/// By what share a stream's width may differ from that of its mesh.
const SLACK: f32 = 0.12;

#[derive(Component, Default)]
pub(super) struct DrawnStreams(Vec<(Stream, Entity)>);

pub(super) fn draw(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut caves: Query<
        (Entity, &LoadedCave, &DrawLiquids, &ShownChunks, &mut DrawnStreams),
        Or<(Changed<LoadedCave>, Changed<DrawLiquids>)>,
    >,
) {
    for (entity, cave, wanted, shown, mut known) in &mut caves {
        let mut before = std::mem::take(&mut known.0);
        let is_shown = |point: &Vec3| shown.contains(ChunkCoord::of(cave.grid().cell(*point)));
        for stream in cave.streams().filter(|stream| wanted.surfaces && stream.course.iter().any(is_shown)) {
            // Its source moves a little as the level falls.
            let is_alike = |(old, _): &(Stream, Entity)| {
                (old.liquid, &old.course[1..]) == (stream.liquid, &stream.course[1..])
                    && (old.radius / stream.radius - 1.0).abs() < SLACK
            };
            known.0.push(
                before.iter().position(is_alike).map(|place| before.swap_remove(place)).unwrap_or_else(
                    || {
                        let mut part = CavePart::reserve(&mut commands, entity);
                        part.try_insert(CaveLiquid { liquid: stream.liquid, is_shore: false });
                        Placed::from(stream.mesh()).give_to(&mut part, entity, cave, &mut meshes);
                        (stream, part.id())
                    },
                ),
            );
        }
        before.into_iter().for_each(|(_, part)| commands.entity(part).try_despawn());
    }
}
