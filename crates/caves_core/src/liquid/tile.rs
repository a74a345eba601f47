//! A bit for each sample of one level layer of a chunk.

use std::{
    array,
    ops::{BitAnd, BitOr, Not},
};

use glam::IVec3;

use crate::{
    field::{Mask, Voxels, set_bits},
    space::{ChunkCoord, GridBox},
};

/// Names a tile by its layer of samples and its column of chunks. Lower layers sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TileKey {
    pub y: i32,
    pub z: i32,
    pub x: i32,
}

impl TileKey {
    pub fn of(sample: IVec3) -> Self {
        Self { y: sample.y, z: sample.z >> 5, x: sample.x >> 5 }
    }

    pub fn moved(self, x: i32, y: i32, z: i32) -> Self {
        Self { y: self.y + y, z: self.z + z, x: self.x + x }
    }

    pub fn chunk(self) -> ChunkCoord {
        ChunkCoord::new(self.x, self.y >> 5, self.z)
    }

    pub fn samples(self) -> GridBox {
        GridBox::sized(IVec3::new(self.x << 5, self.y, self.z << 5), IVec3::new(32, 1, 32))
    }
}

/// Bit x of word z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tile(pub [u32; 32]);

impl Tile {
    pub const EMPTY: Self = Self([0; 32]);

    /// The tile with just this sample.
    pub fn of(sample: IVec3) -> Self {
        let mut tile = Self::EMPTY;
        tile.0[(sample.z & 31) as usize] = 1 << (sample.x & 31);
        tile
    }

    /// Layer `y` of a chunk's mask.
    pub fn layer(mask: &Mask, y: i32) -> Self {
        Self(array::from_fn(|z| mask[z << 5 | (y & 31) as usize]))
    }

    pub fn air(voxels: &(impl Voxels + ?Sized), key: TileKey) -> Self {
        voxels.chunk(key.chunk()).map_or(Self::EMPTY, |chunk| Self::layer(chunk.dense().air(), key.y))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|row| row.count_ones()).sum::<u32>().into()
    }

    pub fn has(&self, sample: IVec3) -> bool {
        self.0[(sample.z & 31) as usize] >> (sample.x & 31) & 1 == 1
    }

    pub fn samples(self, key: TileKey) -> impl Iterator<Item = IVec3> {
        let corner = key.samples().min;
        (0..)
            .zip(self.0)
            .flat_map(move |(z, row)| set_bits(row).map(move |x| corner + IVec3::new(x as i32, 0, z)))
    }

    /// The box round its samples. It must have some.
    pub fn bounds(&self, key: TileKey) -> GridBox {
        let columns = self.0.iter().fold(0, |any, row| any | row);
        let rows = (0..32).fold(0, |any, z| any | u32::from(self.0[z] != 0) << z);
        let at = |x: u32, z: u32| key.samples().min + IVec3::new(x as i32, 0, z as i32);
        GridBox {
            min: at(columns.trailing_zeros(), rows.trailing_zeros()),
            max: at(columns.ilog2(), rows.ilog2()),
        }
    }

    /// Its samples, and those beside them in the same tile.
    pub fn widened(&self) -> Self {
        let row = |z: usize| self.0.get(z).copied().unwrap_or(0);
        Self(array::from_fn(|z| row(z) | row(z) << 1 | row(z) >> 1 | row(z.wrapping_sub(1)) | row(z + 1)))
    }

    /// The samples that touch its own, in each of the six tiles round `key`.
    pub fn beyond(&self, key: TileKey) -> [(TileKey, Self); 6] {
        let (mut before, mut after) = (Self::EMPTY, Self::EMPTY);
        (before.0[31], after.0[0]) = (self.0[0], self.0[31]);
        [
            (key.moved(-1, 0, 0), Self(self.0.map(|row| row << 31))),
            (key.moved(1, 0, 0), Self(self.0.map(|row| row >> 31))),
            (key.moved(0, 0, -1), before),
            (key.moved(0, 0, 1), after),
            (key.moved(0, -1, 0), *self),
            (key.moved(0, 1, 0), *self),
        ]
    }

    /// All of `open` that is joined to its samples.
    pub fn flooded(self, open: Self) -> Self {
        let mut rows: [u32; 32] = array::from_fn(|z| flooded_row(self.0[z] & open.0[z], open.0[z]));
        loop {
            let before = rows;
            for (from, z) in (0..31).map(|z| (z, z + 1)).chain((0..31).rev().map(|z| (z + 1, z))) {
                let fresh = rows[from] & open.0[z] & !rows[z];
                if fresh != 0 {
                    rows[z] |= flooded_row(fresh, open.0[z]);
                }
            }
            if rows == before {
                return Self(rows);
            }
        }
    }
}

/// The runs of `open` that hold any of `seeds`. Each round reaches twice as far as the last.
#[inline(always)]
fn flooded_row(mut seeds: u32, open: u32) -> u32 {
    let (mut up, mut down) = (open, open);
    for step in [1, 2, 4, 8, 16] {
        seeds |= seeds << step & up | seeds >> step & down;
        (up, down) = (up & up << step, down & down >> step);
    }
    seeds
}

impl BitAnd for Tile {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|z| self.0[z] & other.0[z]))
    }
}

impl BitOr for Tile {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|z| self.0[z] | other.0[z]))
    }
}

impl Not for Tile {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;

    #[test]
    fn a_flood_is_widening_again_and_again() {
        let mut rng = Seed(4).rng();
        for _ in 0..300 {
            let share = rng.between(0.4, 1.0);
            let open = Tile([(); 32].map(|_| (0..32).map(|x| u32::from(rng.chance(share)) << x).sum()));
            let seed = Tile::of(IVec3::new(rng.within(0..=31), 0, rng.within(0..=31)));
            assert_eq!(seed.flooded(open), (0..1024).fold(seed & open, |found, _| found.widened() & open));
        }
    }
}
