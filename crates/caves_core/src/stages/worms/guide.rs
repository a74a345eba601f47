//! A way from one point to another that keeps the player clear of protected rock.

use glam::{IVec3, Vec3};
use pathfinding::prelude::astar;

use crate::{draft::Draft, space::GridBox};

/// The most cells along a sector's longest side in the search round obstacles.
const CELLS: f32 = 48.0;

/// The spare room at which protected rock no longer cuts into a tunnel.
pub(super) fn comfort(draft: &Draft) -> f32 {
    draft.radii.wide - draft.player.radius
}

/// The spare room that a way should keep, given how much its ends have.
pub(super) fn clearance(draft: &Draft, from: Vec3, to: Vec3) -> f32 {
    let spare = |point| draft.bounds.spare_room(&draft.player, point);
    (0.9 * comfort(draft).min(spare(from)).min(spare(to))).max(draft.bounds.least_spare_room() / 2.0)
}

/// The corners of the way, with its ends. `None` if protected rock leaves no way.
pub(super) fn guide(draft: &Draft, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    [clearance(draft, from, to), draft.bounds.least_spare_room() / 2.0].into_iter().find_map(|needed| {
        let is_clear = |from, to| is_clear(draft, from, to, needed);
        if is_clear(from, to) {
            return Some(vec![from, to]);
        }
        let cell_size =
            ((draft.bounds.max - draft.bounds.min).max_element() / CELLS).max(2.0 * draft.voxel_size);
        Some(straighten(&detour(from, to, cell_size, is_clear)?, is_clear))
    })
}

/// Whether the player has `needed` metres of spare room all along a line.
pub(super) fn is_clear(draft: &Draft, from: Vec3, to: Vec3, needed: f32) -> bool {
    let spare = |point| draft.bounds.spare_room(&draft.player, point);
    // Spare room shrinks no faster than one moves, so each look vouches for the stretch ahead.
    let (heading, length) = (to - from).normalize_and_length();
    let mut along = 0.0;
    while along < length {
        let surplus = spare(from + heading * along) - needed;
        if surplus < 0.0 {
            return false;
        }
        along += surplus.max(draft.voxel_size / 2.0);
    }
    spare(to) >= needed
}

fn detour(
    from: Vec3,
    to: Vec3,
    cell_size: f32,
    is_clear: impl Fn(Vec3, Vec3) -> bool + Copy,
) -> Option<Vec<Vec3>> {
    let place = move |cell: IVec3| from + cell.as_vec3() * cell_size;
    let cost = move |a: Vec3, b: Vec3| (a.distance(b) / cell_size * 100.0) as u32;
    let steps = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3))
        .iter()
        .filter(|step| matches!(step.length_squared(), 1 | 2));
    let (cells, _) = astar(
        &IVec3::ZERO,
        |&cell| {
            let next = steps
                .clone()
                .map(move |step| cell + step)
                .filter(move |&next| is_clear(place(cell), place(next)));
            next.map(move |next| (next, cost(place(cell), place(next))))
        },
        // Greedy, since any way round will do.
        |&cell| 3 * cost(place(cell), to),
        |&cell| is_clear(place(cell), to),
    )?;
    Some(cells.into_iter().map(place).chain([to]).collect())
}

/// Drops every corner that can be cut.
pub(in crate::stages) fn straighten(points: &[Vec3], is_clear: impl Fn(Vec3, Vec3) -> bool) -> Vec<Vec3> {
    let mut kept = vec![points[0]];
    for pair in points[1..].windows(2) {
        if !is_clear(kept[kept.len() - 1], pair[1]) {
            kept.push(pair[0]);
        }
    }
    kept.extend(points.last());
    kept
}
