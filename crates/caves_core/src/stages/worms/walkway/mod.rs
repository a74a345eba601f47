//! Links that can be walked both ways.
//!
//! Each end of a link gets a level landing, and each link a course that keeps to the slope and clear
//! of the others. Then all the rock is added, and all the air after it, so none can block another.

mod claims;
mod course;
mod fixed_way;
mod landing;
mod lie;
mod masonry;
mod network;
mod prospect;

use fixed_way::FixedWay;
use glam::Vec3;
use landing::Chamber;
pub(in crate::stages) use landing::suits_landing;
pub(in crate::stages) use masonry::{Post, clear, support};
use network::Network;

use crate::{
    draft::{Draft, End},
    recipe::Gauge,
    sector::Route,
};

/// Builds the walkable portals, and on a walkable level the links too.
pub(super) fn walkways(draft: &mut Draft) {
    let gauge = draft.gauge;
    let portals = draft.portals.iter().filter(|portal| draft.is_walkway(portal));
    let mut fixed: Vec<FixedWay> = portals.map(|portal| FixedWay::portal(&gauge, portal)).collect();
    let mut walkways = Vec::new();
    if draft.walkable && !draft.links.is_empty() {
        fixed.extend(draft.routes.iter().filter_map(|route| FixedWay::route(draft, &gauge, route)));
        fixed.extend(draft.rooms.doors.iter().map(|door| FixedWay::door(&gauge, door)));
        lay_links(draft, gauge, &fixed, &mut walkways);
    }
    for way in fixed {
        walkways
            .push(way.floors.into_iter().map(|floor| Post::plain(&gauge, floor, way.half_width)).collect());
    }
    walkways.iter().for_each(|posts| support(&mut draft.field, posts));
    walkways.iter().for_each(|posts| clear(&mut draft.field, posts));
}

/// Clears the air over a straight walkway between two points of floor.
pub(in crate::stages) fn bore_arch(draft: &mut Draft, floors: [Vec3; 2]) {
    let gauge = draft.gauge;
    clear(&mut draft.field, &floors.map(|floor| Post::plain(&gauge, floor, gauge.narrow)));
}

fn lay_links(draft: &mut Draft, gauge: Gauge, fixed: &[FixedWay], walkways: &mut Vec<Vec<Post>>) {
    let mut network = Network::new(draft, gauge, fixed);
    let ends: Vec<_> =
        draft.links.iter().map(|link| (network.landing(&link.from), network.landing(&link.to))).collect();
    ends.iter().for_each(|&(from, to)| network.join(from, to));

    let routes = draft.links.iter().zip(ends).map(|(link, (from, to))| {
        let lead = |end: &End| end.face.into_iter().chain(network.is_fixed(end).then_some(end.position));
        let mut points: Vec<Vec3> = network.floors(from, to).map_or_else(Vec::new, |floors| {
            let middles = floors.into_iter().map(|floor| gauge.player_on(floor));
            lead(&link.from).chain(middles).chain(lead(&link.to).rev()).collect()
        });
        points.dedup_by(|a, b| a.distance(*b) < 1e-3);
        Route { from: link.from.name.clone(), to: link.to.name.clone(), points }
    });
    let routes: Vec<Route> = routes.collect();
    for (number, floors) in (0..).zip(&network.walkways) {
        walkways.push(masonry::natural_posts(draft, &gauge, floors, draft.seed().derive("posts", [number])));
    }
    for landing in network.landings {
        let floor = landing.claim.floor;
        walkways.push(vec![Post::plain(&gauge, floor, gauge.wide)]);
        if let Some(Chamber { center, radius }) = landing.chamber {
            let radius = radius + draft.voxel_size;
            draft.fill_with(
                (center - radius, (center + radius).with_y(floor.y)),
                #[inline(always)]
                move |point| (point.distance(center) - radius).max(point.y - floor.y),
            );
        }
    }
    draft.routes.extend(routes);
}
