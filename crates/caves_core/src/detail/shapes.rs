//! The few meshes that all details share.

use std::{array, f32::consts::TAU};

use caves_seed::{Rng, Seed};
use glam::{Quat, Vec3};

use crate::{mesh::Mesh, view::Cluster};

/// Enough of each kind that, turned and scaled, repeats go unnoticed.
const VARIANTS: usize = 4;
/// How far a clump spreads from its root, in metres.
pub(super) const SPREAD: f32 = 0.45;

/// What a [`Detail`](super::Detail) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DetailKind {
    /// Small stones.
    Scree,
    /// A stone up to knee height, among a few smaller.
    Rubble,
    /// Thin stalactites, where there is [`Dripstone`](crate::Dripstone).
    Straws,
    /// Blades of grass, on [turf](crate::RockColors::turf).
    Grass,
    /// Small crystals, strung out along the seam that a vein grows in.
    Druse,
}

/// Names a mesh, so that details can share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DetailShape {
    /// What it is.
    pub kind: DetailKind,
    variant: u8,
}

struct Clump {
    mesh: Mesh,
    tone: Vec<f32>,
    rng: Rng,
}

impl DetailShape {
    pub(super) fn any(kind: DetailKind, rng: &mut Rng) -> Self {
        Self { kind, variant: rng.below(VARIANTS) as u8 }
    }

    /// Its mesh, in metres from its root with y towards the air, and a tone from 0 to 1 for each vertex: how
    /// brightly a crystal glows there, or else how much light reaches it.
    pub fn mesh(self) -> (Mesh, Vec<f32>) {
        let rng = Seed(self.variant.into()).derive("detail", [self.kind as i32]).rng();
        let mut clump = Clump { mesh: Mesh::default(), tone: Vec::new(), rng };
        match self.kind {
            DetailKind::Scree => (0..11).for_each(|_| clump.add_stone(SPREAD, 0.04, 0.14)),
            DetailKind::Rubble => {
                clump.add_stone(0.1, 0.22, 0.34);
                (0..4).for_each(|_| clump.add_stone(SPREAD, 0.07, 0.2));
            }
            DetailKind::Straws => (0..9).for_each(|_| clump.add_straw()),
            DetailKind::Grass => (0..7).for_each(|_| clump.add_tuft()),
            DetailKind::Druse => (0..4).for_each(|_| clump.add_crystals()),
        }
        (clump.mesh, clump.tone)
    }
}

impl Clump {
    fn any_turn(&mut self) -> Quat {
        Quat::from_rotation_y(self.rng.unit() * TAU)
    }

    fn any_place(&mut self, within: f32) -> Vec3 {
        self.any_turn() * Vec3::X * within * self.rng.unit().sqrt()
    }

    /// Joins two rings, the lower with the first of the `tones`.
    fn add_band<const N: usize>(&mut self, low: [Vec3; N], high: [Vec3; N], tones: [f32; 2]) {
        for (side, next) in (0..N).map(|side| (side, (side + 1) % N)) {
            self.mesh.add_face(&[low[side], low[next], high[next], high[side]]);
            self.tone.extend([tones[0], tones[0], tones[1], tones[1]]);
        }
    }

    /// A broken block, half sunk in the floor. The sizes are radii, and most stones are small.
    fn add_stone(&mut self, within: f32, least: f32, most: f32) {
        let (place, turn, rng) = (self.any_place(within), self.any_turn(), &mut self.rng);
        let size = least + (most - least) * rng.unit() * rng.unit();
        let stretch = size * Vec3::new(rng.between(1.0, 1.4), rng.between(0.6, 1.0), rng.between(0.7, 1.0));
        let outline: [Vec3; 5] = array::from_fn(|n| {
            Quat::from_rotation_y((n as f32 + rng.between(-0.3, 0.3)) * TAU / 5.0)
                * Vec3::X
                * rng.between(0.85, 1.1)
        });
        let [waist, top] =
            [0.25, 0.3].map(|most| Vec3::new(rng.between(-most, most), 0.0, rng.between(-most, most)));
        let (shift, narrowing) = (top * -0.7, rng.between(0.45, 0.8));
        let ring = |radius: f32, y: f32, tilt: Vec3, shift: Vec3| {
            outline
                .map(|out| place + turn * ((out * radius + shift + Vec3::Y * (y + out.dot(tilt))) * stretch))
        };
        let rings = [
            ring(0.7, -0.5, Vec3::ZERO, Vec3::ZERO),
            ring(1.0, 0.3, waist, Vec3::ZERO),
            ring(narrowing, 0.95, top, shift),
        ];
        self.add_band(rings[0], rings[1], [0.0, 0.8]);
        self.add_band(rings[1], rings[2], [0.8, 1.0]);
        self.mesh.add_face(&rings[2]);
        self.tone.extend([1.0; 5]);
    }

    /// It starts well inside the roof, which may slope.
    fn add_straw(&mut self) {
        let place = self.any_place(SPREAD);
        let length = 0.2 + 0.9 * self.rng.unit() * self.rng.unit();
        let radius = self.rng.between(0.012, 0.022);
        let ring = |y: f32, radius: f32| -> [Vec3; 4] {
            array::from_fn(|n| {
                place + Quat::from_rotation_y(n as f32 * TAU / 4.0) * Vec3::new(radius, y, 0.0)
            })
        };
        self.add_band(ring(-0.3, 5.0 * radius), ring(0.25 * length, radius), [0.4, 0.9]);
        self.add_band(ring(0.25 * length, radius), ring(length, 0.25 * radius), [0.9, 1.0]);
    }

    fn add_tuft(&mut self) {
        let place = self.any_place(1.5 * SPREAD) - Vec3::Y * 0.03;
        for _ in 0..7 {
            let (turn, height) = (self.any_turn(), self.rng.between(0.14, 0.36));
            let tip = place + turn * Vec3::new(0.05 + height * self.rng.between(0.1, 0.7), height, 0.0);
            let [left, right] = [-0.025, 0.025].map(|z| place + turn * Vec3::new(0.05, 0.0, z));
            let first = self.mesh.normals.len();
            for face in [[left, right, tip], [right, left, tip]] {
                self.mesh.add_face(&face);
                self.tone.extend([0.55, 0.55, 1.0]);
            }
            // Lit as the ground is, so that from afar it merges with that.
            self.mesh.normals[first..].fill(Vec3::Y.into());
        }
    }

    fn add_crystals(&mut self) {
        let (place, turn) = (self.any_place(0.7 * SPREAD), self.any_turn());
        let (scale, cluster) = (self.rng.between(0.25, 0.6), Cluster::new(self.rng.bits() as u8, 3));
        let lean = Quat::from_rotation_arc(Vec3::Y, (Vec3::Y + place * 1.5).normalize());
        cluster.add_to(&mut self.mesh, &mut self.tone, |point| place + lean * turn * point * scale);
    }
}

#[cfg(test)]
mod tests {
    use super::{DetailKind::*, *};

    #[test]
    fn every_mesh_is_whole_small_and_rooted() {
        for kind in [Scree, Rubble, Straws, Grass, Druse] {
            for variant in 0..VARIANTS as u8 {
                let (mesh, tone) = DetailShape { kind, variant }.mesh();
                assert_eq!([mesh.normals.len(), tone.len()], [mesh.positions.len(); 2]);
                assert!(mesh.normals.iter().all(|&normal| Vec3::from(normal).is_normalized()));
                assert!(mesh.positions.iter().all(|&at| Vec3::from(at).length() < 1.3));
                assert!(mesh.positions.iter().any(|at| at[1] < 0.0) && mesh.indices.len() / 3 < 300);
            }
        }
    }
}
