//! Flood fills, a cell at a time.

use std::collections::VecDeque;

use caves_layouts::Grid;
use glam::IVec2;

const NEIGHBOURS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// The like cells joined to `from`, nearest first, with their distances. Only wall joins at corners.
pub fn flood(grid: &Grid, from: IVec2) -> Vec<(IVec2, u32)> {
    flood_unseen(grid, from, &mut vec![false; grid.size().element_product() as usize])
}

/// The connected pieces of floor or of wall, in reading order.
pub fn pieces(grid: &Grid, floor: bool) -> Vec<Vec<IVec2>> {
    let (mut pieces, mut seen) = (Vec::new(), vec![false; grid.size().element_product() as usize]);
    for (index, at) in grid.rect().cells().enumerate() {
        if !seen[index] && grid.is_floor(at) == floor {
            pieces.push(flood_unseen(grid, at, &mut seen).into_iter().map(|(cell, _)| cell).collect());
        }
    }
    pieces
}

fn flood_unseen(grid: &Grid, from: IVec2, seen: &mut [bool]) -> Vec<(IVec2, u32)> {
    let floor = grid.is_floor(from);
    let (mut reached, mut queue) = (Vec::new(), VecDeque::from([(from, 0)]));
    while let Some((at, distance)) = queue.pop_front() {
        let index = at.y * grid.rect().max.x + at.x;
        if grid.rect().contains(at) && grid.is_floor(at) == floor && !seen[index as usize] {
            seen[index as usize] = true;
            reached.push((at, distance));
            let steps = &NEIGHBOURS[..if floor { 4 } else { 8 }];
            queue.extend(steps.iter().map(|&step| (at + IVec2::from(step), distance + 1)));
        }
    }
    reached
}
