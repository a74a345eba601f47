//! The walk through a layout, between two places that are far apart and clear of the walls.

use caves_layouts::{CellRect, Layout};
use glam::IVec2;
use pathfinding::prelude::bfs;
use rustc_hash::FxHashSet;

/// The cells at which the walk starts, turns and ends. It keeps to floor that `allows` lets it use.
pub(super) fn through(layout: &Layout, allows: impl Fn(IVec2) -> bool) -> Option<Vec<IVec2>> {
    let walk = |from: IVec2, allows: &dyn Fn(IVec2) -> bool, arrived: &dyn Fn(IVec2) -> bool| {
        let steps = |&cell: &IVec2| {
            let next = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step);
            next.into_iter().filter(|&next| layout.grid.is_floor(next) && allows(next))
        };
        bfs(&from, steps, |&cell| arrived(cell))
    };
    let centers: FxHashSet<IVec2> = layout.rooms.iter().map(|room| room.center).collect();
    let is_center = |cell| centers.contains(&cell);
    let is_roomy =
        |cell: IVec2| CellRect::new(cell - 1, IVec2::splat(3)).cells().all(|at| layout.grid.is_floor(at));
    // A map that is one big cave has one room, whose centre is near neither end.
    let furthest = layout.exit_distance as usize / 3 + 1;
    let settle = |end: IVec2| {
        let kinds: [&dyn Fn(IVec2) -> bool; 3] = [&is_center, &is_roomy, &|_| true];
        let walks =
            kinds.into_iter().filter_map(|kind| walk(end, &|_| true, &|cell| kind(cell) && allows(cell)));
        walks.into_iter().find(|cells| cells.len() <= furthest)?.pop()
    };
    let (start, exit) = (settle(layout.start)?, settle(layout.exit)?);
    let cells = walk(start, &allows, &|cell| cell == exit)?;
    let turns = cells.windows(3).filter(|three| three[0] + three[2] != 2 * three[1]).map(|three| three[1]);
    Some([start].into_iter().chain(turns).chain([exit]).collect())
}
