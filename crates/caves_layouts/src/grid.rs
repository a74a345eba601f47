use std::{
    fmt::{self, Write},
    ops::Range,
    str::FromStr,
};

use glam::{IVec2, UVec2};

use crate::{BadSetting, CellRect};

/// The four cells that share a side with the origin, in turning order.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// What is at one place in a [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Rock, written `#`.
    Wall,
    /// Open ground, written `.`.
    Floor,
}

impl Cell {
    /// 64 of these, packed.
    pub(crate) fn word(self) -> u64 {
        match self {
            Self::Wall => 0,
            Self::Floor => u64::MAX,
        }
    }
}

/// A map of wall and floor, at one bit a cell. Everything beyond its edge is wall.
///
/// Cell `(x, y)` is in column `x` of row `y`. A grid prints as, and parses from, rows of `#` and `.`,
/// row 0 first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    size: UVec2,
    /// Each row starts a new word. A set bit is floor; bits past the end of a row stay clear.
    pub(crate) words: Vec<u64>,
}

impl Grid {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: u32 = 4096;

    /// Solid wall. Each side is from 1 to [`Self::MAX_SIDE`] cells.
    pub fn new(size: UVec2) -> Result<Self, BadSetting> {
        Self::check_size(size)?;
        Ok(Self::solid(size))
    }

    pub(crate) fn check_size(size: UVec2) -> Result<(), BadSetting> {
        if size.min_element() == 0 || size.max_element() > Self::MAX_SIDE {
            let expected = format!("from 1 to {} each way", Self::MAX_SIDE);
            return Err(BadSetting::new("size", (size.x, size.y), expected));
        }
        Ok(())
    }

    pub(crate) fn solid(size: UVec2) -> Self {
        Self { size, words: vec![0; (size.x.div_ceil(64) * size.y) as usize] }
    }

    /// Columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// All of its cells.
    #[inline]
    pub fn rect(&self) -> CellRect {
        CellRect { min: IVec2::ZERO, max: self.size.as_ivec2() }
    }

    /// Whether the cell is floor.
    #[inline]
    pub fn is_floor(&self, at: IVec2) -> bool {
        self.rect().contains(at) && self.row(at.y)[at.x as usize / 64] >> (at.x % 64) & 1 == 1
    }

    /// How many cells are floor.
    pub fn floor_cells(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Changes one cell, if it is on the map.
    #[inline]
    pub fn set(&mut self, at: IVec2, cell: Cell) {
        if self.rect().contains(at) {
            let word = &mut self.row_mut(at.y)[at.x as usize / 64];
            *word ^= (*word ^ cell.word()) & 1 << (at.x % 64);
        }
    }

    /// Changes the cells of `rect` that are on the map.
    pub fn fill(&mut self, rect: CellRect, cell: Cell) {
        let rect = rect.clipped(self.rect());
        for y in rect.min.y..rect.max.y {
            let row = self.row_mut(y);
            for (index, mask) in masks(rect.min.x..rect.max.x) {
                row[index] ^= (row[index] ^ cell.word()) & mask;
            }
        }
    }

    pub(crate) fn has_floor_in(&self, rect: CellRect) -> bool {
        let rect = rect.clipped(self.rect());
        (rect.min.y..rect.max.y)
            .any(|y| masks(rect.min.x..rect.max.x).any(|(index, mask)| self.row(y)[index] & mask != 0))
    }

    /// Words in a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.size.x.div_ceil(64) as usize
    }

    #[inline]
    pub(crate) fn row(&self, y: i32) -> &[u64] {
        &self.words[y as usize * self.stride()..][..self.stride()]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, y: i32) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[y as usize * stride..][..stride]
    }
}

/// The words of a row that hold `columns`, each with the bits that do.
pub(crate) fn masks(columns: Range<i32>) -> impl Iterator<Item = (usize, u64)> {
    let from = |column: i32| u64::MAX.unbounded_shl(column.max(0) as u32);
    (columns.start / 64..(columns.end + 63) / 64)
        .map(move |word| (word as usize, from(columns.start - word * 64) & !from(columns.end - word * 64)))
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for at in self.rect().cells() {
            f.write_char(if self.is_floor(at) { '.' } else { '#' })?;
            if at.x + 1 == self.size.x as i32 {
                f.write_char('\n')?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid {}\n{self}", self.size)
    }
}

impl FromStr for Grid {
    type Err = BadSetting;

    /// Any white space separates rows.
    fn from_str(text: &str) -> Result<Self, BadSetting> {
        let rows: Vec<_> = text.trim_start_matches('\u{feff}').split_whitespace().collect();
        let width = rows.first().map_or(0, |row| row.chars().count());
        let mut grid = Self::new([width, rows.len()].map(|n| n.try_into().unwrap_or(u32::MAX)).into())?;
        for (y, row) in rows.into_iter().enumerate() {
            if row.len() != width || row.contains(|c| c != '#' && c != '.') {
                return Err(BadSetting::new(&format!("row {y}"), row, format!("{width} of `#` and `.`")));
            }
            for (x, _) in row.match_indices('.') {
                grid.set(IVec2::new(x as i32, y as i32), Cell::Floor);
            }
        }
        Ok(grid)
    }
}
