use glam::IVec2;

use crate::{Bounds, Cell, CellRect, Grid, playback::Recorder};

/// The map while [`Step`](crate::Step)s work on it. Changes to the border are ignored.
#[derive(Debug)]
pub struct Canvas {
    bounds: Bounds,
    pub(crate) grid: Grid,
    /// Each room is the cells of some rectangles.
    pub(crate) rooms: Vec<Vec<CellRect>>,
    pub(crate) recorder: Option<Recorder>,
}

impl Canvas {
    pub(crate) fn new(bounds: Bounds) -> Self {
        Self { bounds, grid: Grid::solid(bounds.size()), rooms: Vec::new(), recorder: None }
    }

    /// The map's size, and the part that can be changed.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The map so far.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Changes one cell.
    #[inline]
    pub fn set(&mut self, at: IVec2, cell: Cell) {
        if self.bounds.interior().contains(at) {
            self.grid.set(at, cell);
        }
    }

    /// Changes a rectangle of cells.
    pub fn fill(&mut self, rect: CellRect, cell: Cell) {
        self.grid.fill(rect.clipped(self.bounds.interior()), cell);
    }

    /// Carves a rectangle, and lists what later steps leave of it in [`Layout::rooms`](crate::Layout).
    pub fn carve_room(&mut self, rect: CellRect) {
        self.fill(rect, Cell::Floor);
        self.rooms.push(vec![rect.clipped(self.bounds.interior())]);
    }

    /// Carves a straight passage along which a square of `width` cells can slide, side to side and
    /// never corner to corner. Beside the border it shifts inwards, so it keeps its width.
    pub fn carve_passage(&mut self, from: IVec2, to: IVec2, width: u32) {
        let interior = self.bounds.interior();
        let brush = IVec2::splat(width.min(Grid::MAX_SIDE) as i32).min(interior.size());
        let [mut at, to] = [from, to].map(|end| end.clamp(interior.min, interior.max - 1));
        let (length, heading) = ((to - at).abs(), (to - at).signum());
        let mut drift = length.y - length.x;
        loop {
            let corner = (at - brush / 2).clamp(interior.min, interior.max - brush);
            self.grid.fill(CellRect::new(corner, brush), Cell::Floor);
            if at == to {
                return;
            }
            if drift < 0 {
                at.x += heading.x;
                drift += 2 * length.y;
            } else {
                at.y += heading.y;
                drift -= 2 * length.x;
            }
        }
    }

    /// Carves an L-shaped corridor, `width` cells wide, that starts along a row if `row_first`.
    pub fn carve_corridor(&mut self, from: IVec2, to: IVec2, width: u32, row_first: bool) {
        let bend = if row_first { from.with_x(to.x) } else { from.with_y(to.y) };
        self.carve_passage(from, bend, width);
        self.carve_passage(bend, to, width);
    }

    /// Says that this step has `done` so much of its `total` work, in any unit, so that a
    /// [`Playback`](crate::Playback) can show the map as it is now. Cheap enough to call for each cell.
    #[inline]
    pub fn progress(&mut self, done: usize, total: usize) {
        if let Some(recorder) = &mut self.recorder {
            recorder.progress(&self.grid, done, total);
        }
    }
}
