//! One stone: a solid turned about an upright axis.

use caves_seed::Rng;
use fearless_simd::{prelude::*, u8x32};
use glam::{IVec3, Vec3};

use crate::field::{Field, SOLID, STEPS_PER_VOXEL, row_of};

/// How many times its radius a stone is where it spreads into its root.
pub(super) const FLARE: f32 = 1.65;
/// How far a stone runs on into the rock, in voxels.
pub(super) const ROOT: i32 = 3;

#[derive(Clone, Copy)]
enum Kind {
    Stalactite,
    Stalagmite,
    Column,
}

#[derive(Clone, Copy)]
pub(super) struct Stone {
    kind: Kind,
    /// On the wall.
    root: Vec3,
    /// From the root to the far end: negative if it hangs.
    rise: f32,
    radius: f32,
    /// Where its rings start, from 0 to 1. It also places a column's waist.
    phase: f32,
}

impl Stone {
    pub fn stalactite(root: Vec3, length: f32, radius: f32, rng: &mut Rng) -> Self {
        Self { kind: Kind::Stalactite, root, rise: -length, radius, phase: rng.unit() }
    }

    pub fn stalagmite(root: Vec3, height: f32, radius: f32, rng: &mut Rng) -> Self {
        Self { kind: Kind::Stalagmite, root, rise: height, radius, phase: rng.unit() }
    }

    pub fn column(ceiling: Vec3, floor: Vec3, radius: f32, rng: &mut Rng) -> Self {
        Self { kind: Kind::Column, root: floor, rise: ceiling.y - floor.y, radius, phase: rng.unit() }
    }

    /// The corners of a box round the part of it that stands in air.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let (end, reach) =
            (self.root + Vec3::Y * self.rise, Vec3::new(1.0, 0.0, 1.0) * (FLARE * self.radius));
        (self.root.min(end) - reach, self.root.max(end) + reach)
    }

    /// Its radius at `share` of the way from its root to its end, over its nominal radius.
    fn profile(&self, share: f32) -> f32 {
        let flare = |left: f32| 0.5 * (left * left * left) * (left * left * left);
        let left = 1.0 - share;
        match self.kind {
            Kind::Stalactite => 0.1 + left * (0.6 + 0.3 * left) + flare(left),
            Kind::Stalagmite => 0.42 + 0.58 * left + flare(left),
            Kind::Column => {
                let waist = 0.35 + 0.25 * self.phase;
                let out = ((waist - share) / waist).max((share - waist) / (1.0 - waist));
                0.45 + 0.55 * out * out + flare(out)
            }
        }
    }

    /// Its radius at height `y`. Past an end it is negative: how far off that end is.
    fn radius_at(&self, y: f32, voxel: f32) -> f32 {
        let (length, buried) = (self.rise.abs(), ROOT as f32 * voxel);
        let along = (y - self.root.y) * self.rise.signum();
        let both_ends = matches!(self.kind, Kind::Column);
        let sunk = if both_ends { (-along).max(along - length) } else { -along };
        let ring = 0.27 * along.abs() / voxel + self.phase;
        let rings = 0.92 + 0.32 * (ring - ring as i32 as f32 - 0.5).abs();
        let radius = self.radius * self.profile((along / length).clamp(0.0, 1.0)) * rings;
        // A root is rounded off as a tip is, so that no rim shows where the wall falls away.
        let (past, cap) =
            if both_ends || sunk > 0.0 { (sunk, buried) } else { (along - length + radius, radius) };
        let share = past.max(0.0) / cap;
        if share < 1.0 { radius * (1.0 - share * share).sqrt() } else { cap - past }
    }

    /// Adds it to `field`. A sample's depth is the radius of its layer less its column's distance from
    /// the axis, so a whole row costs one subtraction.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, field: &mut Field) {
        let (voxel, (min, max)) = (field.grid.voxel_size, self.bounds());
        let buried = |is_root: bool| Vec3::Y * if is_root { ROOT as f32 * voxel } else { 0.0 };
        let stands = self.rise > 0.0;
        let hangs = !stands || matches!(self.kind, Kind::Column);
        let samples = field.reach((min - buried(stands), max + buried(hangs)));
        let axis = field.grid.cell(self.root + voxel / 2.0);
        for coord in samples.chunks() {
            let (part, corner) = (samples.overlap(coord.samples()), coord.samples().min);
            let mut peaks = [0; 32];
            for y in part.min.y..part.max.y + 1 {
                let steps = self.radius_at(y as f32 * voxel, voxel) * (STEPS_PER_VOXEL / voxel);
                peaks[y as usize & 31] = (steps + f32::from(SOLID)).max(0.0) as u16;
            }
            let index = field.chunk_box().index(coord.0).expect("the samples lie in the field");
            let dense = field.chunks[index].dense_mut();
            for z in part.min.z..part.max.z + 1 {
                let (mut gaps, aside) = ([0; 32], (z - axis.z) as f32);
                for (x, gap) in gaps.iter_mut().enumerate() {
                    let across = (corner.x - axis.x + x as i32) as f32;
                    // Its low bits are the nearest whole number, with no slow conversion.
                    *gap = ((across * across + aside * aside).sqrt() * STEPS_PER_VOXEL + 8_388_608.0)
                        .to_bits() as u16;
                }
                for y in part.min.y..part.max.y + 1 {
                    let (row, peak) = (row_of(IVec3::new(0, y, z)), peaks[y as usize & 31]);
                    let mut stone = [0; 32];
                    for (sample, gap) in stone.iter_mut().zip(&gaps) {
                        *sample = peak.saturating_sub(*gap).min(255) as u8;
                    }
                    dense.set_row(row, dense.row(simd, row).max(u8x32::from_slice(simd, &stone)));
                }
            }
        }
    }
}
