//! What is built in a sector, as opposed to what the place is like.

use glam::IVec3;

use super::{Anchor, ENTRANCE, EXIT, FloorPlan, Protected, Recipe, RoomPool, Terrain};
use crate::space::SectorCoord;

/// The places in one sector, and the ways between them, in its level's frame. The rest of a
/// [`Level`](super::Level) is its [`Biome`](super::Biome).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SectorLayout<'a> {
    /// Its anchors. Only a level's [home](Recipe::home_of) has any. For where a seed puts them, see
    /// [`Generator::anchors_of`](crate::Generator::anchors_of).
    pub anchors: &'a [Anchor],
    /// Rock that stays solid.
    pub protected: &'a [Protected],
    /// Rooms and corridors.
    pub floor_plan: Option<&'a FloorPlan>,
    /// The pools that its rooms are picked from. One with a position counts only in the level's home.
    pub rooms: &'a [RoomPool],
    /// Hills and sky. Only the cave's top layer has any.
    pub terrain: Option<Terrain>,
    /// Whether its links and portals have floors.
    pub walkable: bool,
    /// Whether every floor that the player can get to has a way back.
    pub no_traps: bool,
    /// Whether a [`Protected::Top`] counts. Where a lone level repeats downwards, its top does not.
    pub(crate) has_top: bool,
    links: &'a [(String, String)],
    links_down: &'a [(String, String)],
}

/// A link from an anchor of one sector to an anchor of the sector beneath it.
pub(crate) struct Descent<'a> {
    pub from: &'a str,
    pub to: &'a str,
    /// Tells it from the sector's other descents, and so seeds its portal.
    pub number: usize,
    /// Whether it is one of the level's `links_down`, whose names other levels may use too.
    pub is_link_down: bool,
}

impl Recipe {
    /// The layout of `sector`, once the recipe is [resolved](Self::resolved).
    #[inline]
    pub fn layout_of(&self, sector: SectorCoord) -> SectorLayout<'_> {
        let (level, is_home, is_uppermost) =
            (self.level_of(sector), self.is_home(sector), self.is_uppermost(sector));
        SectorLayout {
            anchors: if is_home { level.anchors() } else { &[] },
            links: if is_home { level.links() } else { &[] },
            links_down: if is_home { level.links_down() } else { &[] },
            protected: level.protected(),
            floor_plan: level.floor_plan.as_ref(),
            rooms: &level.rooms,
            terrain: level.terrain.filter(|_| is_uppermost),
            walkable: level.walkable,
            no_traps: level.no_traps,
            has_top: is_uppermost || self.levels.len() > 1,
        }
    }

    /// The links that leave `sector` through its floor.
    pub(crate) fn descents(&self, sector: SectorCoord) -> Vec<Descent<'_>> {
        let (upper, lower) = (self.layout_of(sector), self.layout_of(sector + IVec3::NEG_Y));
        let mut descents: Vec<Descent> = Vec::new();
        for (number, link @ (from, to)) in upper.links.iter().chain(upper.links_down).enumerate() {
            let is_link_down = number >= upper.links.len();
            let ends = if !is_link_down {
                upper.anchor(to).is_none().then_some([&**from, to])
            } else if is_exit_to_entrance(link) {
                let is_new = |ends: &[&str; 2]| descents.iter().all(|known| [known.from, known.to] != *ends);
                upper.exit().zip(lower.entrance()).map(|(from, to)| [&*from.name, &to.name]).filter(is_new)
            } else {
                Some([&**from, to])
            };
            descents.extend(ends.map(|[from, to]| Descent { from, to, number, is_link_down }));
        }
        descents
    }
}

/// Whether this is the link down that suits any two levels, whatever anchors they come to have.
pub(super) fn is_exit_to_entrance((from, to): &(String, String)) -> bool {
    from == EXIT && to == ENTRANCE
}

impl<'a> SectorLayout<'a> {
    pub(crate) fn anchor(&self, name: &str) -> Option<&'a Anchor> {
        self.anchors.iter().find(|anchor| anchor.name == name)
    }

    /// The links with both ends in this sector.
    pub(crate) fn inner_links(self) -> impl Iterator<Item = [&'a Anchor; 2]> {
        self.links.iter().filter_map(move |(from, to)| Some([self.anchor(from)?, self.anchor(to)?]))
    }

    /// The anchor of that name, or else the first.
    fn entrance(&self) -> Option<&'a Anchor> {
        self.anchor(ENTRANCE).or(self.anchors.first())
    }

    /// The anchor of that name, or else the last that is not the entrance, or else that.
    fn exit(&self) -> Option<&'a Anchor> {
        let last = || self.anchors.iter().rfind(|anchor| anchor.name != ENTRANCE).or(self.anchors.last());
        self.anchor(EXIT).or_else(last)
    }
}
