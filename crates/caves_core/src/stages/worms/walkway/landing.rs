//! The level floors where walkways start, end and meet.

use glam::Vec3;

use super::{
    Gauge,
    claims::{Allowance, Claim, Claims},
};
use crate::{
    draft::{Draft, End},
    navigate::Column,
    recipe::Anchor,
};

pub(super) struct Landing {
    /// Its middle, and the room that walkways must cross level.
    pub claim: Claim,
    pub chamber: Option<Chamber>,
}

/// The ball of air that a landing is the floor of.
pub(super) struct Chamber {
    pub center: Vec3,
    pub radius: f32,
}

impl Landing {
    pub fn plain(gauge: &Gauge, floor: Vec3) -> Self {
        Self { claim: Claim::new(gauge, floor, true), chamber: None }
    }

    pub fn new(draft: &Draft, gauge: &Gauge, claims: &Claims, end: &End) -> Self {
        let anchor = draft.anchor(&end.name).filter(|anchor| anchor.position == end.position);
        let wanted = match anchor {
            Some(anchor) => anchor.floor_drop(&draft.player),
            None => drop_to_floor(draft, end.position).unwrap_or(0.0),
        };
        let drops = (0..=4).map(|n| gauge.rise + (wanted - gauge.rise).max(0.0) * (1.0 - n as f32 / 4.0));
        // Landings that crowd each other can be one floor.
        let shared = claims.near(end.position).iter().map(|claim| claim.floor.y).filter(|height| {
            let sunk = end.position.y - gauge.rise - height;
            (0.0..=anchor.map_or(gauge.rise, |anchor| 0.9 * anchor.radius)).contains(&sunk)
        });
        let heights = drops.map(|drop| end.position.y - drop).chain(shared);
        let floor = heights.map(|height| end.position.with_y(height)).find(|&floor| {
            draft.bounds.has_room_for(&draft.player, gauge.player_on(floor))
                && claims.allowance(floor) < Allowance::Nothing
        });
        let floor = floor.unwrap_or(gauge.floor_under(end.position));
        anchor.map_or(Self::plain(gauge, floor), |anchor| Self::under(gauge, anchor, floor))
    }

    fn under(gauge: &Gauge, anchor: &Anchor, floor: Vec3) -> Self {
        // Only the middle of a great hall is kept free of ramps and bridges.
        let free = anchor.radius.min(2.0 * gauge.apart);
        let above = gauge.storey.max(anchor.position.y - floor.y + free + gauge.wide);
        let claim = Claim { reach: free.max(gauge.apart), above, ..Claim::new(gauge, floor, true) };
        Self { claim, chamber: Some(Chamber { center: anchor.position, radius: anchor.radius }) }
    }
}

/// How far below a point of air the floor is, if that is a short way.
pub(super) fn drop_to_floor(draft: &Draft, point: Vec3) -> Option<f32> {
    let reach = draft.player.height + 2.0 * draft.voxel_size;
    Some(point.y - Column::new(&draft.field, point).floor(reach, 0.0)?.height)
}

/// Whether a point of a cavern can have a landing on the floor below it, clear of the anchors and of
/// the ends of the links so far. Far from `anchor` any point will do, so that the search soon ends.
pub(in crate::stages) fn suits_landing(draft: &Draft, gauge: &Gauge, anchor: Vec3, point: Vec3) -> bool {
    if anchor.distance(point) > 16.0 * gauge.apart {
        return true;
    }
    let ends = draft.links.iter().flat_map(|link| [link.from.position, link.to.position]);
    let mut others = draft.anchors.iter().map(|anchor| anchor.position).chain(ends);
    drop_to_floor(draft, point).is_some()
        && others.all(|other| {
            let offset = other - point;
            offset.with_y(0.0).length() > 3.0 * gauge.apart || offset.y.abs() > 2.0 * gauge.storey
        })
}
