//! Daylight. It falls straight down as far as it can, and fades with the way through the air from there.

use std::array;

use glam::IVec3;

use super::{
    cell::{Cells, SIDE, cells_of, index_of},
    cube,
    survey::{Site, Survey},
    window::Window,
};
use crate::{
    space::{ChunkCoord, GridBox, picked},
    store::Store,
};

/// How far it spreads, in cells.
pub(super) const DAYLIGHT_REACH: i32 = 24;
/// The lengths of a step through a face of a cell, and of one past an edge.
const STRAIGHT: u8 = 2;
const DIAGONAL: u8 = 3;
/// The length of the way at whose end none is left.
const DARK: u8 = DAYLIGHT_REACH as u8 * STRAIGHT;

/// For each column of a chunk's cells, how many from the top have only air above them.
#[derive(PartialEq)]
pub(super) struct Sunlit([[u8; SIDE as usize]; SIDE as usize]);

impl Sunlit {
    /// `None` if no cell of the chunk has.
    pub fn new(store: &Store, chunk: ChunkCoord, cells: &Cells, above: Option<&Site>) -> Option<Self> {
        let is_top = chunk.samples().max.y == store.generator.samples().max.y;
        let is_outdoors = is_top && store.locate(chunk)?.0.bounds.sky.is_some();
        let above = above.filter(|site| site.sunlit.is_some());
        if !is_outdoors && above.is_none() {
            return None;
        }
        let cells = cells.spread();
        let depth = |x: usize, z: usize| {
            let at = |y| IVec3::new(x as i32, y, z as i32);
            let mut over = match above {
                Some(site) if site.is_sunlit(at(0)) => site.rock.cells[index_of(at(0))].clear,
                _ if is_outdoors => u8::MAX,
                _ => 0,
            };
            let column = (0..SIDE).rev().map(|y| cells[index_of(at(y))].clear);
            column.take_while(|&clear| cube::meets(clear, std::mem::replace(&mut over, clear), 1)).count()
                as u8
        };
        let depths = array::from_fn(|z| array::from_fn(|x| depth(x, z)));
        depths.as_flattened().iter().any(|&depth| depth > 0).then_some(Self(depths))
    }

    /// `cell` may be given in any frame that is aligned to chunks.
    #[inline(always)]
    pub fn has(&self, cell: IVec3) -> bool {
        let at = cell & (SIDE - 1);
        SIDE - at.y <= i32::from(self.0[at.z as usize][at.x as usize])
    }
}

/// The daylight in each of the `target` cells, from 0 to 1.
pub(super) fn daylight(survey: &Survey, target: GridBox) -> Vec<f32> {
    if !survey.has_sky_near(target) {
        return vec![0.0; target.count()];
    }
    // Only the shade needs a flood, and outdoors there is little or none.
    let shade = survey.sites_over(target).filter_map(|(chunk, site)| {
        let is_shaded = |&cell: &IVec3| !site.is_sunlit(cell) && site.rock.cells[index_of(cell)].clear != 0;
        GridBox::round(target.overlap(cells_of(chunk)).iter().filter(is_shaded))
    });
    let near = shade.reduce(GridBox::union).map_or(target, |shade| shade.grown(DAYLIGHT_REACH).union(target));
    let mut window = Window::new(survey, near.grown(1));
    window.wall_in();
    let mut lengths = vec![DARK; window.cells.len()];
    for (chunk, site) in survey.sites_over(near).filter(|(_, site)| site.sunlit.is_some()) {
        let part = near.overlap(cells_of(chunk));
        for first in part.rows() {
            let row = &mut lengths[window.index(first)..][..part.size().x as usize];
            for (length, x) in row.iter_mut().zip(first.x..) {
                *length = if site.is_sunlit(first.with_x(x)) { 0 } else { DARK };
            }
        }
    }
    spread(&window, &mut lengths);
    target
        .iter()
        .map(|cell| daylight_after(f32::from(lengths[window.index(cell)]) / f32::from(STRAIGHT)))
        .collect()
}

/// The share that is left so many cells from the sunlight, up to [`DAYLIGHT_REACH`].
#[inline]
pub(crate) fn daylight_after(cells: f32) -> f32 {
    (1.0 - cells / DAYLIGHT_REACH as f32).powi(4)
}

/// Lowers each of `lengths` to that of the shortest way from a cell that has 0.
fn spread(window: &Window, lengths: &mut [u8]) {
    let mut queues = vec![Vec::new(); DARK.into()];
    // Of the open sky, which is most of the air, only the cells beside the shade need a visit.
    for index in picked(lengths.len(), |it| (window.cells[it].clear != 0) & (lengths[it] == DARK)) {
        let index = index as usize;
        if window.strides.iter().any(|stride| lengths[index - stride].min(lengths[index + stride]) == 0) {
            let beside = (0..6).filter_map(|face| window.step(index, face / 2, face % 2 == 1));
            beside.filter(|&next| lengths[next] == 0).for_each(|next| queues[0].push(next));
        }
    }
    for length in 0..DARK {
        for index in std::mem::take(&mut queues[usize::from(length)]) {
            each_neighbor(window, index, |next, step| {
                if length + step < lengths[next] {
                    lengths[next] = length + step;
                    queues[usize::from(length + step)].push(next);
                }
            });
        }
    }
}

/// Visits the cells that light reaches through one face or two, with the length of the step.
#[inline(always)]
fn each_neighbor(window: &Window, index: usize, mut visit: impl FnMut(usize, u8)) {
    for face in 0..6 {
        let Some(next) = window.step(index, face / 2, face % 2 == 1) else { continue };
        visit(next, STRAIGHT);
        for turn in (2..6).map(|turn| ((face & 6) + turn) % 6) {
            if let Some(round) = window.step(next, turn / 2, turn % 2 == 1) {
                visit(round, DIAGONAL);
            }
        }
    }
}
