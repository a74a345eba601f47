//! Ways whose course is settled before any search: portals, doors, and the routes of earlier stages.

use glam::Vec3;

use super::{Gauge, landing::drop_to_floor};
use crate::{
    draft::{Draft, End},
    sector::{Portal, Route},
};

pub(super) struct FixedWay {
    /// Where the middle of the player is at each end, for links to start from.
    pub ends: [Vec3; 2],
    /// The floor at each post, from the landing for one end to that for the other.
    pub floors: Vec<Vec3>,
    pub half_width: f32,
}

impl FixedWay {
    /// It is the same from both sides.
    pub fn portal(gauge: &Gauge, portal: &Portal) -> Self {
        let ([near, far], ends) =
            (Portal::landings(portal.path, gauge.runout), [portal.path[0], portal.path[2]]);
        let floors =
            posts(gauge, [near, ends[0], ends[1], far].map(|middle| gauge.floor_under(middle)).into());
        Self { ends, floors, half_width: portal.radius.clamp(gauge.least, gauge.wide) }
    }

    /// From a door's threshold out to its porch.
    pub fn door(gauge: &Gauge, door: &End) -> Self {
        let ends = [door.face.unwrap_or(door.position), door.position];
        let floors = posts(gauge, ends.map(|middle| gauge.floor_under(middle)).into());
        Self { ends, floors, half_width: gauge.narrow }
    }

    /// `None` if it leads nowhere.
    pub fn route(draft: &Draft, gauge: &Gauge, route: &Route) -> Option<Self> {
        let (&[first, ..], &[.., before, last]) = (&route.points[..], &route.points[..]) else { return None };
        // It keeps its own floor, unless a later stage has dug that away.
        let drop = drop_to_floor(draft, first.midpoint(route.points[1]));
        let drop = Vec3::Y * drop.unwrap_or(gauge.rise).min(gauge.rise);
        let [_, onward] = Portal::landings([before, before, last], gauge.runout);
        let corners = route.points.iter().chain([&onward]).map(|&middle| middle - drop).collect();
        Some(Self { ends: [first, last], floors: posts(gauge, corners), half_width: gauge.least })
    }
}

fn posts(gauge: &Gauge, mut corners: Vec<Vec3>) -> Vec<Vec3> {
    corners.dedup();
    let mut floors = vec![corners[0]];
    for leg in corners.windows(2) {
        let (from, to) = (leg[0], leg[1]);
        let steps = (from.distance(to) / gauge.least) as u32 + 1;
        floors.extend((1..steps).map(|step| from + (to - from) * (step as f32 / steps as f32)).chain([to]));
    }
    floors
}
