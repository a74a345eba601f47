//! From a staircase of steps to a few straight legs. Lengths are in voxels.

use glam::Vec3;

use super::search::Graph;

/// How far a point may lie from the leg that replaces it.
const TOLERANCE: f32 = 0.05;
/// How many points a pull tries to cut across first.
const FIRST_CUT: usize = 32;
/// The most points that one pull cuts across, which keeps the time in step with the length.
const LONGEST_CUT: usize = 256;

pub(super) fn smooth(graph: &dyn Graph, mut points: Vec<Vec3>) -> Vec<Vec3> {
    points.dedup();
    // A pull overshoots each corner, and the next, from the other end, takes that back.
    for pass in 0..2 * graph.pulls() {
        let cuts = pull(graph, &mut points);
        if cuts <= 1 && pass % 2 == 0 {
            break;
        }
        points.reverse();
    }
    corners(&points).into_iter().map(|corner| graph.eased(corner)).collect()
}

/// Goes straight from each point to one of the furthest that it can. Gives the number of cuts.
fn pull(graph: &dyn Graph, points: &mut Vec<Vec3>) -> usize {
    let (mut pulled, mut best, mut trial) = (vec![points[0]], Vec::new(), Vec::new());
    let (mut rest, mut cuts) = (&points[..], 0);
    while rest.len() > 1 {
        let (mut good, mut bad) = (1, None);
        best.push(rest[1]);
        loop {
            let next = match bad {
                None => (3 * good).max(FIRST_CUT).min(rest.len() - 1).min(LONGEST_CUT),
                Some(bad) if bad - good > good / 4 => usize::midpoint(good, bad),
                Some(_) => good,
            };
            if next == good {
                break;
            }
            trial.clear();
            if graph.line(rest[0], rest[next], &mut trial) {
                good = next;
                std::mem::swap(&mut best, &mut trial);
            } else {
                bad = Some(next);
            }
        }
        pulled.append(&mut best);
        (rest, cuts) = (&rest[good..], cuts + 1);
    }
    *points = pulled;
    cuts
}

/// The points that matter, by Douglas and Peucker's rule.
fn corners(points: &[Vec3]) -> Vec<Vec3> {
    let (mut kept, mut first, mut ends) = (vec![points[0]], 0, vec![points.len() - 1]);
    while let Some(&last) = ends.last().filter(|&&last| last > first) {
        let (heading, length) = (points[last] - points[first]).normalize_and_length();
        let offsets = (first + 1..last).map(|n| {
            let offset = points[n] - points[first];
            (offset.distance_squared(heading * offset.dot(heading).clamp(0.0, length)), n)
        });
        match offsets.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((offset, n)) if offset > TOLERANCE * TOLERANCE => ends.push(n),
            _ => {
                kept.push(points[last]);
                first = last;
                ends.pop();
            }
        }
    }
    kept
}
