//! What must be joined to what in a sector.

use glam::Vec3;

use crate::{recipe::Anchor, sector::Portal};

/// One end of a [`Link`], in the level's frame.
#[derive(Clone, Debug)]
pub(crate) struct End {
    pub name: String,
    /// Where a worm starts or stops.
    pub position: Vec3,
    /// For a portal, where the route carries on to: the face.
    pub face: Option<Vec3>,
}

impl From<&Anchor> for End {
    fn from(anchor: &Anchor) -> Self {
        Self { name: anchor.name.clone(), position: anchor.position, face: None }
    }
}

impl From<&Portal> for End {
    fn from(portal: &Portal) -> Self {
        Self { name: portal.name.clone(), position: portal.path[0], face: Some(portal.path[1]) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub from: End,
    pub to: End,
}

/// The recipe's links, each cut at its portal if it leaves the level, and then the network that
/// joins an endless cave's portals to each other and to its open anchors.
pub(super) fn links(anchors: &[Anchor], named: &[(String, String)], portals: &[Portal]) -> Vec<Link> {
    let anchor = |name: &String| anchors.iter().find(|anchor| anchor.name == *name).map(End::from);
    let mut links: Vec<Link> =
        named.iter().filter_map(|(from, to)| Some(Link { from: anchor(from)?, to: anchor(to)? })).collect();
    let mut network = Vec::new();
    for portal in portals {
        match portal.anchor.as_ref().and_then(anchor) {
            Some(from) if portal.toward.y < 0 => links.push(Link { from, to: portal.into() }),
            Some(to) => links.push(Link { from: portal.into(), to }),
            None => network.push(End::from(portal)),
        }
    }
    if !network.is_empty() {
        network.extend(anchors.iter().filter(|anchor| anchor.open).map(End::from));
        links.extend(shortest_tree(&network));
    }
    links
}

/// Prim's algorithm.
fn shortest_tree(ends: &[End]) -> Vec<Link> {
    let gap = |&(a, b): &(usize, usize)| ends[a].position.distance_squared(ends[b].position);
    // Each end not yet joined, after the joined one nearest to it.
    let mut offers: Vec<(usize, usize)> = (1..ends.len()).map(|end| (0, end)).collect();
    let mut links = Vec::new();
    while let Some(best) = (0..offers.len()).min_by(|&a, &b| gap(&offers[a]).total_cmp(&gap(&offers[b]))) {
        let (from, to) = offers.remove(best);
        links.push(Link { from: ends[from].clone(), to: ends[to].clone() });
        offers.iter_mut().filter(|offer| gap(&(to, offer.1)) < gap(offer)).for_each(|offer| offer.0 = to);
    }
    links
}
