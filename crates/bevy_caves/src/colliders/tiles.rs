//! Which tiles a cave needs, and building, rebuilding and dropping them. Positions are in its own frame.

use std::{collections::BTreeSet, sync::OnceLock};

use bevy::{ecs::message::MessageCursor, platform::collections::HashMap, prelude::*};
use caves_core::{CHUNK_SIZE, CaveWorld, ChunkCoord, GridBox, Mesh, SectorCoord};

use super::surface::mesh_surface;
use crate::{
    cave::LoadedCave,
    changes::{CaveChanged, Change},
};

/// A tile is 2³ cells each way.
const TILE_SHIFT: i32 = 3;
const TILE_CELLS: i32 = 1 << TILE_SHIFT;
/// The furthest round a body that tiles are built, in voxels.
const MAX_REACH: f32 = 64.0;
/// The furthest along a dash that tiles are built, in voxels.
const MAX_DASH: f32 = 1024.0;
/// How far round the entrance colliders always exist, in voxels: things are spawned and cast there.
const ENTRANCE_REACH: f32 = 12.0;
/// How many updates a tile outlives its last use.
pub(super) const LINGER: u32 = 60;

/// Everywhere that something could touch before tiles are next built, in metres.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub center: Vec3,
    /// The radius of a ball that holds it.
    pub radius: f32,
    /// The move that it sets out on. Rock may turn it in any direction.
    pub travel: Vec3,
}

impl Reach {
    pub fn still(center: Vec3, radius: f32) -> Self {
        Self { center, radius, travel: Vec3::ZERO }
    }

    /// Balls that cover it: one round it, and a row along any of its travel that is beyond that one.
    fn balls(self, world: &CaveWorld) -> impl Iterator<Item = Self> + use<> {
        let (voxel, (heading, length)) = (world.grid().voxel_size, self.travel.normalize_and_length());
        let around = (self.radius + length).min(MAX_REACH * voxel);
        let mut end = length.min(MAX_DASH * voxel);
        if self.radius + length > around {
            end = world.raycast(self.center, heading, end).map_or(end, |hit| hit.distance);
        }
        let gap = TILE_CELLS as f32 * voxel;
        let radius = (self.radius + gap).min(around);
        let row = (0..).map(move |n| around - radius + gap * n as f32).skip(1);
        let row = row.take_while(move |&along| self.radius + length > around && along < end + gap);
        row.map(move |along| Self::still(self.center + heading * along, radius))
            .chain([Self::still(self.center, around)])
    }

    /// The cells round its ball that the cave has.
    pub fn cells(self, world: &CaveWorld) -> GridBox {
        let corner = |side: f32| world.grid().cell(self.center + side * self.radius);
        GridBox { min: corner(-1.0), max: corner(1.0) }.overlap(world.generator().cells())
    }
}

/// The tiles and the sectors that some reaches call for.
#[derive(Default)]
pub(super) struct Needs {
    tiles: Vec<IVec3>,
    /// Those a chunk further out, so that streaming keeps ahead of bodies.
    pub sectors: BTreeSet<SectorCoord>,
}

impl Needs {
    pub fn of(world: &CaveWorld, reaches: impl Iterator<Item = Reach>) -> Self {
        let (grid, mut needs) = (world.grid(), Self::default());
        for ball in reaches.flat_map(|reach| reach.balls(world)) {
            let coming =
                Reach { radius: ball.radius + CHUNK_SIZE as f32 * grid.voxel_size, ..ball }.cells(world);
            if coming.count() == 0 {
                continue;
            }
            needs.sectors.extend(grid.sectors_over(coming).iter().map(SectorCoord));
            needs.tiles.extend(tiles_over(ball.cells(world)).filter(|&tile| {
                let cells = cells_of(tile);
                let nearest = ball.center.clamp(grid.position(cells.min), grid.position(cells.max + 1));
                nearest.distance_squared(ball.center) <= ball.radius * ball.radius
            }));
        }
        needs
    }
}

fn tiles_over(cells: GridBox) -> impl Iterator<Item = IVec3> {
    let tiles = GridBox { min: cells.min >> TILE_SHIFT, max: cells.max >> TILE_SHIFT };
    (cells.count() > 0).then(|| tiles.iter()).into_iter().flatten()
}

fn cells_of(tile: IVec3) -> GridBox {
    GridBox::sized(tile << TILE_SHIFT, IVec3::splat(TILE_CELLS))
}

/// Loads the sectors that the surface in `cells` depends on. Streaming is normally well ahead. If it is
/// not, a slow frame is better than a lost body.
pub(super) fn load_round(cave: &mut Mut<LoadedCave>, cells: GridBox) {
    let sectors = cave.grid().sectors_over(cells.grown(1)).overlap(cave.generator().sectors());
    if cells.count() > 0 && sectors.iter().any(|sector| cave.sector(SectorCoord(sector)).is_none()) {
        cave.world.load_within(sectors);
    }
}

#[derive(Component, Default)]
pub(super) struct Tiles {
    tiles: HashMap<IVec3, Tile>,
    /// The cells whose rock has changed shape since the last update.
    reshaped: Vec<GridBox>,
    now: u32,
    /// Where the entrance was when the cave was new. It takes a search to find.
    entrance: OnceLock<Option<Vec3>>,
    /// Kept for its memory.
    spare: Mesh,
}

#[derive(Default)]
struct Tile {
    entity: Option<Entity>,
    /// What the collider was built from.
    mesh: Mesh,
    is_current: bool,
    last_needed: u32,
}

impl Tile {
    fn despawn(&mut self, commands: &mut Commands) {
        if let Some(entity) = self.entity.take() {
            commands.entity(entity).try_despawn();
        }
    }
}

impl Tiles {
    /// Whether rock in `cells` has changed shape since the last update.
    pub fn is_reshaped(&self, cells: GridBox) -> bool {
        self.reshaped.iter().any(|reshaped| reshaped.overlap(cells).count() > 0)
    }

    /// What always has tiles, whether or not a body is there.
    pub fn round_entrance(&self, world: &CaveWorld) -> Option<Reach> {
        let entrance = (*self.entrance.get_or_init(|| world.entrance()))?;
        Some(Reach::still(entrance, ENTRANCE_REACH * world.grid().voxel_size))
    }

    /// The entities of its colliders.
    pub fn colliders(&self) -> impl Iterator<Item = Entity> {
        self.tiles.values().filter_map(|tile| tile.entity)
    }

    pub fn clear(&mut self, commands: &mut Commands) {
        self.tiles.drain().for_each(|(_, mut tile)| tile.despawn(commands));
    }

    /// Builds what is needed and drops the rest. `spawn` makes a collider of a mesh whose origin is at
    /// the position given.
    pub fn update(
        &mut self,
        commands: &mut Commands,
        cave: &mut Mut<LoadedCave>,
        needs: &Needs,
        mut spawn: impl FnMut(&mut Commands, &Mesh, Vec3) -> Option<Entity>,
    ) {
        self.now = self.now.wrapping_add(1);
        self.reshaped.clear();
        for &coord in &needs.tiles {
            let tile = self.tiles.entry(coord).or_default();
            tile.last_needed = self.now;
            if std::mem::replace(&mut tile.is_current, true) {
                continue;
            }
            let cells = cells_of(coord);
            let chunk = ChunkCoord::of(cells.min);
            load_round(cave, cells);
            mesh_surface(cave, chunk, cells, &mut self.spare);
            if self.spare.positions != tile.mesh.positions || self.spare.indices != tile.mesh.indices {
                std::mem::swap(&mut tile.mesh, &mut self.spare);
                tile.despawn(commands);
                if !tile.mesh.is_empty() {
                    tile.entity = spawn(commands, &tile.mesh, cave.grid().position(chunk.samples().min));
                }
            }
        }
        // A tile that is out of date goes at once, so that no cast ever hits rock that is not there.
        let now = self.now;
        let unwanted =
            self.tiles.extract_if(|_, tile| !tile.is_current || now.wrapping_sub(tile.last_needed) > LINGER);
        unwanted.for_each(|(_, mut tile)| tile.despawn(commands));
    }
}

/// How far changes have been read. Tiles are updated from two schedules, which share it.
#[derive(Resource, Default)]
pub(super) struct ChangesRead(MessageCursor<CaveChanged>);

pub(super) fn follow_changes(
    mut read: ResMut<ChangesRead>,
    messages: Res<Messages<CaveChanged>>,
    mut caves: Query<(&LoadedCave, &mut Tiles)>,
) {
    for message in read.0.read(&messages) {
        let Ok((cave, mut tiles)) = caves.get_mut(message.cave) else { continue };
        match message.change {
            // A new world comes with empty `Tiles`.
            Change::Replaced => tiles.reshaped.push(cave.generator().cells()),
            Change::Reshaped { cells } => {
                tiles.reshaped.push(cells);
                for coord in tiles_over(cells) {
                    if let Some(tile) = tiles.tiles.get_mut(&coord) {
                        tile.is_current = false;
                    }
                }
            }
            _ => {}
        }
    }
}
