use glam::UVec2;

use crate::{BadSetting, CellRect, Grid};

/// The size of a map, and the part of it that steps may carve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    size: UVec2,
    border: u32,
}

impl Bounds {
    pub(crate) fn new(size: UVec2, border: u32) -> Result<Self, BadSetting> {
        Grid::check_size(size)?;
        let thickest = (size.min_element() - 1) / 2;
        if border > thickest {
            let expected = format!("at most {thickest} to leave room in a map of size {size}");
            return Err(BadSetting::new("border", border, expected));
        }
        Ok(Self { size, border })
    }

    /// Columns and rows, with the border.
    pub fn size(self) -> UVec2 {
        self.size
    }

    /// The cells inside the border. There is at least one.
    pub fn interior(self) -> CellRect {
        CellRect { min: UVec2::splat(self.border).as_ivec2(), max: (self.size - self.border).as_ivec2() }
    }

    /// An error unless a square of `side` cells fits inside the border.
    pub fn check_fits(self, field: &str, side: u32) -> Result<(), BadSetting> {
        let room = self.interior().size().min_element() as u32;
        if side > room {
            return Err(BadSetting::new(
                field,
                side,
                format!("at most {room} to fit inside the map's border"),
            ));
        }
        Ok(())
    }

    pub(crate) fn check_passage(self, field: &str, width: u32) -> Result<(), BadSetting> {
        BadSetting::unless_within(field, width, 1..=16)?;
        self.check_fits(field, width)
    }
}
