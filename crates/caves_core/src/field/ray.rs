//! Rays through the field.

use glam::Vec3;

use super::Voxels;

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
    let depth_at = |distance: f32| voxels.depth(origin + direction * distance);
    let (enter, leave) = span_inside(corners, 0.02 * voxels.voxel_size(), origin, direction)?;
    let max_distance = Some(max_distance.min(leave)).filter(|&end| enter <= end)?;
    let (mut clear, mut distance) = (enter, enter);
    loop {
        let depth = depth_at(distance);
        if depth >= 0.0 {
            break;
        } else if distance >= max_distance {
            return None;
        }
        // Samples are only roughly distances, so steps fall short of them.
        (clear, distance) = (
            distance,
            (distance + (-0.7 * depth).max(0.2 * voxels.voxel_size()))
                .max(distance.next_up())
                .min(max_distance),
        );
    }
    for _ in 0..10 {
        let middle = clear.midpoint(distance);
        *(if depth_at(middle) >= 0.0 { &mut distance } else { &mut clear }) = middle;
    }
    let position = origin + direction * distance;
    Some(Hit { position, normal: voxels.normal(position).normalize_or(-direction), distance })
}

/// The distances between which a ray is more than `inset` inside a box.
fn span_inside((min, max): (Vec3, Vec3), inset: f32, origin: Vec3, direction: Vec3) -> Option<(f32, f32)> {
    let (min, max) = (min + inset, max - inset);
    (0..3).try_fold((0.0, f32::MAX), |(enter, leave): (f32, f32), axis| {
        if direction[axis] == 0.0 {
            return (min[axis]..=max[axis]).contains(&origin[axis]).then_some((enter, leave));
        }
        let [a, b] = [min, max].map(|corner| (corner[axis] - origin[axis]) / direction[axis]);
        Some((enter.max(a.min(b)), leave.min(a.max(b))))
    })
}
