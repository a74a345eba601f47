//! Entities that draw what has been seen of a cave.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
};

use bevy::{camera::visibility::RenderLayers, light::NotShadowCaster, prelude::*};
use caves_core::{ChunkCoord, MapDetail};

use super::bevy_mesh;
use crate::{
    cave::{CavePart, CaveSystems, LoadedCave},
    changes::{CaveChanged, Change, MapChanged, publish},
};

/// The most meshes that one minimap gets in a frame, and the most chunks that it tries for them.
const MESHES_PER_FRAME: usize = 4;
const CHUNKS_PER_FRAME: usize = 256;

/// Draws what [explorers](crate::CaveExplorer) have seen of a cave, as [`MinimapTile`]s that are children of
/// this entity and take its `RenderLayers`.
///
/// They are laid out in the cave's own frame. So as a child of the cave it lies over the real walls, for a
/// second camera; and scaled down anywhere else, it is a model. A change applies over the next few frames.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[require(Transform, Visibility, RenderLayers, Tiles)]
pub struct CaveMinimap {
    /// The cave. There are no tiles until it is ready.
    pub cave: Entity,
    /// What the tiles wear. With none, insert your own on each.
    pub material: Option<Handle<StandardMaterial>>,
    /// How fine they are.
    #[reflect(ignore, clone)]
    pub detail: MapDetail,
}

impl CaveMinimap {
    /// A coarse map of `cave`.
    pub fn new(cave: Entity, material: Handle<StandardMaterial>) -> Self {
        Self { cave, material: Some(material), detail: default() }
    }
}

/// On each entity that draws a chunk of a [`CaveMinimap`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, opaque)]
#[require(NotShadowCaster)]
#[non_exhaustive]
pub struct MinimapTile {
    /// The chunk, which need not be loaded.
    pub chunk: ChunkCoord,
}

#[derive(Component, Default)]
struct Tiles {
    /// What they are of. `None` until the cave's chunks have been listed.
    source: Option<(Entity, MapDetail)>,
    entities: BTreeMap<ChunkCoord, Entity>,
    stale: BTreeSet<ChunkCoord>,
    last_meshed: ChunkCoord,
}

impl Tiles {
    /// They take turns, so that a chunk which changes in every frame holds up no other.
    fn next_stale(&mut self) -> Option<ChunkCoord> {
        let later = self.stale.range((Bound::Excluded(self.last_meshed), Bound::Unbounded)).next();
        self.last_meshed = *later.or(self.stale.first())?;
        self.stale.take(&self.last_meshed)
    }

    fn clear(&mut self, commands: &mut Commands) {
        // From the back, where a parent finds its child soonest.
        std::mem::take(self)
            .entities
            .into_values()
            .rev()
            .for_each(|tile| commands.entity(tile).try_despawn());
    }
}

pub(super) fn add_meshes(app: &mut App) {
    let draw = (follow, draw, dress).chain().run_if(any_with_component::<CaveMinimap>);
    app.add_systems(PostUpdate, draw.after(publish).in_set(CaveSystems::Show)).add_observer(
        |removed: On<Remove, CaveMinimap>, mut commands: Commands, mut tiles: Query<&mut Tiles>| {
            tiles.get_mut(removed.entity).into_iter().for_each(|mut tiles| tiles.clear(&mut commands));
        },
    );
}

/// Finds which tiles are out of date.
fn follow(
    mut commands: Commands,
    mut minimaps: Query<(&CaveMinimap, &mut Tiles)>,
    caves: Query<&LoadedCave>,
    mut cave_changes: MessageReader<CaveChanged>,
    mut map_changes: MessageReader<MapChanged>,
) {
    let replaced = cave_changes.read().filter(|changed| changed.change == Change::Replaced);
    let replaced: Vec<Entity> = replaced.map(|changed| changed.cave).collect();
    let changes: Vec<&MapChanged> = map_changes.read().collect();
    for (minimap, mut tiles) in &mut minimaps {
        // A new cave waits a frame, so that a map which the game forgets on `CaveReady` is never shown.
        let Some(cave) = caves.get(minimap.cave).ok().filter(|_| !replaced.contains(&minimap.cave)) else {
            tiles.clear(&mut commands);
            continue;
        };
        let source = Some((minimap.cave, minimap.detail));
        if tiles.source != source {
            tiles.clear(&mut commands);
            (tiles.source, tiles.stale) = (source, cave.map_chunks().into_iter().collect());
        }
        tiles.stale.extend(changes.iter().filter(|it| it.cave == minimap.cave).map(|it| it.chunk));
    }
}

fn draw(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut minimaps: Query<(Entity, &CaveMinimap, &mut Tiles)>,
    caves: Query<&LoadedCave>,
) {
    for (entity, minimap, mut tiles) in &mut minimaps {
        let Ok(cave) = caves.get(minimap.cave) else { continue };
        let mut made = 0;
        for _ in 0..CHUNKS_PER_FRAME {
            let Some(chunk) = tiles.next_stale() else { break };
            let mesh = cave.map_mesh(chunk, minimap.detail);
            if mesh.is_empty() {
                tiles
                    .entities
                    .remove(&chunk)
                    .into_iter()
                    .for_each(|tile| commands.entity(tile).try_despawn());
                continue;
            }
            let tile = *tiles.entities.entry(chunk).or_insert_with(|| {
                let corner = Transform::from_translation(cave.grid().position(chunk.samples().min));
                let parts = (MinimapTile { chunk }, ChildOf(entity), corner);
                CavePart::reserve(&mut commands, entity).try_insert(parts).id()
            });
            commands.entity(tile).try_insert(Mesh3d(meshes.add(bevy_mesh(mesh))));
            made += 1;
            if made == MESHES_PER_FRAME {
                break;
            }
        }
    }
}

/// Gives new tiles their minimap's layers and material, and all of them any change to those.
fn dress(
    mut commands: Commands,
    changed: Query<&Tiles, Or<(Changed<CaveMinimap>, Changed<RenderLayers>)>>,
    new: Query<Entity, Added<MinimapTile>>,
    parents: Query<&ChildOf>,
    minimaps: Query<(&CaveMinimap, &RenderLayers)>,
) {
    for tile in changed.iter().flat_map(|tiles| tiles.entities.values().copied()).chain(&new) {
        let Ok((minimap, layers)) = parents.get(tile).and_then(|child| minimaps.get(child.parent())) else {
            continue;
        };
        let mut tile = commands.entity(tile);
        tile.try_insert(layers.clone());
        if let Some(material) = &minimap.material {
            tile.try_insert(MeshMaterial3d(material.clone()));
        }
    }
}
