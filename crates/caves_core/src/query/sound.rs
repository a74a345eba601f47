//! The way that sound takes round the rock.

use glam::Vec3;

use super::lines::{Lines, MAX_SEARCH, require_point};
use crate::{
    navigate::{self, Agent, Budget},
    setting::{Path, RecipeError},
    store::Store,
};

/// By how many voxels a search's route, before it is pulled tight, may stray beyond the greatest distance.
const SLACK: f32 = 8.0;

/// How a sound reaches a listener.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// The length of its way through the air, in metres.
    pub distance: f32,
    /// The unit direction from the listener to where it seems to come from: the source, or the last bend
    /// of the way. It is zero if the listener is at the source.
    pub direction: Vec3,
    /// Whether it comes in a straight line.
    pub is_direct: bool,
}

pub(crate) fn sound_path(
    store: &Store,
    source: Vec3,
    listener: Vec3,
    max_distance: f32,
) -> Result<Option<Sound>, RecipeError> {
    let (path, voxel) = (Path::default(), store.grid.voxel_size);
    require_point(&path.field("source"), source)?;
    require_point(&path.field("listener"), listener)?;
    path.field("max_distance").within(max_distance, 0.0..=MAX_SEARCH * voxel)?;
    let lines = Lines::new(store);
    let (from, ear, straight) = (lines.off_wall(source), lines.off_wall(listener), source.distance(listener));
    if straight > max_distance || store.is_solid(from) || store.is_solid(ear) {
        return Ok(None);
    }
    if lines.is_clear(ear, from) {
        let direction = (source - listener).normalize_or_zero();
        return Ok(Some(Sound { distance: straight, direction, is_direct: true }));
    }
    // No way that is short enough leaves this ellipsoid, so neither does the search.
    let is_near = |point: Vec3| point.distance(from) + point.distance(ear) <= max_distance + SLACK * voxel;
    // Air that meets has the same access. Unlike a region, that is known without a tour of every sector.
    let access = |position| store.part_near(position).map(|part| store.part(part).access);
    let air = Agent::Flyer { radius: 0.0 };
    let way =
        navigate::find_path(store, &|_| None, access, [from, ear], &air, Some(&is_near), Budget(u32::MAX));
    let Ok(mut way) = way else { return Ok(None) };
    // A short first leg only leads away from a wall, so the bend is the furthest corner that the ear sees.
    let hidden = way.points.iter().rev().position(|&corner| !lines.is_clear(ear, corner));
    way.points.truncate(way.points.len() + 1 - hidden.unwrap_or(way.points.len()).max(1));
    let bend = way.points.iter().rev().find(|corner| corner.distance(listener) > 0.01 * voxel);
    let direction = (*bend.unwrap_or(&source) - listener).normalize_or_zero();
    way.points.insert(0, source);
    way.points.push(listener);
    Ok(Some(Sound { distance: way.length(), direction, is_direct: false })
        .filter(|sound| sound.distance <= max_distance))
}
