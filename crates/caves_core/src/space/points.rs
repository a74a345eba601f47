//! Scattered points, laid out for vectors.

use glam::Vec3;

/// Points are worked on this many at a time.
pub(crate) const LANES: usize = 16;

/// An array for each axis. Each is filled up to a whole number of [`LANES`] with copies of the last point.
pub(crate) struct Points {
    axes: [Vec<f32>; 3],
    count: usize,
}

impl Points {
    #[inline(always)]
    pub fn new(count: usize, point: impl Fn(usize) -> Vec3) -> Self {
        let mut axes = [(); 3].map(|()| vec![0.0; count.next_multiple_of(LANES)]);
        let [xs, ys, zs] = &mut axes;
        for (n, ((x, y), z)) in xs.iter_mut().zip(ys).zip(zs).enumerate() {
            [*x, *y, *z] = point(n.min(count - 1)).to_array();
        }
        Self { axes, count }
    }

    pub fn of(points: &[Vec3]) -> Self {
        Self::new(points.len(), |n| points[n])
    }

    /// Without the copies.
    pub fn count(&self) -> usize {
        self.count
    }

    /// With the copies.
    #[inline(always)]
    pub fn axes(&self) -> [&[f32]; 3] {
        let [xs, ys, zs] = &self.axes;
        [xs, &ys[..xs.len()], &zs[..xs.len()]]
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Vec3 {
        Vec3::new(self.axes[0][index], self.axes[1][index], self.axes[2][index])
    }

    /// What `measure` gives for each, copies too, in a loop that vectorises if that has no branch.
    #[inline(always)]
    pub fn map(&self, measure: impl Fn(Vec3) -> f32) -> Vec<f32> {
        let ([xs, ys, zs], mut values) = (self.axes(), vec![0.0; self.axes[0].len()]);
        for n in 0..values.len().min(xs.len()) {
            values[n] = measure(Vec3::new(xs[n], ys[n], zs[n]));
        }
        values
    }
}

/// The numbers below `count` that `is_wanted` picks. It has no branch to mispredict.
#[inline(always)]
pub(crate) fn picked(count: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<u32> {
    let (mut found, mut length) = (vec![0; count + 1], 0);
    for n in 0..count {
        found[length] = n as u32;
        length += usize::from(is_wanted(n));
    }
    found.truncate(length);
    found
}
