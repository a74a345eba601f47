//! Gives each passage the form of its history, and the size of its flow.

use glam::{FloatExt, Vec2, Vec3};

use super::{Growth, conduits::Reach};
use crate::recipe::PassageForm;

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
        let (site, network) = (self.site, &mut self.plan.network);
        let [least, most] =
            <[f32; 2]>::from(self.karst.width).map(|width| width.min(1.5 * self.rock.spacing));
        network.sizes = vec![Vec2::ZERO; network.points.len()];
        let mut swell = 1.0;
        for reach in &self.conduits.reaches {
            let width = least.lerp(most, (reach.flow / FULL_FLOW).min(1.0).sqrt());
            for edge in reach.points.windows(2).map(|pair| [pair[0], pair[1]]) {
                network.join(edge, reach.form());
                swell = swell.lerp(self.rng.between(0.5, 1.5), 0.4);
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
        let rock = self.karst.roughness.min(4.0 * site.voxel_size) + site.voxel_size;
        for (size, &point) in network.sizes.iter_mut().zip(&network.points) {
            let head = point + Vec3::Y * size.y / 2.0;
            let room = Vec2::new(2.0 * site.bounds.room(point), 0.0) - 2.0 * rock;
            let headroom = size.y / 2.0 + site.bounds.room(head) + site.gauge.rise - rock;
            *size = size.min(room.with_y(headroom)).max(Vec2::splat(site.tightest()));
        }
    }
}
