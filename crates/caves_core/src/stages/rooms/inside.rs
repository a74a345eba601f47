//! The way through a room from one door to another, by steps that each pass the check on routes.

use glam::{IVec2, IVec3, Vec3};
use pathfinding::prelude::astar;

use crate::{
    draft::Draft,
    navigate::{Capsule, Column, grade_of},
    recipe::Door,
    sector::Route,
    space::{GridBox, RoundedBox},
    stages::{checks::check_route, worms::straighten},
};

/// The most places that a search stands on before it gives up.
const EFFORT: u32 = 200_000;

/// Where the middle of the player is: whole voxels ahead of and beside the first door, and a height.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stand {
    steps: IVec2,
    height_bits: u32,
}

/// The middle of the player at each corner, from threshold to threshold. Both doors are in the level's frame.
pub(in crate::stages) fn way(draft: &Draft, hull: RoundedBox, from: &Door, to: &Door) -> Option<Vec<Vec3>> {
    let (gauge, voxel, capsule) =
        (draft.gauge, draft.voxel_size, Capsule::new(&draft.player, draft.voxel_size));
    let (start, goal) = (gauge.player_on(from.position), gauge.player_on(to.position));
    let is_clear = |from: Vec3, to: Vec3| {
        let leg = Route { from: String::new(), to: String::new(), points: vec![from, to] };
        check_route(draft, &capsule, &leg).is_none()
    };
    if is_clear(start, goal) {
        return Some(vec![start, goal]);
    }
    let (ahead, beside) = (from.facing * voxel, from.facing.cross(Vec3::Y) * voxel);
    let place = |Stand { steps, height_bits }: Stand| {
        (start + ahead * steps.x as f32 + beside * steps.y as f32).with_y(f32::from_bits(height_bits))
    };
    let climb = 1.5 * voxel * grade_of(draft.player.max_slope);
    let take = |stand: Stand, step: IVec3| {
        let next = Stand { steps: stand.steps + IVec2::new(step.x, step.z), ..stand };
        let height = match draft.walkable {
            true => {
                Column::new(&draft.field, gauge.floor_under(place(next))).floor(climb, climb)?.height
                    + gauge.rise
            }
            false => start.y + (((place(stand).y - start.y) / voxel).round() + step.y as f32) * voxel,
        };
        let next = Stand { height_bits: height.to_bits(), ..next };
        (hull.distance(place(next)) < 0.0 && is_clear(place(stand), place(next))).then_some(next)
    };
    let steps = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter();
    let steps: Vec<IVec3> = steps
        .filter(|step| matches!(step.length_squared(), 1 | 2) && !(draft.walkable && step.y != 0))
        .collect();
    let cost = |a: Vec3, b: Vec3| (100.0 * a.distance(b) / voxel) as u32;
    let mut effort = EFFORT;
    let (stands, _) = astar(
        &Stand { steps: IVec2::ZERO, height_bits: start.y.to_bits() },
        |&stand| {
            effort = effort.saturating_sub(1);
            let next = steps.iter().filter(|_| effort > 0).filter_map(|&step| take(stand, step));
            next.map(|next| (next, cost(place(stand), place(next)))).collect::<Vec<_>>()
        },
        |&stand| 2 * cost(place(stand), goal),
        |&stand| place(stand).distance(goal) < 2.0 * voxel && is_clear(place(stand), goal),
    )?;
    Some(straighten(&stands.into_iter().map(place).chain([goal]).collect::<Vec<_>>(), is_clear))
}
