//! A tile's light between its cells, at a vector of points at a time.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::{
    PackedLight,
    cell::{CELL_SIZE, Cell},
    tile::{Array, MARGIN, STRIDES, Tile},
};
use crate::space::LANES;

/// Places and samples, counted in voxels from the corner of a tile's chunk, with a vector for each axis.
pub(super) struct Spots<S: Simd> {
    pub points: [f32x16<S>; 3],
    /// Two samples for each point, less than one from it along each axis. It has the light of the first that is air.
    pub samples: [[i32x16<S>; 3]; 2],
}

/// Where a sample lies.
#[derive(Default)]
struct Homes {
    /// The index of its cell.
    cells: [i32; LANES],
    /// Which corner of that it is.
    corners: [i32; LANES],
    /// Which of the eight cells round its point that is.
    numbers: [i32; LANES],
}

/// Gives `take` the light at each of the first `count` spots, or `None` if neither sample is air. Of the eight cells
/// round a point, only those that air joins to its sample count.
#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    tile: &Tile<impl Array<Cell>, impl Array<PackedLight>, impl Array<u8>>,
    spots: Spots<S>,
    count: usize,
    mut take: impl FnMut(usize, Option<PackedLight>),
) {
    let zero = i32x16::splat(simd, 0);
    let (mut start, mut first, mut along) = (zero, [zero; 3], spots.points);
    for axis in 0..3 {
        // A cell's middle is half a voxel past its first sample. The margin makes this positive.
        let place = (spots.points[axis] - 0.5) * (1.0 / CELL_SIZE as f32) + MARGIN as f32;
        first[axis] = place.to_int();
        along[axis] = place - first[axis].to_float::<f32x16<S>>();
        start += first[axis] * STRIDES[axis];
    }
    let mut homes = [Homes::default(), Homes::default()];
    for (homes, sample) in homes.iter_mut().zip(&spots.samples) {
        let (mut cells, mut corners, mut numbers) = (zero, zero, zero);
        for axis in 0..3 {
            let cell = (sample[axis] >> 1) + MARGIN;
            cells += cell * STRIDES[axis];
            corners |= (sample[axis] & 1) << axis as u32;
            numbers |= ((cell - first[axis]) & 1) << axis as u32;
        }
        cells.store_array(&mut homes.cells);
        corners.store_array(&mut homes.corners);
        numbers.store_array(&mut homes.numbers);
    }

    let (mut starts, mut joined, mut is_air) = ([0; LANES], [0; LANES], [false; LANES]);
    start.store_array(&mut starts);
    for n in 0..count.min(LANES) {
        let is_rock = tile.cells[homes[0].cells[n] as usize].air >> homes[0].corners[n] & 1 == 0;
        let home = &homes[usize::from(is_rock)];
        let cell = tile.cells[home.cells[n] as usize];
        is_air[n] = cell.air >> home.corners[n] & 1 == 1;
        if cell.clear >> home.corners[n] & 1 == 1 {
            joined[n] = tile.joined(starts[n] as usize, 1 << home.numbers[n]).into();
        }
    }
    let shares = shares(simd, along, i32x16::load_array_ref(simd, &joined));
    for n in 0..count.min(LANES) {
        take(
            n,
            match joined[n] {
                0 => is_air[n].then_some(PackedLight::default()),
                _ => Some(tile.blend(
                    starts[n] as usize,
                    #[inline(always)]
                    |number| shares[number][n] as u32,
                )),
            },
        );
    }
}

/// How much each of eight cells counts, of 256, for points that lie so far `along` from the first.
#[inline(always)]
fn shares<S: Simd>(simd: S, along: [f32x16<S>; 3], joined: i32x16<S>) -> [[i32; LANES]; 8] {
    let sides = [[-along[0] + 1.0, along[0]], [-along[1] + 1.0, along[1]], [-along[2] + 1.0, along[2]]];
    let mut total = f32x16::splat(simd, f32::MIN_POSITIVE.sqrt());
    let mut so_far = [total; 8];
    for (number, so_far) in so_far.iter_mut().enumerate() {
        let counts = ((joined >> number as u32) & 1).to_float::<f32x16<S>>();
        total += sides[0][number & 1] * sides[1][number >> 1 & 1] * sides[2][number >> 2] * counts;
        *so_far = total;
    }
    // Rounding the running total makes the shares add up to just 256.
    let (scale, mut given, mut shares) =
        (f32x16::splat(simd, 256.0) / total, i32x16::splat(simd, 0), [[0; LANES]; 8]);
    for (share, so_far) in shares.iter_mut().zip(so_far) {
        let rounded: i32x16<S> = (so_far * scale + 0.5).to_int();
        (rounded - given).store_array(share);
        given = rounded;
    }
    shares
}
