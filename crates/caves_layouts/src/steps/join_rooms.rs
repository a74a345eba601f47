use caves_seed::Rng;
use glam::{IVec2, U16Vec2};
use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

use crate::{BadSetting, Bounds, Canvas, Cell, Step, regions::Regions};

/// Joins all caves into one by straight passages, nearest first, through the least rock in total.
/// Each cave that holds no room yet becomes one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JoinRooms {
    /// The width of a passage, from 1 to 16 cells.
    pub width: u32,
}

impl Default for JoinRooms {
    fn default() -> Self {
        Self { width: 2 }
    }
}

impl Step for JoinRooms {
    fn validate(&self, bounds: Bounds) -> Result<(), BadSetting> {
        bounds.check_passage("width", self.width)
    }

    fn apply(&self, canvas: &mut Canvas, _: &mut Rng) {
        let caves = Regions::find(&canvas.grid, Cell::Floor);
        if caves.cells.len() < 2 {
            return;
        }
        let roomless = caves.untouched_by(canvas.rooms.iter().flatten().flat_map(|&rect| caves.within(rect)));
        canvas.rooms.extend(roomless.iter().map(|floor| floor.iter().map(|run| run.rect()).collect()));
        for ([from, to], done) in passages(&caves).into_iter().zip(1..) {
            canvas.carve_passage(from, to, self.width);
            canvas.progress(done, caves.cells.len() - 1);
        }
    }
}

/// The floor nearest to some cell, going along rows and columns.
#[derive(Clone, Copy)]
struct Nearest {
    floor: U16Vec2,
    distance: u32,
    cave: u32,
}

/// The minimum spanning tree of the caves. It only ever joins caves whose surroundings touch, so
/// one look at each cell finds every candidate, however many caves there are.
fn passages(caves: &Regions) -> Vec<[IVec2; 2]> {
    let width = caves.size.x as usize;
    let nearest = nearest_floor(caves);
    let mut candidates = Vec::new();
    for (y, row) in nearest.chunks(width).enumerate() {
        for (x, here) in row.iter().enumerate() {
            let cell = y * width + x;
            for other in [(x > 0).then(|| cell - 1), cell.checked_sub(width)].into_iter().flatten() {
                if nearest[other].cave != here.cave {
                    candidates.push((here.distance + nearest[other].distance, [other as u32, cell as u32]));
                }
            }
        }
    }
    candidates.sort_by_key(|&(length, _)| length);
    let mut joined = UnionFind::new(caves.cells.len());
    candidates
        .into_iter()
        .map(|(_, cells)| cells.map(|cell| nearest[cell as usize]))
        .filter(|[a, b]| joined.union(a.cave, b.cave))
        .map(|ends| ends.map(|end| end.floor.as_ivec2()))
        .collect()
}

/// For every cell, in reading order. Sweeps along rows, then columns, are exact for this measure of distance.
fn nearest_floor(caves: &Regions) -> Vec<Nearest> {
    let (width, height) = (caves.size.x as usize, caves.size.y as usize);
    let mut nearest = vec![Nearest { floor: U16Vec2::ZERO, distance: u32::MAX / 2, cave: 0 }; width * height];
    for run in &caves.runs {
        for at in run.rect().cells() {
            nearest[at.y as usize * width + at.x as usize] =
                Nearest { floor: at.as_u16vec2(), distance: 0, cave: run.region as u32 };
        }
    }
    let mut spread = |from: usize, to: usize| {
        if nearest[from].distance + 1 < nearest[to].distance {
            nearest[to] = Nearest { distance: nearest[from].distance + 1, ..nearest[from] };
        }
    };
    for row in (0..height).map(|y| y * width..(y + 1) * width) {
        row.clone().skip(1).for_each(|cell| spread(cell - 1, cell));
        row.clone().skip(1).rev().for_each(|cell| spread(cell, cell - 1));
    }
    (width..width * height).for_each(|cell| spread(cell - width, cell));
    (width..width * height).rev().for_each(|cell| spread(cell, cell - width));
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{LayoutRecipe, steps::Cellular};

    /// Kruskal's algorithm over all pairs of floor cells.
    fn plain_tree_lengths(caves: &Regions) -> Vec<u32> {
        let cells: Vec<_> =
            caves.runs.iter().flat_map(|run| run.rect().cells().map(|at| (at, run.region))).collect();
        let mut pairs: Vec<_> = cells
            .iter()
            .flat_map(|&(from, a)| cells.iter().map(move |&(to, b)| (from.manhattan_distance(to), a, b)))
            .collect();
        pairs.sort_unstable();
        let mut joined = UnionFind::new(caves.cells.len());
        pairs.into_iter().filter(|&(_, a, b)| joined.union(a, b)).map(|(length, ..)| length).collect()
    }

    #[test]
    fn passages_are_the_shortest_that_join_every_cave() {
        let recipe =
            LayoutRecipe::new(40, 24).then(Cellular { fill: Some(0.6), rounds: 1, ..Cellular::default() });
        for seed in 0..50 {
            let caves = Regions::find(&recipe.generate(seed).unwrap().grid, Cell::Floor);
            let lengths: Vec<_> = passages(&caves).iter().map(|[a, b]| a.manhattan_distance(*b)).collect();
            assert!(lengths.len() > 5);
            assert_eq!(lengths, plain_tree_lengths(&caves));
        }
    }
}
