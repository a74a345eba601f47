//! A box of cells, copied out of their chunks so that a flood can run across them.

use fearless_simd::dispatch;
use glam::IVec3;

use super::{
    cell::{Cell, cells_of, index_of},
    cube,
    survey::Survey,
};
use crate::{simd, space::GridBox};

pub(super) struct Window {
    pub area: GridBox,
    /// In the order of `area`. Whatever is not loaded is rock.
    pub cells: Vec<Cell>,
    /// From a cell's index to that of the next along each axis.
    pub strides: [usize; 3],
}

impl Window {
    pub fn new(survey: &Survey, area: GridBox) -> Self {
        dispatch!(simd::level(), _ => Self::read(survey, area))
    }

    #[inline(always)]
    fn read(survey: &Survey, area: GridBox) -> Self {
        let size = area.size().as_usizevec3();
        let cells = vec![Cell::default(); area.count()];
        let mut window = Self { area, cells, strides: [1, size.x, size.x * size.y] };
        for (chunk, site) in survey.sites_over(area) {
            let part = area.overlap(cells_of(chunk));
            let length = part.size().x as usize;
            for first in part.rows() {
                let start = window.index(first);
                site.rock.cells.copy_into(index_of(first), &mut window.cells[start..][..length]);
            }
        }
        window
    }

    /// Turns its outermost cells to rock, so that no run of [steps](Self::step) leaves it.
    pub fn wall_in(&mut self) {
        let (inside, length) = (self.area.grown(-1), self.strides[1]);
        for (first, row) in self.area.rows().zip(self.cells.chunks_mut(length)) {
            (row[0], row[length - 1]) = Default::default();
            if !inside.contains(first + IVec3::X) {
                row.fill(Cell::default());
            }
        }
    }

    /// `cell` must lie in it.
    #[inline(always)]
    pub fn index(&self, cell: IVec3) -> usize {
        let at = (cell - self.area.min).as_usizevec3();
        at.x + at.y * self.strides[1] + at.z * self.strides[2]
    }

    /// The next cell along `axis`, upwards or downwards, if light can pass to it. It must lie in the window.
    #[inline(always)]
    pub fn step(&self, from: usize, axis: usize, is_upwards: bool) -> Option<usize> {
        let to = if is_upwards { from + self.strides[axis] } else { from - self.strides[axis] };
        cube::meets(self.cells[from.min(to)].clear, self.cells[from.max(to)].clear, axis).then_some(to)
    }
}
