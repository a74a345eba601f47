//! How much of a line lies behind the triangles.

use glam::Vec3;

use super::{Cell, walk::Walk};
use crate::{field::Voxels, space::split};

/// The length of rock in the first `length` of a ray with a unit `direction`. All are in voxels.
pub(crate) fn rock_along(voxels: &impl Voxels, origin: Vec3, direction: Vec3, length: f32) -> f32 {
    let ((first, within), length) = (split(origin), f64::from(length));
    let (mut walk, mut rock, mut cuts) = (Walk::new(first, within, direction), 0.0, Vec::new());
    while walk.entered < length {
        let (cell, entry) = (Cell::read(voxels, walk.cell), walk.entry());
        let span = (walk.exit().min(length) - walk.entered) as f32;
        let crossings = cell.triangles().filter_map(|triangle| triangle.crossing(entry, direction));
        cuts.extend(crossings.filter(|along| (0.0..span).contains(along)));
        cuts.sort_by(f32::total_cmp);
        // Each stretch is judged by its middle, so a crossing that two triangles both report does no harm.
        let mut start = 0.0f32;
        for end in cuts.drain(..).chain([span]) {
            if cell.is_rock_at(entry + direction * start.midpoint(end)) {
                rock += f64::from(end - start);
            }
            start = end;
        }
        walk.advance();
    }
    rock as f32
}
