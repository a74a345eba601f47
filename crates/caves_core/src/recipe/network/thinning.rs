//! Drops the points of a centreline that hardly bend it.

use glam::Vec3;

use crate::space::Shape;

/// The most points that are dropped in a row. It bounds the work on a long, straight line.
const LONGEST_RUN: usize = 64;

/// The points of `branch` that keep it within `tolerance` metres of where it was, with both its ends.
pub(super) fn thinned(points: &[Vec3], branch: &[u32], tolerance: f32) -> Vec<u32> {
    let at = |place: usize| points[branch[place] as usize];
    let (mut kept, mut last) = (vec![branch[0]], 0);
    for next in 2..branch.len() {
        let chord = Shape::Capsule { start: at(last), end: at(next), radius: tolerance }.rounded_box();
        // A ring must not shrink to a point.
        let is_closing = branch[last] == branch[next];
        if is_closing || next - last > LONGEST_RUN || (last + 1..next).any(|n| chord.distance(at(n)) > 0.0) {
            last = next - 1;
            kept.push(branch[last]);
        }
    }
    kept.extend(branch.last());
    kept
}
