//! Gives each passage the form of its history, and the size of its flow.

use glam::{FloatExt, Vec2, Vec3};

use super::{Growth, conduits::Reach};
use crate::{network::relief_depth, recipe::PassageForm};

/// The flow at which a passage has its greatest width, where one sink's is 1.
const FULL_FLOW: f32 = 7.0;

impl Reach {
    fn form(&self) -> PassageForm {
        match (self.was_flooded, self.was_streamway) {
            (true, true) => PassageForm::Keyhole,
            (false, true) => PassageForm::Canyon,
            (_, false) => PassageForm::Tube,
        }
    }
}

impl Growth<'_> {
    /// Fills in the network's edges, forms and sizes.
    pub(super) fn give_sections(&mut self) {
        let network = &mut self.plan.network;
        let [least, most] =
            <[f32; 2]>::from(self.karst.width).map(|width| width.min(1.5 * self.rock.spacing));
        network.sizes = vec![Vec2::ZERO; network.points.len()];
        let mut swell = 1.0;
        for reach in &self.conduits.reaches {
            let width = least.lerp(most, (reach.flow / FULL_FLOW).min(1.0).sqrt());
            for edge in reach.points.windows(2).map(|pair| [pair[0], pair[1]]) {
                network.join(edge, reach.form());
                swell = swell.lerp(self.rng.between(0.3, 1.7), 0.22);
                let shape = match network.forms[network.forms.len() - 1] {
                    PassageForm::Tube => Vec2::new(1.0, 0.65),
                    PassageForm::Canyon => Vec2::new(0.45, 1.5),
                    PassageForm::Keyhole => Vec2::new(0.95, 1.35),
                    PassageForm::Shaft => Vec2::ONE,
                };
                // A junction has the size of the largest passage there.
                for end in edge {
                    let size = &mut network.sizes[end as usize];
                    if size.element_product() < (shape * width * swell).element_product() {
                        *size = shape * width * swell;
                    }
                }
            }
        }
    }

    /// Pinches each passage where it ends, and keeps all of them off walls and protected rock.
    pub(super) fn trim_sections(&mut self) {
        let (site, network) = (self.site, &mut self.plan.network);
        let stations = self.conduits.opened.iter().map(|&node| self.conduits.station(node));
        for end in stations.filter(|station| station.reaches.len() == 1).filter_map(|station| station.point) {
            network.sizes[end as usize] *= 0.5;
        }
        let rock = relief_depth(self.karst.roughness, site.voxel_size) + site.voxel_size;
        for (size, &point) in network.sizes.iter_mut().zip(&network.points) {
            let head = point + Vec3::Y * size.y / 2.0;
            let width = 2.0 * (site.bounds.room(point) - rock);
            let headroom = size.y / 2.0 + site.bounds.room(head) + site.gauge.rise - rock;
            *size = size.min(Vec2::new(width, headroom)).max(Vec2::splat(site.tightest()));
        }
    }
}
