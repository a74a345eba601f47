//! Boxes of samples, cells, chunks or sectors.

use glam::IVec3;

use super::ChunkCoord;

/// A box of whole coordinates, both corners included. It is empty if `max` is below `min` on any axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridBox {
    /// The lowest corner.
    pub min: IVec3,
    /// The highest corner.
    pub max: IVec3,
}

impl GridBox {
    /// The box that starts at `min` and has `size` coordinates along each axis.
    #[inline]
    pub fn sized(min: IVec3, size: IVec3) -> Self {
        Self { min, max: min + size - 1 }
    }

    /// The smallest box that holds all of `points`, if there are any.
    #[inline]
    pub(crate) fn round(points: impl Iterator<Item = IVec3>) -> Option<Self> {
        points.map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The number of coordinates along each axis.
    #[inline]
    pub fn size(self) -> IVec3 {
        (self.max - self.min + 1).max(IVec3::ZERO)
    }

    /// The number of coordinates in it, or `usize::MAX` if there are more.
    #[inline]
    pub fn count(self) -> usize {
        let size = (self.max.as_i64vec3() - self.min.as_i64vec3() + 1).to_array();
        size.into_iter().fold(1, |count, n| count.saturating_mul(n.max(0).try_into().unwrap_or(usize::MAX)))
    }

    /// Whether it holds `point`.
    #[inline]
    pub fn contains(self, point: IVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// The box with `margin` added on every side.
    #[must_use]
    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box moved by `step`.
    #[must_use]
    pub fn moved(self, step: IVec3) -> Self {
        Self { min: self.min + step, max: self.max + step }
    }

    /// What both boxes hold.
    #[must_use]
    pub fn overlap(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Every coordinate, x fastest and z slowest.
    pub fn iter(self) -> impl Iterator<Item = IVec3> + Clone {
        let Self { min, max } = self;
        (min.z..=max.z).flat_map(move |z| {
            (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec3::new(x, y, z)))
        })
    }

    /// The first coordinate of each of its rows along x.
    pub(crate) fn rows(self) -> impl Iterator<Item = IVec3> {
        Self { max: self.max.with_x(self.min.x.min(self.max.x)), ..self }.iter()
    }

    /// The cells that have one of these samples as a corner. A cell is named by its lowest sample.
    pub(crate) fn cells_touching(self) -> Self {
        Self { min: self.min - 1, ..self }
    }

    /// The chunks that this box of samples touches.
    pub fn chunks(self) -> impl Iterator<Item = ChunkCoord> + Clone {
        let max = if self.count() == 0 { IVec3::MIN } else { ChunkCoord::of(self.max).0 };
        Self { min: ChunkCoord::of(self.min).0, max }.iter().map(ChunkCoord)
    }

    /// The place of `point` in [`iter`](Self::iter), if the box holds it.
    #[inline]
    pub fn index(self, point: IVec3) -> Option<usize> {
        self.contains(point).then(|| {
            let (at, size) = ((point - self.min).as_usizevec3(), self.size().as_usizevec3());
            (at.z * size.y + at.y) * size.x + at.x
        })
    }

    /// The coordinate at `index` in [`iter`](Self::iter).
    #[inline]
    pub fn at(self, index: usize) -> IVec3 {
        let (size, index) = (self.size(), index as i32);
        self.min + IVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_follow_iteration() {
        let area = GridBox::sized(IVec3::new(-2, 1, 5), IVec3::new(3, 4, 2));
        assert!(area.iter().enumerate().all(|(n, at)| area.index(at) == Some(n) && area.at(n) == at));
    }
}
