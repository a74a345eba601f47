//! The scallops and ribs of water-worn walls. They are a few waves that repeat with each chunk, so one small
//! table serves every wall, at a fraction of the cost of noise.

use std::f32::consts::TAU;

use caves_seed::Seed;
use glam::{IVec3, Vec2};

use crate::field::{ROWS, offset_of};

/// How many waves there are of each kind, the most cycles they make across a chunk and up it, and their weight.
const SWELLS: (usize, [i32; 2], f32) = (8, [3, 3], 0.055);
const SCALLOPS: (usize, [i32; 2], f32) = (14, [8, 8], 0.032);
/// Ribs are nearly level, as beds and old water lines are.
const RIBS: (usize, [i32; 2], f32) = (7, [1, 10], 0.06);

pub(super) struct Relief {
    /// How deeply the rock is eaten at each sample of a chunk, from 0 to 1.
    pub rows: Vec<[f32; 32]>,
    /// How a canyon leans at each height in a chunk, along x and z, from -1 to 1.
    pub leans: [Vec2; 32],
}

impl Relief {
    pub fn new(seed: Seed) -> Self {
        let turns: [(f32, f32); 32] = std::array::from_fn(|n| libm::sincosf(n as f32 * TAU / 32.0));
        let turn = |steps: i32| turns[(steps & 31) as usize];
        let (mut rng, mut rows) = (seed.rng(), vec![[0.5; 32]; ROWS]);
        for (count, [across, up], weight) in [SWELLS, SCALLOPS, RIBS] {
            for _ in 0..count {
                let [x, z] = [(); 2].map(|()| rng.within(-across..=across));
                let (cycles, phase) = (IVec3::new(x, rng.within(up / 3..=up), z), rng.within(0..=31));
                let sines: [f32; 32] = std::array::from_fn(|n| weight * turn(cycles.x * n as i32).0);
                let cosines: [f32; 32] = std::array::from_fn(|n| weight * turn(cycles.x * n as i32).1);
                for (number, row) in rows.iter_mut().enumerate() {
                    let (sin, cos) = turn(cycles.dot(offset_of(number, 0)) + phase);
                    (0..32).for_each(|x| row[x] += sines[x] * cos + cosines[x] * sin);
                }
            }
        }
        rows.as_flattened_mut().iter_mut().for_each(|depth| *depth = depth.clamp(0.0, 1.0));
        let phases = [(); 2].map(|()| rng.within(0..=31));
        let lean = |y: usize| Vec2::new(turn(3 * y as i32 + phases[0]).0, turn(2 * y as i32 + phases[1]).0);
        Self { rows, leans: std::array::from_fn(lean) }
    }
}
