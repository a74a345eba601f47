//! Connected pieces of floor or wall, found a run of cells at a time.

use std::{cmp::Reverse, ops::Range};

use glam::{IVec2, UVec2};
use petgraph::unionfind::UnionFind;

use crate::{Cell, CellRect, Grid, grid::masks};

/// Like cells side by side in one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub y: i32,
    pub start: i32,
    pub end: i32,
    pub region: usize,
}

impl Run {
    pub fn rect(self) -> CellRect {
        CellRect { min: IVec2::new(self.start, self.y), max: IVec2::new(self.end, self.y + 1) }
    }

    pub fn cells(self) -> u32 {
        (self.end - self.start) as u32
    }

    /// Where its cells are in an array of all cells within a frame one cell thick.
    pub fn framed(self, size: UVec2) -> Range<usize> {
        let first = (self.y as usize + 1) * framed_stride(size) + self.start as usize + 1;
        first..first + self.cells() as usize
    }
}

/// Floods use arrays with a frame, so that every cell has four neighbours to look at.
pub(crate) fn framed_stride(size: UVec2) -> usize {
    size.x as usize + 2
}

/// Regions are numbered in the reading order of their first cells.
pub(crate) struct Regions {
    pub size: UVec2,
    /// In reading order.
    pub runs: Vec<Run>,
    /// The area of each region.
    pub cells: Vec<u32>,
    /// Where each row starts in `runs`, and where the last one ends.
    row_starts: Vec<usize>,
}

impl Regions {
    /// Floor joins at sides only, and so wall joins at corners too.
    pub fn find(grid: &Grid, of: Cell) -> Self {
        let (mut runs, mut row_starts) = (Vec::new(), vec![0]);
        for y in 0..grid.size().y as i32 {
            push_runs(grid, of, y, &mut runs);
            row_starts.push(runs.len());
        }

        let reach = i32::from(of == Cell::Wall);
        let mut sets = UnionFind::<u32>::new(runs.len());
        for rows in row_starts.windows(3) {
            let (mut above, mut below) = (rows[0], rows[1]);
            while above < rows[1] && below < rows[2] {
                let (a, b) = (runs[above], runs[below]);
                if a.start < b.end + reach && b.start < a.end + reach {
                    sets.union(above as u32, below as u32);
                }
                above += usize::from(a.end < b.end);
                below += usize::from(a.end >= b.end);
            }
        }

        let mut cells = Vec::new();
        let mut numbers = vec![None; runs.len()];
        for (run, root) in runs.iter_mut().zip(sets.into_labeling()) {
            run.region = *numbers[root as usize].get_or_insert_with(|| {
                cells.push(0);
                cells.len() as u32 - 1
            }) as usize;
            cells[run.region] += run.cells();
        }
        Self { size: grid.size(), runs, cells, row_starts }
    }

    /// The first, if several tie.
    pub fn largest(&self) -> Option<usize> {
        (0..self.cells.len()).min_by_key(|&region| Reverse(self.cells[region]))
    }

    /// The parts of runs that lie in `rect`, which must be on the map.
    pub fn within(&self, rect: CellRect) -> impl Iterator<Item = Run> {
        (rect.min.y as usize..rect.max.y as usize).flat_map(move |y| {
            let row = &self.runs[self.row_starts[y]..self.row_starts[y + 1]];
            row[row.partition_point(|run| run.end <= rect.min.x)..]
                .iter()
                .map(move |run| Run {
                    start: run.start.max(rect.min.x),
                    end: run.end.min(rect.max.x),
                    ..*run
                })
                .take_while(|run| run.start < run.end)
        })
    }

    /// The runs of each region that none of `parts` lies in.
    pub fn untouched_by(&self, parts: impl Iterator<Item = Run>) -> Vec<Vec<Run>> {
        let mut regions = vec![Some(Vec::new()); self.cells.len()];
        for part in parts {
            regions[part.region] = None;
        }
        for run in &self.runs {
            if let Some(runs) = &mut regions[run.region] {
                runs.push(*run);
            }
        }
        regions.into_iter().flatten().collect()
    }

    /// Turns the `chosen` regions into `cell`.
    pub fn fill(&self, grid: &mut Grid, cell: Cell, chosen: impl Fn(usize) -> bool) {
        for run in self.runs.iter().filter(|run| chosen(run.region)) {
            grid.fill(run.rect(), cell);
        }
    }

    /// An array for [`Run::framed`].
    pub fn framed<T: Clone>(&self, value: T) -> Vec<T> {
        vec![value; framed_stride(self.size) * (self.size.y as usize + 2)]
    }
}

fn push_runs(grid: &Grid, of: Cell, y: i32, runs: &mut Vec<Run>) {
    let width = grid.size().x as i32;
    let (mut open, mut carry) = (None, 0);
    for (index, mask) in masks(0..width) {
        let word = !(grid.row(y)[index] ^ of.word()) & mask;
        let mut changes = word ^ (word << 1 | carry);
        carry = word >> 63;
        while changes != 0 {
            let x = index as i32 * 64 + changes.trailing_zeros() as i32;
            changes &= changes - 1;
            match open.take() {
                Some(start) => runs.push(Run { y, start, end: x, region: 0 }),
                None => open = Some(x),
            }
        }
    }
    runs.extend(open.map(|start| Run { y, start, end: width, region: 0 }));
}
