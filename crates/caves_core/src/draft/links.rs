//! What must be joined to what in a sector.

use glam::Vec3;

use crate::{
    recipe::{Anchor, SectorLayout},
    sector::Portal,
};

/// One end of a [`Link`], in the level's frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct End {
    pub name: String,
    /// Where a worm starts or stops.
    pub position: Vec3,
    /// Where the route carries on to: for a portal the face, and for a door its threshold.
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub from: End,
    pub to: End,
}

/// The recipe's links, each cut at its portal if it leaves the level, and then the network that
/// joins an endless cave's portals to each other and to its open anchors.
pub(super) fn links(layout: SectorLayout, portals: &[Portal]) -> Vec<Link> {
    let anchor = |name: &String| layout.anchor(name).map(End::from);
    let mut links: Vec<Link> =
        layout.inner_links().map(|[from, to]| Link { from: from.into(), to: to.into() }).collect();
    let mut network = Vec::new();
    for portal in portals {
        match portal.anchor.as_ref().and_then(anchor) {
            Some(from) if portal.toward.y < 0 => links.push(Link { from, to: portal.into() }),
            Some(to) => links.push(Link { from: portal.into(), to }),
            None => network.push(End::from(portal)),
        }
    }
    if !network.is_empty() {
        network.extend(layout.anchors.iter().filter(|anchor| anchor.open).map(End::from));
        links.extend(shortest_tree(&network));
    }
    links
}

/// The shortest links that join all of `ends`, by Prim's algorithm.
fn shortest_tree(ends: &[End]) -> Vec<Link> {
    /// An end that is not yet joined, and the nearest that is.
    struct Offer {
        joined: usize,
        end: usize,
    }
    let gap = |a: usize, b: usize| ends[a].position.distance_squared(ends[b].position);
    let length = |offer: &Offer| gap(offer.joined, offer.end);
    let mut offers: Vec<Offer> = (1..ends.len()).map(|end| Offer { joined: 0, end }).collect();
    let mut links = Vec::new();
    while let Some(best) =
        (0..offers.len()).min_by(|&a, &b| length(&offers[a]).total_cmp(&length(&offers[b])))
    {
        let Offer { joined, end } = offers.remove(best);
        links.push(Link { from: ends[joined].clone(), to: ends[end].clone() });
        let nearer = offers.iter_mut().filter(|offer| gap(end, offer.end) < length(offer));
        nearer.for_each(|offer| offer.joined = end);
    }
    links
}
