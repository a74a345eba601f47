//! Which anchors no chain of links joins to where the player starts.

use glam::IVec3;
use pathfinding::prelude::bfs_reach;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Anchor, ENTRANCE, EXIT, Extent, GATE, MOUTH, Recipe};
use crate::space::SectorCoord;

/// Somewhere that links meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    /// Where the player starts, and in an endless cave the portals that join every sector to it.
    Start,
    Anchor {
        home: SectorCoord,
        name: &'a str,
    },
}

impl Recipe {
    /// The names of those `anchors` of `sector` that are out of reach. `anchors` and `routes` are the
    /// sector's as it was made, since stages can add to the recipe's.
    pub(crate) fn out_of_reach<'a>(
        &'a self,
        sector: SectorCoord,
        anchors: &'a [Anchor],
        routes: impl Iterator<Item = [&'a str; 2]>,
    ) -> Vec<String> {
        // A mission proves its own ways, and its secrets are meant to have none.
        if anchors.is_empty() || self.mission.is_some() {
            return Vec::new();
        }
        let mut exits: FxHashMap<Place, Vec<Place>> = FxHashMap::default();
        let mut join = |[a, b]: [Place<'a>; 2]| {
            exits.entry(a).or_default().push(b);
            exits.entry(b).or_default().push(a);
        };
        let here = |name| Place::Anchor { home: sector, name };
        routes.for_each(|ends| join(ends.map(here)));
        // No link leads to a sector that an endless cave repeats.
        for home in self.homes().filter(|_| self.is_home(sector)) {
            self.join_level(home, &mut join);
        }
        let made = anchors.iter().map(|anchor| (&*anchor.name, anchor.open));
        self.starts(sector, made).into_iter().for_each(|start| join([Place::Start, here(start)]));
        let next = |place: &Place<'a>| exits.get(place).into_iter().flatten().copied();
        let reached: FxHashSet<Place> = bfs_reach(Place::Start, next).collect();
        let names = anchors.iter().map(|anchor| &anchor.name);
        names.filter(|name| !reached.contains(&here(name))).cloned().collect()
    }

    /// Calls `join` with each pair of places that the level at `home` has a way between.
    fn join_level<'a>(&'a self, home: SectorCoord, join: &mut impl FnMut([Place<'a>; 2])) {
        let (level, layout) = (self.level_of(home), self.layout_of(home));
        let here = |name| Place::Anchor { home, name };
        let names: FxHashSet<&str> = layout.anchors.iter().map(|anchor| &*anchor.name).collect();
        let inner = level.links().iter().filter(|(_, to)| names.contains(&**to));
        inner.for_each(|(from, to)| join([here(from), here(to)]));
        for descent in self.descents(home) {
            join([here(descent.from), Place::Anchor { home: home + IVec3::NEG_Y, name: descent.to }]);
        }
        let placed = [MOUTH, GATE, EXIT].into_iter().filter(|name| level.is_placed_by_stage(name));
        placed.for_each(|name| join([here(ENTRANCE), here(name)]));
        // A stage that places the entrance opens it, if the recipe does not list it.
        let unlisted = level.is_placed_by_stage(ENTRANCE) && !names.contains(ENTRANCE);
        let listed = layout.anchors.iter().map(|anchor| (&*anchor.name, anchor.open));
        let anchors = listed.chain(unlisted.then_some((ENTRANCE, true)));
        self.starts(home, anchors).into_iter().for_each(|start| join([Place::Start, here(start)]));
    }

    /// The anchors of `sector` that the player gets to with no link, given each one's name and whether it is open.
    fn starts<'a>(
        &self,
        sector: SectorCoord,
        anchors: impl Iterator<Item = (&'a str, bool)> + Clone,
    ) -> Vec<&'a str> {
        let open = anchors.clone().filter_map(|(name, open)| open.then_some(name));
        match self.extent {
            Extent::Endless => open.collect(),
            Extent::Bounded if self.is_uppermost(sector) => {
                open.chain(anchors.map(|(name, _)| name)).take(1).collect()
            }
            Extent::Bounded => Vec::new(),
        }
    }
}
