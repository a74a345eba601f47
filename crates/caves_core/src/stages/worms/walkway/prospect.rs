//! What it would cost to reach a landing from anywhere near, by a walkway that follows the caverns. It is
//! worked out on a coarse grid and with no regard to turns, and leads the search for the true course.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::lie::Lie;
use crate::{
    draft::Draft,
    field::set_bits,
    space::{GridBox, split},
};

/// The side of a cell, in steps of a walkway.
const CELL_STEPS: f32 = 2.0;
/// How many cells the grid reaches past the two ends.
const MARGIN: IVec3 = IVec3::new(6, 3, 6);
/// A long link gets larger cells, and not more than this.
const MOST_CELLS: usize = 32_768;
/// The toll of a cell whose middle has no room for the player. A course may still pass through part of it.
const BLOCKED: f32 = 8.0;

pub(super) struct Prospect {
    /// The middle of cell zero.
    goal: Vec3,
    /// From one cell to the next above and beside it is the steepest that a walkway may be.
    cell_size: Vec3,
    /// With a layer all round that is never entered, so that every other cell has all its neighbours.
    cells: GridBox,
    /// In metres, as if along the floor of a cavern.
    costs: Vec<f32>,
}

impl Prospect {
    /// `start` and `goal` are points of floor.
    pub fn new(draft: &Draft, start: Vec3, goal: Vec3) -> Self {
        let cell_size = Vec3::new(1.0, draft.gauge.grade, 1.0) * CELL_STEPS * draft.gauge.step;
        let mut prospect =
            Self { goal, cell_size, cells: GridBox::sized(IVec3::ZERO, IVec3::ONE), costs: Vec::new() };
        loop {
            let (far, [min, max]) =
                (prospect.cell(start), <[Vec3; 2]>::from(draft.bounds()).map(|at| prospect.cell(at)));
            let near = GridBox { min: far.min(IVec3::ZERO) - MARGIN, max: far.max(IVec3::ZERO) + MARGIN };
            prospect.cells =
                near.overlap(GridBox { min: min.min(IVec3::ZERO), max: max.max(IVec3::ZERO) }).grown(1);
            if prospect.cells.count() <= MOST_CELLS {
                break;
            }
            prospect.cell_size *= 1.25;
        }
        prospect.spread(&prospect.tolls(draft));
        prospect
    }

    /// What is left to pay from `floor`. Past the grid, it is as much as at the edge and more.
    pub fn cost(&self, floor: Vec3) -> f32 {
        let (cell, inner) = (self.cell(floor), self.cells.grown(-1));
        let nearest = cell.clamp(inner.min, inner.max);
        let beyond = (cell - nearest).abs().max_element() as f32 * self.cell_size.x * BLOCKED;
        self.costs[self.cells.index(nearest).expect("it was clamped")] + beyond
    }

    fn cell(&self, floor: Vec3) -> IVec3 {
        split((floor - self.goal) / self.cell_size + 0.5).0
    }

    fn tolls(&self, draft: &Draft) -> Vec<f32> {
        let (inner, half) = (self.cells.grown(-1), self.cell_size.y / 2.0);
        let toll = |cell: IVec3| {
            let floor = self.goal + cell.as_vec3() * self.cell_size;
            if !inner.contains(cell) {
                return f32::INFINITY;
            } else if !draft.bounds.has_room_for(&draft.player, draft.gauge.player_on(floor)) {
                return BLOCKED;
            }
            let lie = Lie::at(draft, floor);
            lie.toll(draft, lie.ground.filter(|ground| (ground - floor.y).abs() <= half).unwrap_or(floor.y))
        };
        (0..self.cells.count())
            .into_par_iter()
            .with_min_len(256)
            .map(|index| toll(self.cells.at(index)))
            .collect()
    }

    /// Dijkstra's algorithm, outwards from the goal.
    fn spread(&mut self, tolls: &[f32]) {
        let size = self.cells.size();
        let steps =
            GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter().filter(|step| step.x != 0 || step.z != 0);
        let steps: Vec<(isize, f32)> = steps
            .map(|step| {
                let offset = (step.z * size.y + step.y) * size.x + step.x;
                (offset as isize, step.with_y(0).as_vec3().length() * self.cell_size.x)
            })
            .collect();
        let goal = self.cells.index(IVec3::ZERO).expect("the grid is round the goal");
        self.costs = vec![f32::MAX; tolls.len()];
        self.costs[goal] = 0.0;
        // The bits of a positive float sort as it does.
        let mut open = BinaryHeap::from([Reverse(goal as u64)]);
        while let Some(Reverse(key)) = open.pop() {
            let (cost, index) = (f32::from_bits((key >> 32) as u32), key as u32 as usize);
            if cost > self.costs[index] {
                continue;
            }
            // Which neighbours gain cannot be predicted, so they are noted with no branch.
            let (mut offers, mut gains, toll) = ([0.0; 24], 0, tolls[index]);
            for (n, (offer, &(offset, length))) in offers.iter_mut().zip(&steps).enumerate() {
                let next = index.wrapping_add_signed(offset);
                *offer = cost + length * (1.0 + 0.5 * (toll + tolls[next]));
                gains |= u32::from(*offer < self.costs[next]) << n;
            }
            for n in set_bits(gains).map(|n| n as usize) {
                let next = index.wrapping_add_signed(steps[n].0);
                self.costs[next] = offers[n];
                open.push(Reverse(u64::from(offers[n].to_bits()) << 32 | next as u64));
            }
        }
    }
}
