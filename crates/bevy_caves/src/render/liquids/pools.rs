//! An entity for the surface of each pool in view, and one for its shore.

use bevy::{platform::collections::HashMap, prelude::*};
use caves_core::{GridBox, LiquidId, Pool};

use super::{CaveLiquid, DrawLiquids, set_mesh};
use crate::{
    cave::{CavePart, CaveView, LoadedCave, ShownChunks},
    changes::{CaveChanged, Change},
};

/// How far a flowing pool's surface is moved before it is meshed again, in voxels.
const SLACK: f32 = 0.25;
/// Once a frame has meshed pools over this many columns of samples, the rest wait.
const COLUMNS_PER_FRAME: i32 = 2000;

struct Drawn {
    surface: Entity,
    shore: Entity,
    /// As it was when it was meshed.
    pool: Pool,
    /// For how many frames its meshes have been out of date.
    stale_for: u32,
}

/// By their lowest samples, since a lake's id changes when play comes near it.
#[derive(Component, Default)]
pub(super) struct DrawnPools(HashMap<(IVec3, LiquidId), Drawn>);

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
        let is_behind = known.0.values().any(|drawn| drawn.stale_for > 0);
        if !(cave.is_changed() || wanted.is_changed() || is_behind || changes.clone().next().is_some()) {
            continue;
        }
        let reshaped: Vec<GridBox> = changes
            .filter_map(|changed| {
                if let Change::Reshaped { cells } = changed.change { Some(cells.grown(2)) } else { None }
            })
            .collect();
        let (grid, mut before, mut due) = (cave.grid(), std::mem::take(&mut known.0), Vec::new());
        for pool in cave.pools().filter(|pool| wanted.surfaces && is_in_view(&cave, view, shown, pool)) {
            let key = (grid.cell(pool.point + grid.voxel_size / 2.0), pool.liquid);
            let mut drawn = before.remove(&key).unwrap_or_else(|| {
                let [surface, shore] = [false, true].map(|is_shore| {
                    CavePart::reserve(&mut commands, entity)
                        .try_insert(CaveLiquid { liquid: pool.liquid, is_shore })
                        .id()
                });
                Drawn { surface, shore, pool, stale_for: u32::MAX }
            });
            let (rise, was) = (pool.level - drawn.pool.level, drawn.pool);
            let is_stale = drawn.stale_for > 0
                || (pool.samples, pool.sample_count) != (was.samples, was.sample_count)
                || rise.abs() > if cave.is_flowing() { SLACK * grid.voxel_size } else { 0.0 }
                || reshaped.iter().any(|cells| cells.overlap(pool.samples).count() > 0);
            if let Ok(mut place) = places.get_mut(drawn.surface) {
                place
                    .reborrow()
                    .map_unchanged(|it| &mut it.translation.y)
                    .set_if_neq(grid.position(was.samples.min).y + rise);
            }
            if is_stale {
                drawn.stale_for = drawn.stale_for.saturating_add(1);
                due.push((drawn.stale_for, key, pool));
            }
            known.0.insert(key, drawn);
        }
        for gone in before.into_values() {
            [gone.surface, gone.shore].into_iter().for_each(|part| commands.entity(part).try_despawn());
        }

        // Those that are new never wait, since they may take the place of one that has gone.
        due.sort_by_key(|(stale_for, ..)| std::cmp::Reverse(*stale_for));
        let mut columns = 0;
        for (stale_for, key, pool) in due {
            if columns >= COLUMNS_PER_FRAME && stale_for < u32::MAX {
                break;
            }
            columns += pool.samples.size().xz().element_product();
            let drawn = known.0.get_mut(&key).expect("it was just put there");
            (drawn.pool, drawn.stale_for) = (pool, 0);
            for (part, mesh) in
                [(drawn.surface, cave.pool_surface(pool.id)), (drawn.shore, cave.pool_shore(pool.id))]
            {
                let place = cave.frame.child(entity, Transform::from_translation(mesh.origin));
                set_mesh(commands.entity(part).try_insert(place), &mut meshes, mesh);
            }
        }
    }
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
