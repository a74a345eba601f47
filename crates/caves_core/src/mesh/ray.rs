//! Rays against the triangles, found cell by cell with no mesh built.

use glam::{IVec3, Vec3};

use super::{Cell, walk::Walk};
use crate::{
    field::{Chunk, Mask, ROWS, Voxels, row_of},
    space::{ChunkCoord, split},
};

/// How far inside the outermost samples a cave starts, in voxels.
const INSET: f32 = 0.02;
/// How much of a ray's start is passed over, in voxels.
const LEAD: f32 = 1e-3;

/// Where a ray met rock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// In metres.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
}

/// The first rock along a ray within `max_distance` metres. Space outside `corners` is empty.
pub(crate) fn raycast(
    voxels: &impl Voxels,
    corners: (Vec3, Vec3),
    origin: Vec3,
    direction: Vec3,
    max_distance: f32,
) -> Option<Hit> {
    let direction = direction.try_normalize().filter(|_| origin.is_finite() && max_distance >= 0.0)?;
    let voxel = voxels.voxel_size();
    let inset = INSET * voxel;
    let (enter, leave) = span_inside(corners, inset, origin, direction)?;
    let end = Some(max_distance.min(leave)).filter(|&end| enter <= end)?;
    // From far away, rounding can leave the point of entry outside.
    let start = (origin + direction * enter).clamp(corners.0 + inset, corners.1 - inset);
    let (along, facing) = first_wall(voxels, start / voxel, direction, (end - enter) / voxel)?;
    let position = start + direction * along * voxel;
    // The smooth normal is the one that is lit, but at a sharp edge it can point along the ray.
    let smooth = Some(voxels.normal(position)).filter(|normal| normal.dot(direction) < 0.0);
    let normal = smooth.unwrap_or_else(|| facing.normalize_or(-direction));
    Some(Hit { position, normal, distance: (enter + along * voxel).min(end) })
}

/// How far along a ray the first triangle is, and which way it faces. Lengths are in voxels.
fn first_wall(voxels: &impl Voxels, origin: Vec3, direction: Vec3, length: f32) -> Option<(f32, Vec3)> {
    // A ray that sets out from a wall, as from an earlier hit, is not stopped by rounding.
    let (first, within) = split(origin + direction * LEAD);
    if Cell::read(voxels, first).is_rock_at(within) {
        return Some((0.0, -direction));
    }
    let (mut walk, mut chunk) = (Walk::new(first, within, direction), None);
    while walk.entered <= f64::from(length) {
        if !is_plainly_air(voxels, walk.cell, &mut chunk) {
            let (walls, entry, entered) = (Cell::read(voxels, walk.cell), walk.entry(), walk.entered);
            let met = walls.triangles().filter(|triangle| triangle.facing().dot(direction) < 0.0);
            let met = met.filter_map(|triangle| {
                Some((entered as f32 + triangle.crossing(entry, direction)?, triangle.facing()))
            });
            let nearest = met.filter(|met| met.0 >= -LEAD).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((along, facing)) =
                nearest.or(walls.is_all_rock().then_some((entered as f32, -direction)))
            {
                return Some((along + LEAD, facing)).filter(|met| met.0 <= length);
            }
        }
        walk.advance();
    }
    None
}

/// Whether one chunk's mask shows that a cell has no rock. `last` saves looking that chunk up again.
#[inline(always)]
fn is_plainly_air<'a>(
    voxels: &'a impl Voxels,
    cell: IVec3,
    last: &mut Option<(ChunkCoord, &'a Mask)>,
) -> bool {
    if (cell & 31).cmpeq(IVec3::splat(31)).any() {
        return false;
    }
    let coord = ChunkCoord::of(cell);
    let air = match *last {
        Some((known, air)) if known == coord => air,
        _ => last.insert((coord, voxels.chunk(coord).unwrap_or(&Chunk::Rock).dense().air())).1,
    };
    let rows = [0, 1, 32, 33].map(|offset| air[(row_of(cell) + offset) % ROWS]);
    (rows[0] & rows[1] & rows[2] & rows[3]) >> (cell.x & 31) & 3 == 3
}

/// The distances between which a ray is more than `inset` inside a box.
pub(crate) fn span_inside(
    (min, max): (Vec3, Vec3),
    inset: f32,
    origin: Vec3,
    direction: Vec3,
) -> Option<(f32, f32)> {
    let (min, max) = (min + inset, max - inset);
    (0..3).try_fold((0.0, f32::MAX), |(enter, leave): (f32, f32), axis| {
        if direction[axis] == 0.0 {
            return (min[axis]..=max[axis]).contains(&origin[axis]).then_some((enter, leave));
        }
        let [a, b] = [min, max].map(|corner| (corner[axis] - origin[axis]) / direction[axis]);
        Some((enter.max(a.min(b)), leave.min(a.max(b))))
    })
}
