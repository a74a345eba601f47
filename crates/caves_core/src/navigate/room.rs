//! Where in a block a ball has room. Lengths are in voxels.

use glam::IVec3;

use super::{
    Nearby,
    block::{lowest, sample_of, spread},
    capsule::{KNOWN_REACH, ball_fits},
};
use crate::{
    field::{Chunk, SOLID, STEPS_PER_VOXEL, Voxels, row_of},
    space::ChunkCoord,
};

/// The samples of a block where a ball fits.
pub(super) fn room(rock: &Nearby, radius: f32, block: IVec3) -> u64 {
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
    let sure = if radius <= KNOWN_REACH {
        up_to((127.5 - radius * STEPS_PER_VOXEL) as u8)
    } else {
        // No sample of a block is further than this from its middle.
        air * u64::from(ball_fits(rock, corner.as_vec3() + 1.5, radius + 2.6))
    };
    let (mut bits, mut doubtful) = (sure, air & !sure & !spread(!air));
    while doubtful != 0 {
        let bit = lowest(doubtful);
        bits |= bit * u64::from(ball_fits(rock, sample_of(block, bit), radius));
        doubtful ^= bit;
    }
    bits
}
