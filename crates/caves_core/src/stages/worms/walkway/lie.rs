//! How a walkway lies among the caverns: on their floor, in the rock, over a drop, or in a trench.

use glam::Vec3;

use crate::{draft::Draft, navigate::Column};

/// What a metre costs over and above its length, where the floor of a cavern costs nothing.
const TUNNEL: f32 = 0.9;
const BRIDGE: f32 = 2.0;
const TRENCH: f32 = 6.0;

/// The rock and air over one point of the map, near the height of a walkway.
#[derive(Clone, Copy)]
pub(super) struct Lie {
    /// The height of the floor of a cavern.
    pub ground: Option<f32>,
    is_in_rock: bool,
}

impl Lie {
    pub fn at(draft: &Draft, point: Vec3) -> Self {
        let (column, reach) = (Column::new(&draft.field, point), draft.gauge.storey);
        let is_in_rock = column.depth_at(point.y / draft.voxel_size) >= 0.0;
        Self { ground: column.floor(reach, reach).map(|floor| floor.height), is_in_rock }
    }

    /// How much a walkway whose floor is at `height` is disliked.
    pub fn toll(&self, draft: &Draft, height: f32) -> f32 {
        let Some(ground) = self.ground else { return if self.is_in_rock { TUNNEL } else { BRIDGE } };
        let (gauge, cut) = (&draft.gauge, ground - height);
        if cut > gauge.spring + 1.2 * gauge.wide + draft.voxel_size {
            TUNNEL
        } else if cut > 0.0 {
            TRENCH * (cut / gauge.rise).min(1.0)
        } else {
            BRIDGE * (-cut / gauge.rise).min(1.0)
        }
    }
}
