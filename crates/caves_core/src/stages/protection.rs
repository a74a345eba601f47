//! Puts back the protected rock, whatever came before.

use glam::Vec3;

use crate::{draft::Draft, field::BAND};

pub(crate) fn protection(draft: &mut Draft) {
    let bounds = draft.bounds.clone();
    for face in (0..6).filter(|&face| bounds.has_wall(face)) {
        let (axis, thickness, mut min, mut max) = (face / 2, bounds.walls[face], bounds.min, bounds.max);
        let (inward, corner) = if face % 2 == 0 {
            max[axis] = min[axis] + thickness;
            (Vec3::AXES[axis], max)
        } else {
            min[axis] = max[axis] - thickness;
            (-Vec3::AXES[axis], min)
        };
        let fill_plain = |draft: &mut Draft, max| {
            draft.fill_with(
                (min, max),
                #[inline(always)]
                move |point| (point - corner).dot(inward),
            );
        };
        let shaped = |point| bounds.wall_distance(face, point);
        if draft.portals.iter().any(|portal| portal.toward.as_vec3() == -inward) {
            draft.fill_with((min, max), shaped);
        } else if let Some(sky) = bounds.sky.as_ref().filter(|_| axis != 1) {
            let split = sky.lowest - 2.0 * BAND * draft.voxel_size;
            fill_plain(draft, max.with_y(split));
            draft.fill_with((min.with_y(split), max), shaped);
        } else {
            fill_plain(draft, max);
        }
    }
    for shape in &bounds.shapes {
        draft.fill(shape);
    }
}
