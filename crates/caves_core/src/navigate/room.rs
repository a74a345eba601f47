//! Where in a block a ball has room. Lengths are in voxels.

use glam::{IVec3, Vec4};

use super::{
    Nearby,
    block::{lowest, sample_of, spread},
    capsule::{KNOWN_REACH, ball_fits, padded, wall_before},
};
use crate::{
    field::{Chunk, SOLID, STEPS_PER_VOXEL, Voxels, bit_span, row_of, set_bits},
    space::{ChunkCoord, GridBox},
};

/// The places of a block's samples along one axis.
const PLACES: Vec4 = Vec4::new(0.0, 1.0, 2.0, 3.0);

pub(super) struct Ball {
    pub radius: f32,
    /// For each value of rock from [`SOLID`] up, the least whole square of a distance from which the ball clears it.
    clearances: [f32; 128],
}

impl Ball {
    pub fn new(radius: f32) -> Self {
        let clearances = std::array::from_fn(|above_solid| {
            let wall = wall_before(SOLID + above_solid as u8);
            let reach = padded(radius) + wall;
            let mut square = ((reach * reach) as u32).saturating_sub(1) as f32;
            while square.sqrt() - wall < padded(radius) {
                square += 1.0;
            }
            square
        });
        Self { radius, clearances }
    }

    /// The samples of a block where it fits.
    pub fn room(&self, rock: &Nearby, block: IVec3) -> u64 {
        let corner = block * 4;
        let rows = rock.chunk(ChunkCoord::of(corner)).unwrap_or(&Chunk::Rock).dense().samples();
        let mut samples = [[0; 4]; 16];
        for (n, four) in (0..).zip(&mut samples) {
            let row = &rows[row_of(corner + IVec3::new(0, n & 3, n >> 2))];
            four.copy_from_slice(&row[(corner.x & 28) as usize..][..4]);
        }
        let up_to = |most: u8| {
            let eights = samples.as_flattened().as_chunks::<8>().0.iter().rev();
            // The product gathers the lowest bit of each byte into the highest byte.
            let gather = |flags| u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            eights.fold(0, |bits, eight| bits << 8 | gather(eight.map(|sample| u8::from(sample <= most))))
        };
        let air = up_to(SOLID - 1);
        let mut doubtful = air & !spread(!air);
        if self.radius > KNOWN_REACH {
            let clear = if doubtful == 0 { 0 } else { doubtful & !self.too_near_rock(rock, corner) };
            // Room at the middle, which no sample is over 2.6 from, counts for them all. It is a little more
            // lenient, and props are placed by it, so it must stay.
            let is_roomy = || ball_fits(rock, corner.as_vec3() + 1.5, self.radius + 2.6);
            return if air == u64::MAX && clear != air && is_roomy() { air } else { clear };
        }
        let mut bits = up_to((127.5 - self.radius * STEPS_PER_VOXEL) as u8);
        doubtful &= !bits;
        while doubtful != 0 {
            let bit = lowest(doubtful);
            bits |= bit * u64::from(ball_fits(rock, sample_of(block, bit), self.radius));
            doubtful ^= bit;
        }
        bits
    }

    /// The samples of the block at `corner` from which it meets a wall. The square of a distance is a sum over
    /// the axes, so the rock's worst overlap with each is found an axis at a time, and the rock is read only once.
    fn too_near_rock(&self, rock: &Nearby, corner: IVec3) -> u64 {
        let squares = |place: i32| (PLACES - place as f32) * (PLACES - place as f32);
        let around = GridBox::sized(corner, IVec3::splat(4)).grown((padded(self.radius) + 1.0) as i32);
        let mut overlaps = [[Vec4::ZERO; 4]; 4];
        rock.all_parts(around, |dense, part| {
            let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
            let first_x = (part.min.x & !31) - corner.x;
            for z in part.min.z..part.max.z + 1 {
                let mut plane = None;
                for y in part.min.y..part.max.y + 1 {
                    let row = row_of(IVec3::new(0, y, z));
                    let line = set_bits(!dense.air()[row] & span).map(|x| {
                        let above_solid = dense.samples()[row][x as usize] % SOLID;
                        self.clearances[above_solid as usize] - squares(first_x + x as i32)
                    });
                    let Some(line) = line.reduce(Vec4::max) else { continue };
                    let lines = plane.get_or_insert([Vec4::ZERO; 4]).iter_mut();
                    for (worst, square) in lines.zip(squares(y - corner.y).to_array()) {
                        *worst = worst.max(line - square);
                    }
                }
                let Some(plane) = plane else { continue };
                for (lines, square) in overlaps.iter_mut().zip(squares(z - corner.z).to_array()) {
                    lines.iter_mut().zip(plane).for_each(|(worst, line)| *worst = worst.max(line - square));
                }
            }
            true
        });
        let lines = overlaps.as_flattened().iter().rev();
        lines.fold(0, |bits, line| bits << 4 | u64::from(line.cmpgt(Vec4::ZERO).bitmask()))
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;
    use crate::navigate::rockiest::tests::caverns;

    #[test]
    fn a_wide_ball_has_room_where_it_fits_a_sample_at_a_time() {
        let (field, mut rng, mut split_blocks) = (caverns(), Seed(4).rng(), 0);
        let rock = Nearby::new(&field);
        for round in 0..4000 {
            let radius = 1.05 + 6.95 * rng.unit().powi(3);
            // People type round numbers, and those are where two ways of rounding would part.
            let radius = if round % 2 == 0 { (radius * 20.0).round() / 20.0 } else { radius };
            let block = IVec3::from_array([0, -16, 0].map(|least| least + rng.below(16) as i32));
            let is_roomy = ball_fits(&rock, (block * 4).as_vec3() + 1.5, radius + 2.6);
            let fits = |&bit: &u64| is_roomy || ball_fits(&rock, sample_of(block, bit), radius);
            let expected: u64 = (0..64).map(|n| 1 << n).filter(fits).sum();
            assert_eq!(Ball::new(radius).room(&rock, block), expected, "{radius} in {block}");
            split_blocks += usize::from(expected != 0 && expected != u64::MAX);
        }
        assert!(split_blocks > 500, "{split_blocks}");
    }
}
