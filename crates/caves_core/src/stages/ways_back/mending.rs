//! One round of mends: a way for each floor that needs or deserves one, and sediment for the small pits.

use caves_seed::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    course::{self, Course, Errand},
    earthworks::Earthworks,
    gully::Gully,
    joins::{Floor, Joins},
    pits::Pit,
    places::{NONE, Places},
    scree,
    site::Site,
    verdict::{Fate, Patch, Verdict},
};
use crate::field::Field;

/// In so many rounds, floors are joined that are no traps. The rest only mend what those have left.
const GENEROUS_ROUNDS: usize = 5;
/// The strides that a search may try, for a way that is needed and for one that is only welcome.
const NEEDED_BUDGET: usize = 1500;
const WELCOME_BUDGET: usize = 300;
/// The most that a way may cost, in strides.
const DEAREST: f32 = 160.0;
/// The largest pit that is filled rather than given a way, and the largest that is if no way is found. In
/// cubes of a way's half-width.
const SMALL_PIT: f32 = 14.0;
const LARGE_PIT: f32 = 200.0;

pub(super) struct Round<'a> {
    /// Counted from zero.
    pub number: usize,
    pub field: &'a mut Field,
    pub places: &'a mut Places,
    pub site: &'a mut Site,
    pub verdict: Verdict,
    pub earthworks: &'a Earthworks,
    pub rng: &'a mut Rng,
    /// The floors of each way that it has built.
    pub ways: Vec<Vec<Vec3>>,
    /// Whether it has changed any rock.
    pub has_built: bool,
}

impl Round<'_> {
    pub fn mend(&mut self) {
        let floors = self.floors();
        let map = self.field.sample_box().size().xz();
        let mut joins = Joins::new(self.places, &self.verdict, &floors, map, self.site.measures);
        for (n, &floor) in floors.iter().enumerate() {
            let is_needed = n < self.verdict.landings.len() || self.is_in_doubt(floor.place);
            if is_needed || self.is_welcome(floor.place) {
                self.join_home(&mut joins, floor, is_needed);
            }
        }
        let joined = floors.iter().filter(|floor| joins.is_home(joins.group(&self.verdict, floor.place)));
        let joined: Vec<u32> = joined.map(|floor| floor.place).collect();
        self.verdict.spread_fate(self.places, joined, Fate::Returns);

        let mut traps: Vec<u32> =
            self.places.iter().filter(|&place| self.verdict.patch(place).is_trap()).collect();
        let level = |place: &u32| self.places.all[*place as usize].level;
        traps.sort_by(|a, b| level(a).total_cmp(&level(b)));
        for place in traps {
            if self.verdict.patch(place).is_trap() {
                self.mend_pit(&mut joins, place);
            }
        }
    }

    fn is_in_doubt(&self, place: u32) -> bool {
        let patch = self.verdict.patch(place);
        patch.reached != NONE && patch.fate != Fate::Returns
    }

    /// Whether a floor that is no trap is worth a way. With each round it must be larger, so that they end.
    fn is_welcome(&self, place: u32) -> bool {
        let patch = self.verdict.patch(place);
        let least = self.site.measures.roomy * if patch.reached == NONE { 3 } else { 1 };
        self.number < GENEROUS_ROUNDS && patch.size >= least << self.number
    }

    /// The landings, and then the roomy patches of their parts, largest first.
    fn floors(&self) -> Vec<Floor> {
        let (verdict, places) = (&self.verdict, &*self.places);
        let mut roomy: Vec<&Patch> =
            verdict.patches.iter().filter(|patch| patch.size >= self.site.measures.roomy).collect();
        roomy.sort_by_key(|patch| std::cmp::Reverse(patch.size));
        let roomy = roomy.into_iter().filter_map(|&Patch { first: place, reached, .. }| {
            let part = if reached == NONE { self.site.part_at(places.foot(place))? } else { reached };
            verdict.landings.iter().any(|landing| landing.part == part).then_some(Floor { place, part })
        });
        let landings =
            verdict.landings.iter().map(|landing| Floor { place: landing.place, part: landing.part });
        landings.chain(roomy).collect()
    }

    /// Builds ways until `floor` is joined to home, and tells whether it is.
    fn join_home(&mut self, joins: &mut Joins, floor: Floor, is_needed: bool) -> bool {
        loop {
            let group = joins.group(&self.verdict, floor.place);
            if joins.is_home(group) {
                return true;
            }
            let Some(course) = self.plot(joins, floor, is_needed) else { return false };
            joins.join(group, joins.group(&self.verdict, course.ends[1]));
            self.build(&course, floor.part);
        }
    }

    fn plot(&mut self, joins: &Joins, floor: Floor, is_needed: bool) -> Option<Course> {
        let (places, site, verdict) = (&*self.places, &*self.site, &self.verdict);
        let (group, stride) = (joins.group(verdict, floor.place), site.measures.stride);
        // A small floor is not worth a long way.
        let worth = verdict.patch(floor.place).size as f32 / site.measures.roomy as f32;
        let dearest = stride * if is_needed { DEAREST } else { (6.0 + 6.0 * worth).min(DEAREST) };
        let squeezes = is_needed && self.number >= 2;
        let is_usable = |at| site.allows(at, floor.part, squeezes);
        let pairs = joins.pairs(group, dearest / 1.5, 0.5 * self.number as f32, &is_usable, self.rng);
        let errand = Errand {
            part: floor.part,
            from: pairs.iter().map(|[from, _]| from.place).collect(),
            toward: pairs.iter().map(|[_, to]| to.floor).collect(),
            is_own: &|place| joins.met_at(places, verdict, place) == group,
            is_goal: &|place| joins.suits(group, joins.met_at(places, verdict, place)),
            squeezes,
            budget: if is_needed { NEEDED_BUDGET } else { WELCOME_BUDGET },
            dearest,
        };
        course::plot(self.field, places, site, &errand, self.rng)
    }

    fn build(&mut self, course: &Course, part: u32) {
        let floors = rounded(&course.floors);
        let tilts = course.ends.map(|end| self.places.tilt(end).unwrap_or(Vec2::ZERO));
        let (heaps, gully) =
            (scree::bank(self.field, self.site, &floors), Gully::new(&floors, tilts, self.site.measures));
        self.earthworks.build(self.field, self.places, self.site, part, &heaps, &gully);
        self.site.lanes.add_way(&floors);
        self.ways.push(floors);
        self.has_built = true;
    }

    fn mend_pit(&mut self, joins: &mut Joins, bottom: u32) {
        let floor = Floor { place: bottom, part: self.verdict.patch(bottom).reached };
        // Where the rock has just changed, the next round will tell what is left to do.
        // A pit that lasts may lie in a lane, where no sediment can, so then ways and sediment take turns.
        let prefers_way = self.number >= 3 && self.number % 2 == 1;
        if !self.places.is_stale(bottom) && (prefers_way || !self.fill(floor, SMALL_PIT)) {
            let was_tried = joins.group(&self.verdict, bottom) != NONE;
            joins.add(self.places, &self.verdict, floor);
            if was_tried || !self.join_home(joins, floor, true) {
                self.fill(floor, LARGE_PIT * self.number.min(4) as f32 / 4.0);
            }
        }
        self.verdict.spread_fate(self.places, [bottom], Fate::Returns);
    }

    /// Fills the pit at `floor` if it is no larger than `most`, and tells whether it was.
    fn fill(&mut self, floor: Floor, most: f32) -> bool {
        let measures = self.site.measures;
        let most = most * measures.half_width * measures.half_width * measures.half_width;
        let Some(pit) = Pit::flood(self.places, &self.verdict, floor.place, most) else { return false };
        let heaps = pit.sediment(self.places, &measures, 0.15 + 0.1 * self.number as f32);
        let no_gully = Gully::new(&[], [Vec2::ZERO; 2], measures);
        self.earthworks.build(self.field, self.places, self.site, floor.part, &heaps, &no_gully);
        self.verdict.spread_fate(self.places, pit.places, Fate::Returns);
        self.has_built = true;
        true
    }
}

/// The same line with its corners cut.
fn rounded(floors: &[Vec3]) -> Vec<Vec3> {
    let inner = floors.windows(2).flat_map(|leg| [leg[0].lerp(leg[1], 0.25), leg[0].lerp(leg[1], 0.75)]);
    floors.first().copied().into_iter().chain(inner).chain(floors.last().copied()).collect()
}
