use glam::{IVec2, Vec2};

use super::mesh::{HalfCells, check_length};
use crate::{BadSetting, Cell, Grid};

impl Grid {
    /// The foot of the walls of [`Self::marching_squares`], for 2D colliders: one closed loop, in
    /// metres, round each cave and each pillar. `cell_size` is from 0.001 to 1000 metres.
    ///
    /// The last point of a loop joins its first, and no point lies within a straight stretch. Loops
    /// round caves have a positive signed area, and those round pillars a negative one.
    pub fn outlines(&self, cell_size: f32) -> Result<Vec<Vec<Vec2>>, BadSetting> {
        check_length("cell_size", cell_size)?;
        let bends = |points: Vec<HalfCells>| {
            let point = |index: usize| points[index % points.len()];
            (0..points.len())
                .map(|index| [index, index + 1, index + 2].map(point))
                .filter(|[a, b, c]| b.0 - a.0 != c.0 - b.0)
                .map(|[_, bend, _]| bend.metres(cell_size))
                .collect()
        };
        Ok(contours(self).map(bends).collect())
    }
}

/// Loops through the middle of every side that parts floor from wall.
pub(super) fn contours(grid: &Grid) -> impl Iterator<Item = Vec<HalfCells>> {
    // Every loop passes west of some floor cell, so only those sides need marking.
    let mut traced = Grid::solid(grid.size());
    grid.rect().cells().filter_map(move |at| {
        let starts = grid.is_floor(at) && !grid.is_floor(at - IVec2::X) && !traced.is_floor(at);
        starts.then(|| trace(grid, at, &mut traced))
    })
}

fn trace(grid: &Grid, start: IVec2, traced: &mut Grid) -> Vec<HalfCells> {
    let (mut at, mut to_wall) = (start, IVec2::NEG_X);
    let mut points = Vec::new();
    loop {
        points.push(HalfCells::beside(at, to_wall));
        if to_wall == IVec2::NEG_X {
            traced.set(at, Cell::Floor);
        }
        let ahead = to_wall.perp();
        // Looking ahead before looking round the corner keeps diagonal floor apart.
        (at, to_wall) = match (grid.is_floor(at + ahead), grid.is_floor(at + ahead + to_wall)) {
            (false, _) => (at, ahead),
            (true, false) => (at + ahead, to_wall),
            (true, true) => (at + ahead + to_wall, -ahead),
        };
        if (at, to_wall) == (start, IVec2::NEG_X) {
            return points;
        }
    }
}
