use caves_seed::Rng;
use glam::{IVec2, Vec2Swizzles};
use serde::{Deserialize, Serialize};

use crate::{BadSetting, Bounds, Canvas, Cell, CellRect, Step};

/// One winding tunnel from border to border, carved a slice at a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tunnel {
    /// The way it runs.
    pub heading: Heading,
    /// The narrowest slice, in cells: at least 1.
    pub min_width: u32,
    /// The widest slice, in cells: from `min_width` to the room inside the border.
    pub max_width: u32,
    /// The chance, from 0 to 1, that a slice is one or two cells wider or narrower than the last.
    pub roughness: f32,
    /// The chance, from 0 to 1, that a slice shifts sideways.
    pub curviness: f32,
    /// The largest shift, from 0 to 4096 cells. A shift is cut short so that two slices always share
    /// half of `min_width`, rounded up.
    pub max_path_change: u32,
}

/// The way a [`Tunnel`] runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Heading {
    /// From the first row to the last.
    #[default]
    Down,
    /// From the first column to the last.
    Across,
}

impl Default for Tunnel {
    fn default() -> Self {
        Self {
            heading: Heading::Down,
            min_width: 3,
            max_width: 9,
            roughness: 0.5,
            curviness: 0.6,
            max_path_change: 2,
        }
    }
}

impl Heading {
    /// Swaps between map coordinates and (sideways, forwards), either way.
    fn orient(self, rect: CellRect) -> CellRect {
        match self {
            Self::Down => rect,
            Self::Across => CellRect { min: rect.min.yx(), max: rect.max.yx() },
        }
    }
}

impl Step for Tunnel {
    fn validate(&self, bounds: Bounds) -> Result<(), BadSetting> {
        let room = self.heading.orient(bounds.interior()).size().x as u32;
        BadSetting::unless_within("min_width", self.min_width, 1..=room)?;
        BadSetting::unless_within("max_width", self.max_width, self.min_width..=room)?;
        BadSetting::unless_within("roughness", self.roughness, 0.0..=1.0)?;
        BadSetting::unless_within("curviness", self.curviness, 0.0..=1.0)?;
        BadSetting::unless_within("max_path_change", self.max_path_change, 0..=4096)
    }

    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let area = self.heading.orient(canvas.bounds().interior());
        let [narrowest, widest, shift] =
            [self.min_width, self.max_width, self.max_path_change].map(|n| n as i32);
        let shared = (narrowest + 1) / 2;
        let mut width = (narrowest + widest) / 2;
        let mut left = area.center().x - width / 2;
        for (done, y) in (area.min.y..area.max.y).enumerate() {
            canvas.fill(
                self.heading.orient(CellRect::new(IVec2::new(left, y), IVec2::new(width, 1))),
                Cell::Floor,
            );
            canvas.progress(done + 1, area.size().y as usize);

            let (right, mut middle) = (left + width, left + width / 2);
            if rng.chance(self.roughness) {
                width = (width + [-2, -1, 1, 2][rng.below(4)]).clamp(narrowest, widest);
            }
            if rng.chance(self.curviness) {
                middle += rng.within(-shift..=shift);
            }
            left = (middle - width / 2)
                .clamp(left + shared - width, right - shared)
                .clamp(area.min.x, area.max.x - width);
        }
    }
}
