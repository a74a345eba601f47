//! Puts back the protected rock, whatever came before.

use glam::Vec3;

use crate::Draft;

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
        if bounds.sky.is_some() || draft.portals.iter().any(|portal| portal.toward.as_vec3() == -inward) {
            draft.fill_with((min, max), |point| bounds.wall_distance(face, point));
        } else {
            draft.fill_with(
                (min, max),
                #[inline(always)]
                move |point| (point - corner).dot(inward),
            );
        }
    }
    for shape in &bounds.shapes {
        draft.fill(shape);
    }
}
