//! The shape of a vein: a cluster of six-sided, pointed crystals.

use std::f32::consts::TAU;

use caves_seed::Seed;
use glam::{Quat, Vec3};

use crate::{
    mesh::Mesh,
    sector::{Vein, VeinId},
};

/// Enough shapes that, turned and scaled, repeats go unnoticed.
const VARIANTS: usize = 6;
/// How far crystals reach into the wall, in metres, so that none floats on a bump.
const ROOT: f32 = 0.2;

/// Names a cluster's shape, so that veins can share meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cluster {
    variant: u8,
    crystals: u8,
}

/// How to draw one vein.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VeinLook {
    /// Its shape, with the crystals it has left.
    pub cluster: Cluster,
    /// Turns the cluster's y axis away from the wall.
    pub rotation: Quat,
    /// From 0.7 to 2. Most are small.
    pub scale: f32,
}

impl Vein {
    /// How to draw it. Damage takes crystals away, and leaves the rest as they were.
    pub fn look(&self, id: VeinId) -> VeinLook {
        let at = id.sector.0;
        let mut rng = Seed(id.index.into()).derive("look", [at.x, at.y, at.z]).rng();
        VeinLook {
            cluster: Cluster { variant: rng.below(VARIANTS) as u8, crystals: self.crystals() },
            rotation: Quat::from_rotation_arc(Vec3::Y, self.normal) * Quat::from_rotation_y(rng.unit() * TAU),
            scale: 0.7 + 1.3 * rng.unit() * rng.unit(),
        }
    }
}

impl Cluster {
    /// Its flat-shaded mesh, in metres from its root, and how brightly each vertex glows, from 0 to 1.
    pub fn mesh(self) -> (Mesh, Vec<f32>) {
        let (mut mesh, mut glow) = (Mesh::default(), Vec::new());
        self.add_to(&mut mesh, &mut glow, |point| point);
        (mesh, glow)
    }

    /// Any number may stand for the `variant`.
    pub(crate) fn new(variant: u8, crystals: u8) -> Self {
        Self { variant, crystals }
    }

    pub(crate) fn add_to(self, mesh: &mut Mesh, glow: &mut Vec<f32>, moved: impl Fn(Vec3) -> Vec3) {
        let mut rng = Seed(self.variant.into()).derive("cluster", []).rng();
        for number in 0..self.crystals {
            // The first is the largest and stands in the middle. The rest lean out, a golden angle apart.
            let spread = if number == 0 { 0.0 } else { rng.between(0.7, 1.0) };
            let around = Quat::from_rotation_y(f32::from(number) * 2.4);
            let lean = around * Quat::from_rotation_z(-0.15 - 0.65 * spread);
            let length = rng.between(0.75, 0.95) * (1.0 - rng.between(0.3, 0.6) * spread);
            let radius = length * rng.between(0.13, 0.17);
            let place = |local: Vec3| moved(around * Vec3::X * 0.1 * spread + lean * local);
            let angles: [f32; 6] = std::array::from_fn(|n| (n as f32 + rng.between(-0.2, 0.2)) * TAU / 6.0);
            let ring = |y: f32, radius: f32| {
                angles.map(|angle| place(Quat::from_rotation_y(angle) * Vec3::new(radius, y, 0.0)))
            };
            let (foot, shoulder) = (ring(-ROOT, 0.7 * radius), ring(length - 1.6 * radius, radius));
            let tip = place(Vec3::new(0.2 * radius, length, 0.0));
            for (side, next) in (0..6).map(|side| (side, (side + 1) % 6)) {
                let facet = if side % 2 == 0 { rng.between(0.55, 0.8) } else { rng.between(0.15, 0.35) };
                mesh.add_face(&[foot[side], foot[next], shoulder[next], shoulder[side]]);
                mesh.add_face(&[shoulder[side], shoulder[next], tip]);
                glow.extend([0.0, 0.0, facet, facet, 1.0 - facet, 1.0 - facet, 1.0]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losing_a_crystal_leaves_the_others_in_place_facing_outwards() {
        let [one, two] = [1, 2].map(|crystals| Cluster { variant: 3, crystals }.mesh().0);
        assert!(two.positions.starts_with(&one.positions) && two.positions.len() > one.positions.len());
        let middle =
            one.positions.iter().map(|&at| Vec3::from(at)).sum::<Vec3>() / one.positions.len() as f32;
        assert!(
            one.positions
                .iter()
                .zip(&one.normals)
                .all(|(&at, &normal)| (Vec3::from(at) - middle).dot(normal.into()) > 0.0)
        );
    }
}
