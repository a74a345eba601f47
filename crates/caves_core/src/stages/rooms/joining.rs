//! Links each room to the ways that the player can already reach.

use pathfinding::prelude::bfs_reach;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    draft::{Draft, End, Link},
    recipe::ENTRANCE,
};

/// A door of a room that is not yet joined, and the nearest end that is.
struct Offer<'a> {
    room: usize,
    door: &'a End,
    nearest: usize,
    length: f32,
}

/// `rooms` holds the doors of each. The nearest is joined first, and its other doors are then places to
/// join the rest to.
pub(super) fn join(draft: &mut Draft, rooms: &[Vec<End>]) {
    let grade = if draft.walkable { draft.gauge.grade } else { 1.0 };
    // A walkway must wind to lose height, and one with too little distance to do it in needs a loop.
    let length = |a: &End, b: &End| {
        let offset = a.position - b.position;
        offset.with_y(0.0).length().max(1.5 * offset.y.abs() / grade)
    };
    let mut joined = reachable_ends(draft);
    let doors = rooms.iter().enumerate().flat_map(|(room, doors)| doors.iter().map(move |door| (room, door)));
    let mut offers: Vec<Offer> =
        doors.map(|(room, door)| Offer { room, door, nearest: 0, length: f32::MAX }).collect();
    let mut measured = 0;
    loop {
        for offer in &mut offers {
            for (number, end) in joined.iter().enumerate().skip(measured) {
                let length = length(offer.door, end);
                if length < offer.length {
                    (offer.nearest, offer.length) = (number, length);
                }
            }
        }
        measured = joined.len();
        let Some(&Offer { room, door, nearest, .. }) =
            offers.iter().min_by(|a, b| a.length.total_cmp(&b.length))
        else {
            return;
        };
        draft.links.extend(joined.get(nearest).map(|end| Link { from: end.clone(), to: door.clone() }));
        let others = rooms[room].iter().filter(|other| rooms[room].len() == 1 || other.name != door.name);
        joined.extend(others.cloned());
        offers.retain(|offer| offer.room != room);
    }
}

/// The anchors and portals that links join to where the player comes in. The rest may be meant as secrets.
fn reachable_ends(draft: &Draft) -> Vec<End> {
    let links = draft.links.iter().map(|link| [&*link.from.name, &*link.to.name]);
    let routes = draft.routes.iter().map(|route| [&*route.from, &*route.to]);
    let mut exits: FxHashMap<Option<&str>, Vec<Option<&str>>> = FxHashMap::default();
    for [a, b] in links.chain(routes).map(|ends| ends.map(Some)) {
        exits.entry(a).or_default().push(b);
        exits.entry(b).or_default().push(a);
    }
    let portals = draft.portals.iter().filter(|portal| portal.anchor.is_none() || portal.toward.y > 0);
    let open = draft.anchors.iter().filter(|anchor| anchor.open).map(|anchor| &*anchor.name);
    let mut starts: Vec<_> = open.chain(portals.map(|portal| &*portal.name)).map(Some).collect();
    if starts.is_empty() {
        starts.extend(draft.anchors.first().map(|anchor| Some(&*anchor.name)));
    }
    exits.insert(None, starts);
    let reached: FxHashSet<_> =
        bfs_reach(None, |name| exits.get(name).cloned().unwrap_or_default()).collect();
    let is_outdoors = |end: &End| draft.bounds.sky.is_some() && end.name == ENTRANCE;
    let ends = draft.anchors.iter().map(End::from).chain(draft.portals.iter().map(End::from));
    ends.filter(|end| reached.contains(&Some(&*end.name)) && !is_outdoors(end)).collect()
}
