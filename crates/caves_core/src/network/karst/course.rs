//! Turns a way from node to node into a line that winds as a stream does.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::Growth;
use crate::network::centreline::is_steeper;

/// How far apart the points of a line are, in voxels.
const LEG: f32 = 5.5;
/// The most legs from one node to the next.
const MOST_PIECES: usize = 8;

impl Growth<'_> {
    /// A line from the first of `corners` to the last, with as many points between each two. Bends are rounded,
    /// but shafts stay upright. It meanders most above the height `table`. `kinks`, from 0 to 1, is how far
    /// each point is then knocked aside, as a share of the gap between its neighbours.
    pub(super) fn winding(&mut self, corners: &[Vec3], table: f32, kinks: f32) -> Vec<Vec3> {
        let (site, rng, spacing, meander) = (self.site, &mut self.rng, self.rock.spacing, self.karst.meander);
        let pieces = ((spacing / (LEG * site.voxel_size)).ceil() as usize).min(MOST_PIECES);
        let legs = corners
            .windows(2)
            .flat_map(|pair| (0..pieces).map(|n| pair[0].lerp(pair[1], n as f32 / pieces as f32)));
        let mut line: Vec<Vec3> = legs.chain(corners.last().copied()).collect();
        let is_upright = |pair: &[Vec3]| is_steeper(pair[1] - pair[0], 2.5);
        let is_free = |&n: &usize| !line[n - 1..=n + 1].windows(2).any(is_upright);
        let free: Vec<usize> = (1..line.len() - 1).filter(is_free).collect();

        let mut shift = |to: &mut dyn FnMut([Vec3; 3]) -> Vec3| {
            let old = line.clone();
            for &n in &free {
                let moved = to([old[n - 1], old[n], old[n + 1]]);
                if site.bounds.spare_room(&site.player, moved) > 2.0 * site.voxel_size {
                    line[n] = moved;
                }
            }
        };
        let mut rounded = |[before, point, after]: [Vec3; 3]| point.midpoint(before.midpoint(after));
        shift(&mut rounded);
        let mut phase = rng.unit() * TAU;
        shift(&mut |[before, point, after]| {
            phase += rng.between(0.4, 1.6) * TAU / (2.2 * pieces as f32);
            let swing = meander * spacing * if point.y > table { 0.6 } else { 0.33 };
            let aside = (after - before).xz().normalize_or_zero().perp() * swing * libm::sinf(phase);
            point + aside.extend(0.0).xzy()
        });
        shift(&mut rounded);
        shift(&mut |[before, point, after]| {
            point + (after - before).cross(Vec3::Y) * meander * kinks * rng.between(-1.0, 1.0)
        });
        line
    }
}
