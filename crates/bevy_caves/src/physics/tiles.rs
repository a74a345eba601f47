//! Building, rebuilding and dropping the tiles.

use std::collections::BTreeSet;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_rapier3d::prelude::*;
use caves_core::{CHUNK_SIZE, ChunkCoord, GridBox, SectorCoord, View};

use super::{CaveCollider, CavePhysics, bodies::Reach};
use crate::{
    cave::LoadedCave,
    changes::{CaveChanged, Change},
    streaming::HeldSectors,
};

/// A tile is 2³ cells each way.
const TILE_SHIFT: i32 = 3;
/// The furthest from a body that tiles are built, in voxels.
const MAX_REACH: f32 = 64.0;
/// How far round the entrance colliders always exist, in voxels: things are spawned and cast there.
const ENTRANCE_REACH: f32 = 12.0;
/// How many updates a tile outlives its last use.
const LINGER: u32 = 60;

#[derive(Component, Default)]
pub(super) struct Tiles {
    tiles: HashMap<IVec3, Tile>,
    now: u32,
}

#[derive(Default)]
struct Tile {
    entity: Option<Entity>,
    /// What the collider was built from.
    mesh: caves_core::Mesh,
    is_current: bool,
    last_needed: u32,
}

fn tiles_over(cells: GridBox) -> GridBox {
    GridBox { min: cells.min >> TILE_SHIFT, max: cells.max >> TILE_SHIFT }
}

pub(super) fn update(
    In(reaches): In<Vec<Reach>>,
    mut commands: Commands,
    mut caves: Query<(Entity, &mut LoadedCave, &mut Tiles, &mut HeldSectors, Ref<CavePhysics>)>,
    mut changes: MessageReader<CaveChanged>,
    mut mesh: Local<caves_core::Mesh>,
) {
    let changes: Vec<_> = changes.read().collect();
    for (entity, mut cave, mut tiles, requests, physics) in &mut caves {
        let Tiles { tiles, now } = &mut *tiles;
        *now = now.wrapping_add(1);
        let reshaped = changes.iter().filter_map(|changed| match changed.change {
            Change::Reshaped { cells } if changed.cave == entity => Some(cells),
            _ => None,
        });
        for coord in reshaped.flat_map(|cells| tiles_over(cells).iter()) {
            if let Some(tile) = tiles.get_mut(&coord) {
                tile.is_current = false;
            }
        }

        let (grid, exists) = (cave.grid(), cave.generator().sectors());
        let around = |center: Vec3, radius: f32| GridBox {
            min: grid.cell(center - radius),
            max: grid.cell(center + radius),
        };
        let bodies = reaches.iter().map(|reach| {
            around(
                cave.to_cave(reach.center),
                (reach.radius / cave.frame.scale).min(MAX_REACH * grid.voxel_size),
            )
        });
        let entrance = cave.entrance().map(|entrance| around(entrance, ENTRANCE_REACH * grid.voxel_size));
        let needed: Vec<GridBox> = bodies.chain(entrance).collect();
        let coming =
            needed.iter().flat_map(|cells| grid.sectors_over(cells.grown(CHUNK_SIZE)).overlap(exists).iter());
        requests
            .map_unchanged(|requests| &mut requests.near_bodies)
            .set_if_neq(coming.map(SectorCoord).collect::<BTreeSet<_>>());

        let surface = (physics.groups, physics.friction, physics.restitution, ContactSkin(physics.skin));
        for coord in needed.into_iter().flat_map(|cells| tiles_over(cells).iter()) {
            let tile = tiles.entry(coord).or_default();
            tile.last_needed = *now;
            if std::mem::replace(&mut tile.is_current, true) {
                continue;
            }
            let cells = GridBox::sized(coord << TILE_SHIFT, IVec3::splat(1 << TILE_SHIFT));
            let sectors = grid.sectors_over(cells.grown(1)).overlap(exists);
            // Streaming is normally well ahead. If it is not, a slow frame is better than a lost body.
            if sectors.iter().any(|sector| cave.sector(SectorCoord(sector)).is_none()) {
                cave.world.load_within(sectors);
            }
            let chunk = ChunkCoord::of(cells.min);
            cave.mesh_into(chunk, cells, View::Open, &mut mesh);
            if mesh.positions == tile.mesh.positions && mesh.indices == tile.mesh.indices {
                continue;
            }
            std::mem::swap(&mut tile.mesh, &mut mesh);
            tile.despawn(&mut commands);
            let corner = Transform::from_translation(grid.position(chunk.samples().min));
            let parts = (CaveCollider { cave: entity }, surface, cave.frame.child(entity, corner));
            tile.entity = trimesh(&tile.mesh).map(|collider| commands.spawn((collider, parts)).id());
        }

        // A tile that is out of date goes at once, so that no cast ever hits rock that is not there.
        let unwanted =
            tiles.extract_if(|_, tile| !tile.is_current || now.wrapping_sub(tile.last_needed) > LINGER);
        unwanted.for_each(|(_, mut tile)| tile.despawn(&mut commands));
        if physics.is_changed() {
            for collider in tiles.values().filter_map(|tile| tile.entity) {
                commands.entity(collider).try_insert(surface);
            }
        }
    }
}

impl Tile {
    /// Rapier wakes whatever touched a collider that is removed.
    fn despawn(&mut self, commands: &mut Commands) {
        if let Some(entity) = self.entity.take() {
            commands.entity(entity).try_despawn();
        }
    }
}

/// `None` if there are no triangles.
fn trimesh(mesh: &caves_core::Mesh) -> Option<Collider> {
    let vertices = mesh.positions.iter().map(|&position| position.into()).collect();
    Collider::trimesh_with_flags(
        vertices,
        mesh.indices.as_chunks().0.to_vec(),
        TriMeshFlags::FIX_INTERNAL_EDGES,
    )
    .ok()
}
