use glam::IVec2;

use crate::{Cell, Grid};

/// One cell, with what a tile map needs to pick its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Its column and row.
    pub at: IVec2,
    /// Wall or floor.
    pub cell: Cell,
    /// Which neighbours are wall, from bit 0: N, E, S, W, NE, SE, SW, NW. North is the row before.
    /// The low four bits index a set of 16 tiles.
    pub walls: u8,
}

const NEIGHBOURS: [[i32; 2]; 8] = [[0, -1], [1, 0], [0, 1], [-1, 0], [1, -1], [1, 1], [-1, 1], [-1, -1]];

impl Grid {
    /// Every cell, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.rect().cells().map(|at| Tile {
            at,
            cell: if self.is_floor(at) { Cell::Floor } else { Cell::Wall },
            walls: (0..8).map(|bit| u8::from(!self.is_floor(at + IVec2::from(NEIGHBOURS[bit]))) << bit).sum(),
        })
    }
}
