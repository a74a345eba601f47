//! How much there is of each material.

use crate::recipe::MaterialId;

/// Cubic metres of each material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Volumes(Vec<(MaterialId, f32)>);

impl Volumes {
    /// Each material that there is any of, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, f32)> + Clone {
        self.0.iter().copied()
    }

    /// Of one material.
    pub fn get(&self, material: MaterialId) -> f32 {
        self.iter().find(|&(id, _)| id == material).map_or(0.0, |(_, volume)| volume)
    }

    /// Of all of them.
    pub fn total(&self) -> f32 {
        self.iter().fold(0.0, |total, (_, volume)| total + volume)
    }

    /// Whether there is none of any.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Adds volumes up. Those that are not above zero are passed over.
impl Extend<(MaterialId, f32)> for Volumes {
    fn extend<T: IntoIterator<Item = (MaterialId, f32)>>(&mut self, volumes: T) {
        for (material, volume) in volumes.into_iter().filter(|&(_, volume)| volume > 0.0) {
            match self.0.binary_search_by_key(&material, |&(id, _)| id) {
                Ok(place) => self.0[place].1 += volume,
                Err(place) => self.0.insert(place, (material, volume)),
            }
        }
    }
}

impl FromIterator<(MaterialId, f32)> for Volumes {
    fn from_iter<T: IntoIterator<Item = (MaterialId, f32)>>(volumes: T) -> Self {
        let mut all = Self::default();
        all.extend(volumes);
        all
    }
}

/// A whole number for each material, by id. Sums of these are the same in any order. One that ends
/// below zero counts as none.
#[derive(Default)]
pub(crate) struct Tally(Vec<i64>);

impl Tally {
    #[inline]
    pub fn add(&mut self, material: MaterialId, count: i64) {
        let place = usize::from(material.0);
        if self.0.len() <= place {
            self.0.resize(place + 1, 0);
        }
        self.0[place] += count;
    }

    pub fn merged(mut self, other: Self) -> Self {
        (0..=u8::MAX).map(MaterialId).zip(other.0).for_each(|(material, count)| self.add(material, count));
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, i64)> + Clone {
        (0..=u8::MAX).map(MaterialId).zip(self.0.iter().copied()).filter(|&(_, count)| count > 0)
    }

    pub fn total(&self) -> i64 {
        self.iter().map(|(_, count)| count).sum()
    }

    /// Shares out `volume` as the counts are shared. If nothing was counted, it is all `fallback`.
    pub fn share(&self, volume: f32, fallback: MaterialId) -> Volumes {
        match self.total() as f64 {
            0.0 => [(fallback, volume)].into_iter().collect(),
            total => self.iter().map(|(id, count)| (id, (count as f64 / total) as f32 * volume)).collect(),
        }
    }
}
