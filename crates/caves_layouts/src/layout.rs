use glam::IVec2;

use crate::{Canvas, Cell, CellRect, Grid, far_apart::far_apart, regions::Regions, room_graph::room_graph};

/// A finished map, and what a game needs to know to fill it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// Wall and floor.
    pub grid: Grid,
    /// What is left of the rooms that steps carved or joined, then each cave that holds none of them.
    pub rooms: Vec<Room>,
    /// Pairs of neighbouring rooms, as indices into `rooms`, each pair and the list in rising order.
    ///
    /// Every floor cell belongs to the room that is the shortest walk away, and two rooms are linked
    /// where their cells meet. So links lead from one room to another exactly if floor does.
    pub links: Vec<[usize; 2]>,
    /// A floor cell at one extreme of the largest cave.
    pub start: IVec2,
    /// The floor cell that is the longest walk from `start`.
    pub exit: IVec2,
    /// The length of the shortest walk from `start` to `exit`, in steps along rows and columns.
    pub exit_distance: u32,
}

/// A rectangular room, or a natural cave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Room {
    /// The smallest rectangle around its floor.
    pub rect: CellRect,
    /// A floor cell of the room, as near its middle as there is one.
    pub center: IVec2,
    /// Its area, in floor cells.
    pub cells: u32,
}

impl Layout {
    /// `None` if there is no floor.
    pub(crate) fn survey(canvas: &Canvas) -> Option<Self> {
        let caves = Regions::find(&canvas.grid, Cell::Floor);
        let (start, exit, exit_distance) = far_apart(&caves, caves.largest()?);
        let (rooms, links) = room_graph(&caves, &canvas.rooms);
        Some(Self { grid: canvas.grid.clone(), rooms, links, start, exit, exit_distance })
    }
}
