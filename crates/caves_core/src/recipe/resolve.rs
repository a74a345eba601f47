//! Writes in the anchors, links and protected rock that a recipe leaves out.

use glam::{Vec3, Vec3Swizzles};

use super::{
    Anchor, Anywhere, Bounds, ENTRANCE, EXIT, Extent, Level, Protected, Recipe,
    limits::{MAX_ANCHORS, MAX_SECTOR_SIDE},
};
use crate::{navigate::Player, space::SectorCoord};

const HALL: &str = "hall";

impl Recipe {
    /// The same recipe with nothing left to decide: anchors, links and protected rock that were left out
    /// are written in, and settings at their defaults are fitted to the rest. A resolved recipe gives the
    /// same cave in every later release.
    #[must_use]
    pub fn resolved(mut self) -> Self {
        // Such a recipe will be refused, and its size in samples might overflow.
        if self.sector_chunks.max_element() > MAX_SECTOR_SIDE {
            return self;
        }
        self.resolve_geography();
        self.resolve_materials();
        self.resolve_for_mission();
        self.resolve_for_networks();
        let homes: Vec<SectorCoord> = self.homes().collect();
        let lacks_links: Vec<bool> = self.levels.iter().map(|level| level.links.is_none()).collect();
        // A level's bounds depend on its neighbours' protected rock, so all of that comes first.
        for (number, &home) in homes.iter().enumerate() {
            if self.levels[number].protected.is_none() {
                self.levels[number].protected = Some(self.default_protection(home));
            }
        }
        for (number, &home) in homes.iter().enumerate() {
            self.fit_defaults(home);
            if self.levels[number].anchors.is_none() {
                self.levels[number].anchors = Some(self.default_anchors(home));
            }
            if lacks_links[number] {
                let size = self.grid().sector_size();
                self.levels[number].link_in_order(size);
            }
        }
        for number in (1..homes.len()).filter(|&number| lacks_links[number - 1] || lacks_links[number]) {
            if self.levels[number - 1].links_down.is_none()
                && !self.is_joined(homes[number - 1], homes[number])
            {
                self.levels[number - 1].links_down = Some(vec![(EXIT.into(), ENTRANCE.into())]);
            }
        }
        self
    }

    fn default_protection(&self, home: SectorCoord) -> Vec<Protected> {
        let (layout, size) = (self.layout_of(home), self.grid().sector_size().xz());
        let top = layout.terrain.is_none().then_some(Protected::Top(1.0));
        if self.extent == Extent::Endless {
            return top.filter(|_| self.is_uppermost(home)).into_iter().collect();
        }
        let shaft = Protected::Cylinder { center: size / 2.0, radius: (size.min_element() / 12.0).min(1.5) };
        let shaft = (layout.terrain.is_none() && layout.floor_plan.is_none()).then_some(shaft);
        [shaft, Some(Protected::Walls(1.0)), Some(Protected::Floor(1.0)), top].into_iter().flatten().collect()
    }

    fn default_anchors(&self, home: SectorCoord) -> Vec<Anchor> {
        let (layout, bounds) = (self.layout_of(home), Bounds::new(self, home));
        let top = Vec3::Y * layout.terrain.map_or(0.0, |terrain| terrain.height.0 - terrain.cover);
        let size = self.grid().sector_size() + top;
        // Every other level is turned about, so that each starts under the last one's exit.
        let is_turned = !self.level_number(home).is_multiple_of(2);
        let anchor = |name, x: f32, y: f32, z: f32| {
            let share = if is_turned { Vec3::new(1.0 - x, y, 1.0 - z) } else { Vec3::new(x, y, z) };
            let position = clear_of_faces((top + share * size).round(), &bounds, &self.player);
            Anchor::new(name, position, (size.min_element() / 6.0).min(2.5))
        };
        let mut anchors = vec![Anchor { open: true, ..anchor(ENTRANCE, 0.2, -0.25, 0.2) }];
        anchors.extend(layout.floor_plan.is_none().then(|| anchor(HALL, 0.75, -0.5, 0.25)));
        anchors.push(anchor(EXIT, 0.8, -0.75, 0.8));
        if self.level_of(home).vary_anchors {
            let depth = |share: f32| {
                let at = (size / 2.0).with_y(top.y - share * size.y);
                let depth = clear_of_faces(at, &bounds, &self.player).y / bounds.min.y;
                (1000.0 * depth).round() / 1000.0
            };
            self.leave_to_seed(&mut anchors, home, depth);
        }
        anchors
    }

    /// Lets the default anchors lie anywhere that is well apart, each deeper than the last. `depth` turns a
    /// share of the caves' height into one of the level's.
    fn leave_to_seed(&self, anchors: &mut [Anchor], home: SectorCoord, depth: impl Fn(f32) -> f32) {
        let (level, (min, max)) = (self.level_of(home), Bounds::new(self, home).hollow());
        let width = ((max - min).xz().min_element() - 4.0 * self.player.radius).max(0.0);
        for anchor in
            anchors.iter_mut().filter(|anchor| anchor.name == ENTRANCE || level.floor_plan.is_none())
        {
            let ((high, low), apart): (_, &[(&str, f32)]) = match &*anchor.name {
                ENTRANCE => ((0.2, 0.3), &[]),
                EXIT => ((0.65, 0.9), &[(ENTRANCE, 0.6), (HALL, 0.4)]),
                _ => ((0.35, 0.6), &[(ENTRANCE, 0.4)]),
            };
            let apart = apart.iter().filter(|(other, _)| !level.is_placed_by_stage(other));
            let far_from = apart.map(|&(other, share)| (other.into(), (share * width).floor())).collect();
            let (high, low) = (depth(high), depth(low));
            anchor.anywhere =
                Some(Anywhere { depth: (high.min(low), high.max(low)), far_from, ..Anywhere::default() });
        }
    }

    /// Whether a link, or the portals of an endless cave, lead from one level's home to the anchors of the next.
    fn is_joined(&self, upper: SectorCoord, lower: SectorCoord) -> bool {
        let has_open_anchor = self.layout_of(lower).anchors.iter().any(|anchor| anchor.open);
        self.extent == Extent::Endless && has_open_anchor || !self.descents(upper).is_empty()
    }
}

impl Level {
    /// Links each anchor to the next. Where a stage places the entrance, the chain starts there.
    fn link_in_order(&mut self, size: Vec3) {
        let lacks_entrance = self.is_placed_by_stage(ENTRANCE)
            && (1..MAX_ANCHORS).contains(&self.anchors().len())
            && !self.anchors().iter().any(|anchor| self.is_placed_by_stage(&anchor.name));
        let own = self.anchors().iter().map(|anchor| anchor.name.as_str());
        let chain: Vec<&str> = lacks_entrance.then_some(ENTRANCE).into_iter().chain(own).collect();
        self.links = Some(chain.windows(2).map(|pair| (pair[0].into(), pair[1].into())).collect());
        if lacks_entrance {
            let entrance = Anchor::new(ENTRANCE, size * Vec3::new(0.5, -0.5, 0.5), 0.0);
            self.anchors.get_or_insert_default().push(Anchor { open: true, ..entrance });
        }
    }
}

/// `position`, or if a face leaves the player no room there, the nearest place that is clear of them all.
fn clear_of_faces(position: Vec3, bounds: &Bounds, player: &Player) -> Vec3 {
    if bounds.has_room_for(player, position) {
        return position;
    }
    let (min, max) = bounds.hollow();
    let reach =
        Vec3::new(player.radius, player.height / 2.0, player.radius) + 5.0 * bounds.least_spare_room();
    let middle = min.midpoint(max);
    position.max((min + reach).min(middle)).min((max - reach).max(middle))
}
