//! Picks where the roof falls in: where most water meets, and there is room.

use glam::{Vec3, Vec3Swizzles};

use super::Growth;
use crate::network::{KarstHall, relief_depth};

/// In voxels.
const WIDEST: f32 = 128.0;

impl Growth<'_> {
    pub(super) fn collapse_halls(&mut self) {
        let count = self.count(self.karst.halls);
        let Self { conduits, rock, rng, site, karst, .. } = self;
        let mut places: Vec<(f32, u32)> = Vec::new();
        for &node in &conduits.opened {
            let reaches = conduits.station(node).reaches.iter().map(|&reach| &conduits.reaches[reach]);
            let water: f32 = reaches.map(|reach| reach.flow.sqrt()).sum();
            places.push((water * rng.between(0.6, 1.4), node));
        }
        places.sort_by(|a, b| b.0.total_cmp(&a.0));

        let network = &mut self.plan.network;
        let [least, most] =
            <[f32; 2]>::from(karst.hall_width).map(|width| width.min(WIDEST * site.voxel_size));
        for (_, node) in places {
            if network.halls.len() == count {
                break;
            }
            let (at, wanted) = (rock.at(node), rng.between(least, most));
            let height = wanted * rng.between(0.28, 0.4);
            // Rough walls reach further than the hall's own size.
            let rough = 3.0 * relief_depth(karst.roughness, site.voxel_size) + site.voxel_size;
            let sides = [0, 1, 4, 5].map(|face| site.bounds.face_room(face, at));
            let radius = sides.into_iter().fold(site.bounds.shape_distance(at), f32::min) - rough;
            let width = wanted.min(2.0 * radius);
            let has_headroom = site.bounds.face_room(3, at + Vec3::Y * height) > rough - site.gauge.rise;
            let is_apart = |hall: &KarstHall| {
                network.points[hall.point as usize].xz().distance(at.xz()) > 0.65 * (hall.width + width)
            };
            if width >= least && has_headroom && network.halls.iter().all(is_apart) {
                network.halls.extend(conduits.station(node).point.map(|point| KarstHall {
                    point,
                    width,
                    height,
                }));
            }
        }
    }
}
