use glam::IVec2;

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellRect {
    /// Its first column and row.
    pub min: IVec2,
    /// One past its last column and row.
    pub max: IVec2,
}

impl CellRect {
    /// The rectangle of `size` cells whose first is `min`.
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min.saturating_add(size) }
    }

    /// Columns and rows.
    pub fn size(self) -> IVec2 {
        self.max.saturating_sub(self.min).max(IVec2::ZERO)
    }

    /// The middle cell, rounding up.
    pub fn center(self) -> IVec2 {
        self.min + self.size() / 2
    }

    /// Whether `cell` is one of its cells.
    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    pub(crate) fn grown(self, cells: i32) -> Self {
        Self { min: self.min - cells, max: self.max + cells }
    }

    /// The part within `outer`. Even when that is empty, its corners lie in `outer` and in order.
    pub(crate) fn clipped(self, outer: Self) -> Self {
        let min = self.min.clamp(outer.min, outer.max);
        Self { min, max: self.max.clamp(min, outer.max) }
    }
}
