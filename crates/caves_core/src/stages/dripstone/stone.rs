//! One stone: a solid turned about an upright axis.

use glam::{Vec3, Vec3Swizzles};

use crate::{Draft, Rng};

/// How many times its radius a stone is where it spreads into its root.
pub(super) const FLARE: f32 = 1.6;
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
        let flare = |left: f32| 0.5 * libm::powf(left, 6.0);
        let left = 1.0 - share;
        match self.kind {
            Kind::Stalactite => 0.1 + left * (0.6 + 0.3 * left) + flare(left),
            Kind::Stalagmite => 0.3 + 0.7 * left + flare(left),
            Kind::Column => {
                let waist = 0.35 + 0.25 * self.phase;
                let out = ((waist - share) / waist).max((share - waist) / (1.0 - waist));
                0.45 + 0.55 * out * out + flare(out)
            }
        }
    }

    pub fn draw(&self, draft: &mut Draft) {
        let (voxel, length) = (draft.recipe.voxel_size, self.rise.abs());
        let buried = ROOT as f32 * voxel;
        let (min, max) = self.bounds();
        let both_ends = matches!(self.kind, Kind::Column);
        let (below, above) = (self.rise > 0.0, self.rise < 0.0 || both_ends);
        let bounds =
            (min - Vec3::Y * (f32::from(below) * buried), max + Vec3::Y * (f32::from(above) * buried));
        let samples = draft.field.reach(bounds);
        // For each layer of samples: the radius, and how far the layer is past an end.
        let layers: Vec<(f32, f32)> = (samples.min.y..=samples.max.y)
            .map(|y| {
                let along = (y as f32 * voxel - self.root.y) * self.rise.signum();
                let sunk = if both_ends { (-along).max(along - length) } else { -along }.clamp(0.0, buried);
                let rings = 1.0 + 0.06 * libm::sinf(1.5 * along / voxel + std::f32::consts::TAU * self.phase);
                // The root is drawn in, so that no rim shows where the wall falls away.
                let rounded = (1.0 - (sunk / buried) * (sunk / buried)).sqrt();
                let radius = self.radius * self.profile((along / length).clamp(0.0, 1.0)) * rings * rounded;
                let tip = if both_ends { length + buried } else { length - radius };
                (radius, (along - tip).max(-along - buried).max(0.0))
            })
            .collect();
        let (axis, first) = (self.root.xz(), samples.min.y as f32 - 0.5);
        draft.fill_with(
            bounds,
            #[inline(always)]
            |point| {
                let (radius, past) = layers[((point.y / voxel - first) as usize).min(layers.len() - 1)];
                (point.xz().distance_squared(axis) + past * past).sqrt() - radius
            },
        );
    }
}
