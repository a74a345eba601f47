//! An entity for the surface of each pool in view, and one for its shore.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{CaveWorld, GridBox, Pool, PoolId};

use super::{CaveLiquid, DrawLiquids, Placed};
use crate::{
    cave::{CavePart, CaveView, LoadedCave, ShownChunks},
    changes::{CaveChanged, Change},
};

/// How far a flowing pool's surface is moved before it is meshed again, in voxels.
const SLACK: f32 = 0.25;
/// The columns of samples that are meshed on the spot in a frame. Pools past that are meshed in tasks.
const COLUMNS_PER_FRAME: i32 = 1500;

struct Drawn {
    /// Its surface, and its shore.
    parts: [Entity; 2],
    /// As it was when it was meshed.
    pool: Pool,
    /// Whether the rock round it has changed since its latest meshes were begun.
    has_new_rock: bool,
    task: Option<Task<Meshed>>,
}

struct Meshed {
    pool: Pool,
    parts: [Placed; 2],
}

#[derive(Component, Default)]
pub(super) struct DrawnPools(HashMap<PoolId, Drawn>);

impl DrawnPools {
    pub fn is_waiting(&self) -> bool {
        self.0.values().any(|drawn| drawn.task.is_some())
    }
}

impl Meshed {
    fn new(world: &CaveWorld, pool: Pool) -> Self {
        Self { pool, parts: [world.pool_surface(pool.id), world.pool_shore(pool.id)].map(Placed::from) }
    }
}

impl Drawn {
    fn is_stale(&self, cave: &CaveWorld, now: &Pool) -> bool {
        let slack = if cave.is_flowing() { SLACK * cave.grid().voxel_size } else { 0.0 };
        self.has_new_rock
            || (now.samples, now.sample_count) != (self.pool.samples, self.pool.sample_count)
            || (now.level - self.pool.level).abs() > slack
    }
}

pub(super) fn draw(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut caves: Query<(Entity, Ref<LoadedCave>, Ref<DrawLiquids>, &CaveView, &ShownChunks, &mut DrawnPools)>,
    mut places: Query<&mut Transform, With<CaveLiquid>>,
) {
    let changes: Vec<&CaveChanged> = changes.read().collect();
    for (entity, cave, wanted, view, shown, mut known) in &mut caves {
        let changes = changes.iter().filter(|changed| changed.cave == entity);
        if !(cave.is_changed()
            || wanted.is_changed()
            || known.is_waiting()
            || changes.clone().next().is_some())
        {
            continue;
        }
        let reshaped = changes.clone().filter_map(|changed| match changed.change {
            Change::Reshaped { cells } => Some(cells.grown(2)),
            _ => None,
        });
        let reshaped: Vec<GridBox> = reshaped.collect();
        // A new cave is shown whole.
        let is_first = changes.clone().any(|changed| changed.change == Change::Replaced);
        let (mut before, mut columns) =
            (std::mem::take(&mut known.0), if is_first { i32::MAX } else { COLUMNS_PER_FRAME });
        for pool in cave.pools().filter(|pool| wanted.surfaces && is_in_view(&cave, view, shown, pool)) {
            let mut drawn = take_drawn(&mut before, &pool).unwrap_or_else(|| {
                let parts = [false, true].map(|is_shore| CaveLiquid { liquid: pool.liquid, is_shore });
                let parts = parts.map(|part| {
                    CavePart::reserve(&mut commands, entity)
                        .try_insert((part, cave.frame.child(entity, default())))
                        .id()
                });
                Drawn { parts, pool, has_new_rock: true, task: None }
            });
            let mut meshed = drawn.task.as_mut().and_then(check_ready);
            if let Some(meshed) = &meshed {
                (drawn.pool, drawn.task) = (meshed.pool, None);
            }
            drawn.has_new_rock |= reshaped.iter().any(|cells| cells.overlap(pool.samples).count() > 0);
            if drawn.task.is_none() && drawn.is_stale(&cave, &pool) {
                drawn.has_new_rock = false;
                let own = pool.samples.size().xz().element_product();
                if own <= columns {
                    (columns, drawn.pool, meshed) = (columns - own, pool, Some(Meshed::new(&cave, pool)));
                } else {
                    let world = cave.world.clone();
                    drawn.task = Some(crate::cave::pool().spawn(async move { Meshed::new(&world, pool) }));
                }
            }
            let rise = pool.level - drawn.pool.level;
            if let Some(Meshed { parts: [mut surface, shore], .. }) = meshed {
                surface.origin.y += rise;
                for (part, placed) in drawn.parts.into_iter().zip([surface, shore]) {
                    placed.give_to(&mut commands.entity(part), entity, &cave, &mut meshes);
                }
            } else if let Ok(place) = places.get_mut(drawn.parts[0]) {
                place
                    .map_unchanged(|it| &mut it.translation.y)
                    .set_if_neq(cave.grid().position(drawn.pool.samples.min).y + rise);
            }
            known.0.insert(pool.id, drawn);
        }
        before.into_values().flat_map(|gone| gone.parts).for_each(|part| commands.entity(part).try_despawn());
    }
}

/// What was drawn of a pool. A lake's id changes when play comes near it, so it is known by its bottom too.
fn take_drawn(known: &mut HashMap<PoolId, Drawn>, pool: &Pool) -> Option<Drawn> {
    known.remove(&pool.id).or_else(|| {
        let is_same = |_: &PoolId, drawn: &mut Drawn| {
            (drawn.pool.point, drawn.pool.liquid) == (pool.point, pool.liquid)
        };
        known.extract_if(is_same).next().map(|(_, drawn)| drawn)
    })
}

fn is_in_view(cave: &LoadedCave, view: &CaveView, shown: &ShownChunks, pool: &Pool) -> bool {
    let top = GridBox { min: pool.samples.min.with_y(pool.samples.max.y), ..pool.samples };
    // Asking the sector is quick, where asking the cave would add up the whole region.
    let is_sealed = || {
        let sector = cave.sector(cave.grid().sector_at(pool.point + cave.grid().voxel_size / 2.0))?;
        Some(!sector.regions().nth(sector.region_at(pool.point)? as usize)?.open)
    };
    !cave.has_preview()
        && view.cutaway.is_none_or(|height| pool.level < height)
        && top.chunks().any(|chunk| shown.contains(chunk))
        && (view.sealed || is_sealed() != Some(true))
}
