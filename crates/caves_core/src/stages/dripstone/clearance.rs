//! The places where no stone may grow: routes, anchors and portals.

use glam::{IVec3, Vec3, Vec3Swizzles};

use super::stone::{ROOT, Stone};
use crate::{draft::Draft, sector::Route, space::GridBox};

/// Samples along the side of a bucket.
const BUCKET: i32 = 16;

/// An upright cylinder that no stone may touch.
#[derive(Clone, Copy)]
struct Cylinder {
    center: Vec3,
    radius: f32,
    half_height: f32,
}

pub(in crate::stages) struct Clearance<'a> {
    draft: &'a Draft<'a>,
    area: GridBox,
    /// Each holds whatever a stone whose axis is in it could touch.
    buckets: Vec<Vec<Cylinder>>,
}

impl<'a> Clearance<'a> {
    /// `widest` is the furthest that a stone reaches from its axis.
    pub fn new(draft: &'a Draft<'a>, widest: f32) -> Self {
        let (player, voxel) = (draft.player, draft.voxel_size);
        let area = GridBox::sized(IVec3::ZERO, (draft.field.sample_box().size() / BUCKET).with_y(1));
        let mut clearance = Self { draft, area, buckets: vec![Vec::new(); area.count()] };
        let round_player = |center, least: f32| Cylinder {
            center,
            radius: least.max(player.radius + voxel),
            half_height: least.max(player.height / 2.0 + voxel),
        };
        let routes = draft.routes.iter().flat_map(|route| route.every(voxel)).map(|at| round_player(at, 0.0));
        let anchors = draft.anchors.iter().map(|anchor| round_player(anchor.position, anchor.radius));
        let portals = draft.portals.iter().flat_map(|portal| {
            let round_portal =
                |center| Cylinder { center, radius: portal.radius, half_height: portal.radius };
            Route::steps(&portal.path, voxel).map(round_portal)
        });
        for place in routes.chain(anchors).chain(portals) {
            let reach = place.radius + widest;
            let near = GridBox {
                min: clearance.bucket(place.center - reach),
                max: clearance.bucket(place.center + reach),
            };
            near.iter()
                .filter_map(|bucket| area.index(bucket))
                .for_each(|n| clearance.buckets[n].push(place));
        }
        clearance
    }

    fn bucket(&self, point: Vec3) -> IVec3 {
        (self.draft.field.grid.cell(point) / BUCKET).clamp(self.area.min, self.area.max)
    }

    pub(super) fn allows(&self, stone: &Stone) -> bool {
        let (min, max) = stone.bounds();
        let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
        // A root can come out in a tunnel that passes close by, and a tip is rounded past its end.
        self.allows_cylinder(middle, half.x, half.y + ROOT as f32 * self.draft.voxel_size)
    }

    /// Whether an upright cylinder, no wider than the widest stone, is out of the way.
    pub fn allows_cylinder(&self, middle: Vec3, radius: f32, half_height: f32) -> bool {
        let bucket = self.area.index(self.bucket(middle)).expect("it was clamped");
        self.buckets[bucket].iter().all(|place| {
            let reach = place.radius + radius;
            (place.center.y - middle.y).abs() > place.half_height + half_height
                || place.center.xz().distance_squared(middle.xz()) > reach * reach
        })
    }
}
