//! Sets of the corners of a 2³ cube, a bit for each: x counts 1, y counts 2 and z counts 4.

use std::{array, sync::LazyLock};

use glam::IVec3;

/// The corners on the low side of each axis.
const LOW: [u8; 3] = [0x55, 0x33, 0x0f];

/// The bit of `point` in the cube that holds it. Cubes start at even coordinates.
#[inline(always)]
pub(super) fn bit_of(point: IVec3) -> u8 {
    1 << (point.x & 1 | (point.y & 1) << 1 | (point.z & 1) << 2)
}

/// Where corner `number` lies in its cube.
#[inline(always)]
pub(super) fn corner(number: u32) -> IVec3 {
    IVec3::new(number as i32 & 1, number as i32 >> 1 & 1, number as i32 >> 2)
}

/// Whether two cubes that follow each other along `axis` have corners that face each other.
#[inline(always)]
pub(super) fn meets(low: u8, high: u8, axis: usize) -> bool {
    low >> (1 << axis) & LOW[axis] & high != 0
}

/// Of a 2³ block of `cubes`, those that `seed` reaches by way of cubes that [meet](meets).
#[inline(always)]
pub(super) fn joined(seed: u8, cubes: [u8; 8]) -> u8 {
    let links = |axis: usize| {
        (0..8).fold(0, |links, n| links | u8::from(meets(cubes[n], cubes[n | 1 << axis], axis)) << n)
    };
    spread(seed, [links(0), links(1), links(2)])
}

/// Those of `corners` that `seed` reaches by way of others of them.
fn body(seed: u8, corners: u8) -> u8 {
    spread(seed, [0, 1, 2].map(|axis| corners & corners >> (1 << axis)))
}

/// For each set of corners, the largest of them that edges join.
pub(super) static LARGEST_BODIES: LazyLock<[u8; 256]> =
    LazyLock::new(|| array::from_fn(|set| largest_body(set as u8)));

fn largest_body(mut corners: u8) -> u8 {
    let mut largest = 0u8;
    while corners.count_ones() > largest.count_ones() {
        let found = body(1 << corners.trailing_zeros(), corners);
        largest = std::cmp::max_by_key(found, largest, |body| body.count_ones());
        corners &= !found;
    }
    largest
}

/// The corners that `seed` reaches. For each axis, `links` has those that are joined to the next along it.
#[inline(always)]
fn spread(mut seed: u8, links: [u8; 3]) -> u8 {
    loop {
        let before = seed;
        for axis in 0..3 {
            let (edges, shift) = (links[axis] & LOW[axis], 1 << axis);
            seed |= (seed & edges) << shift | seed >> shift & edges;
        }
        if seed == before {
            return seed;
        }
    }
}
