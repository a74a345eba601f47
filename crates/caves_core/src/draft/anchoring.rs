//! A draft's anchors and links, which stages can add to.

use super::{Draft, End, Link};
use crate::{
    recipe::Anchor,
    sector::Route,
    setting::{Path, RecipeError},
};

impl Draft<'_> {
    /// The anchors that this sector holds: the recipe's, as stages have moved and added to them.
    pub fn anchors(&self) -> Vec<Anchor> {
        self.anchors.clone()
    }

    /// The anchor called `name`.
    pub fn anchor(&self, name: &str) -> Option<&Anchor> {
        self.anchors.iter().find(|anchor| anchor.name == name)
    }

    /// Adds an anchor, or replaces the one that has its name and keeps that one's links. With no link,
    /// it is joined to the nearest cavern. Call this from a stage that runs before `"anchors"`.
    ///
    /// It fails if a recipe could not hold the anchor, or if the tunnels are already bored.
    pub fn place_anchor(&mut self, anchor: Anchor) -> Result<(), RecipeError> {
        let path = Path::default().field("anchor");
        self.require_unbored(&path, &anchor.name)?;
        let reason = "only a recipe's anchors can be left to the seed: give this one a position";
        path.field("anywhere").require(anchor.anywhere.is_none(), format_args!("set"), reason)?;
        anchor.check_limits(&path, self.field.grid)?;
        anchor.validate_room(&path, &self.player, &self.bounds)?;
        self.set_anchor(anchor);
        Ok(())
    }

    /// Asks for a proved route between two anchors of this sector.
    ///
    /// It fails if either is missing, or if the tunnels are already bored.
    pub fn link(&mut self, from: &str, to: &str) -> Result<(), RecipeError> {
        let (path, pair) = (Path::default().field("link"), (from, to));
        self.require_unbored(&path, pair)?;
        for name in [from, to] {
            let known = self.anchor(name).is_some();
            path.require(known, pair, format_args!("this sector has no anchor named {name:?}"))?;
        }
        path.require(from != to, pair, "an anchor cannot be linked to itself")?;
        self.join(from, to);
        Ok(())
    }

    fn require_unbored(&self, path: &Path, value: impl std::fmt::Debug) -> Result<(), RecipeError> {
        path.require(
            !self.bored,
            value,
            "the tunnels are already bored, so run this stage before \"anchors\"",
        )
    }

    /// As [`place_anchor`](Self::place_anchor), with no checks.
    pub(crate) fn set_anchor(&mut self, anchor: Anchor) {
        let ends = self.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
        ends.filter(|end| end.name == anchor.name).for_each(|end| end.position = anchor.position);
        if anchor.open && self.anchor(&anchor.name).is_none_or(|old| !old.open) {
            self.join_network(End::from(&anchor));
        }
        match self.anchors.iter_mut().find(|old| old.name == anchor.name) {
            Some(old) => *old = anchor,
            None => self.anchors.push(anchor),
        }
    }

    /// Links two anchors that both exist, unless they are linked already.
    pub(crate) fn join(&mut self, from: &str, to: &str) {
        if let (Some(start), Some(end)) = (self.anchor(from), self.anchor(to))
            && !self.links.iter().any(|link| joins(link, from, to))
        {
            self.links.push(Link { from: start.into(), to: end.into() });
        }
    }

    /// Drops any link between two anchors.
    pub(crate) fn unlink(&mut self, from: &str, to: &str) {
        self.links.retain(|link| !joins(link, from, to));
    }

    /// In an endless cave, links `end` to the nearest of the portals that join every sector.
    pub(crate) fn join_network(&mut self, end: End) {
        let gap = |portal: &End| portal.position.distance_squared(end.position);
        let network = self.portals.iter().filter(|portal| portal.anchor.is_none()).map(End::from);
        if let Some(portal) = network.min_by(|a, b| gap(a).total_cmp(&gap(b))) {
            self.links.push(Link { from: portal, to: end });
        }
    }

    /// Links two anchors by a way that the caller carves, so that no worm is sent.
    pub(crate) fn lay_route(&mut self, from: &str, to: &str, points: Vec<glam::Vec3>) {
        self.join(from, to);
        self.routes.push(Route { from: from.into(), to: to.into(), points });
    }

    /// Leaves only the links that still need a tunnel. None can be added afterwards.
    pub(crate) fn close_links(&mut self) {
        self.links.retain(|link| !self.routes.iter().any(|route| joins(link, &route.from, &route.to)));
        self.bored = true;
    }
}

fn joins(link: &Link, a: &str, b: &str) -> bool {
    let (from, to) = (&link.from.name, &link.to.name);
    (from == a && to == b) || (from == b && to == a)
}
