//! A guide that runs through the caverns where it can, and meets their walls head on.

use glam::{IVec3, Vec3};
use pathfinding::prelude::astar;

use super::guide::{clearance, is_clear};
use crate::{draft::Draft, space::GridBox};

/// What a metre costs, where the middle of a cavern costs 1.
const ROCK: f32 = 2.5;
/// Along a wall or a floor, in which a tunnel would cut a groove.
const GRAZING: f32 = 5.0;
/// The weight of the distance still to go. Over 1 finds a way sooner, if a dearer one.
const GREED: f32 = 2.0;
/// The most cells that the search stands on before it gives up.
const EFFORT: u32 = 20_000;

/// The points of the way, with its ends.
pub(super) fn guide(draft: &Draft, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    let (cell_size, needed) = (1.5 * draft.radii.wide, clearance(draft, from, to));
    let place = |cell: IVec3| from + cell.as_vec3() * cell_size;
    let cost = |a: Vec3, b: Vec3, toll: f32| (100.0 * toll * a.distance(b) / cell_size) as u32;
    let steps = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter();
    let steps: Vec<IVec3> = steps.filter(|step| matches!(step.length_squared(), 1 | 2)).collect();
    let mut effort = EFFORT;
    let (cells, _) = astar(
        &IVec3::ZERO,
        |&cell| {
            effort = effort.saturating_sub(1);
            let next = steps.iter().filter(|_| effort > 0).map(|&step| cell + step);
            let next = next.filter(|&next| is_clear(draft, place(cell), place(next), needed));
            next.map(|next| (next, cost(place(cell), place(next), toll(draft, place(next)))))
                .collect::<Vec<_>>()
        },
        |&cell| cost(place(cell), to, GREED),
        |&cell| place(cell).distance(to) <= cell_size && is_clear(draft, place(cell), to, needed),
    )?;
    let mut points: Vec<Vec3> = cells.into_iter().map(place).chain([to]).collect();
    for n in 1..points.len() - 1 {
        let rounded = (points[n - 1] + points[n] + points[n + 1]) / 3.0;
        if [n - 1, n + 1].into_iter().all(|beside| is_clear(draft, points[beside], rounded, needed)) {
            points[n] = rounded;
        }
    }
    Some(points)
}

fn toll(draft: &Draft, point: Vec3) -> f32 {
    let reach = Vec3::Y * draft.radii.wide;
    match [point - reach, point, point + reach].map(|at| draft.depth(at) < 0.0) {
        [true, true, true] => 1.0,
        [false, false, false] => ROCK,
        _ => GRAZING,
    }
}
