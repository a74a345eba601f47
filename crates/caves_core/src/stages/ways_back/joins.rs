//! Decides which floors a way should join next: each to the nearest that it is not yet joined to, until all
//! are joined to home. Lengths are in voxels.

use caves_seed::Rng;
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{
    course::walk_length,
    measures::Measures,
    places::{NONE, Places},
    verdict::Verdict,
};

/// How many pairs of footholds a search starts from and heads for.
const PAIRS: usize = 5;
/// The most footholds of a group that look for a partner.
const LOOKS: usize = 48;

/// Patches that are joined, or will be once the ways that are built have been judged.
struct Group {
    /// The group that it has become part of, or itself.
    leader: u32,
    part: u32,
    is_home: bool,
    footholds: Vec<Foothold>,
}

/// A place where a way could start or end.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub place: u32,
    pub floor: Vec3,
    group: u32,
}

pub(super) struct Joins {
    groups: Vec<Group>,
    /// For each patch, its group, or [`NONE`] if it is not worth joining.
    group_of: Vec<u32>,
    /// Footholds by where they lie on the map.
    buckets: Vec<Vec<Foothold>>,
    bucket_count: IVec2,
    bucket_size: f32,
    measures: Measures,
}

/// A patch to be joined.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    /// One of its places, which serves as a foothold however rough it is.
    pub place: u32,
    pub part: u32,
}

impl Joins {
    pub fn new(places: &Places, verdict: &Verdict, floors: &[Floor], map: IVec2, measures: Measures) -> Self {
        let bucket_size = 5.0 * measures.stride;
        let bucket_count = (map.as_vec2() / bucket_size).as_ivec2() + 1;
        let buckets = vec![Vec::new(); bucket_count.element_product() as usize];
        let group_of = vec![NONE; verdict.patches.len()];
        let mut joins = Self { groups: Vec::new(), group_of, buckets, bucket_count, bucket_size, measures };
        floors.iter().for_each(|&floor| joins.add(places, verdict, floor));
        for landing in &verdict.landings {
            let group = joins.group(verdict, landing.home);
            joins.groups[group as usize].is_home = true;
        }
        let apart = (measures.stride + 0.5) as usize;
        for (x, z) in (0..map.y).step_by(apart).flat_map(|z| (0..map.x).step_by(apart).map(move |x| (x, z))) {
            for place in places.in_column(IVec2::new(x, z).as_vec2()) {
                let group = joins.group(verdict, place);
                if group != NONE && joins.is_gentle(places, place) {
                    joins.add_foothold(Foothold { place, floor: places.floor(place), group });
                }
            }
        }
        joins
    }

    pub fn add(&mut self, places: &Places, verdict: &Verdict, Floor { place, part }: Floor) {
        let group = &mut self.group_of[verdict.number(place)];
        if *group == NONE {
            let leader = self.groups.len() as u32;
            *group = leader;
            self.groups.push(Group { leader, part, is_home: false, footholds: Vec::new() });
            self.add_foothold(Foothold { place, floor: places.floor(place), group: leader });
        }
    }

    fn add_foothold(&mut self, foothold: Foothold) {
        let bucket = (foothold.floor.xz() / self.bucket_size).as_ivec2();
        self.buckets[(bucket.y * self.bucket_count.x + bucket.x) as usize].push(foothold);
        self.groups[foothold.group as usize].footholds.push(foothold);
    }

    fn leader(&self, mut group: u32) -> u32 {
        while group != NONE && self.groups[group as usize].leader != group {
            group = self.groups[group as usize].leader;
        }
        group
    }

    /// The group of a place, or [`NONE`].
    pub fn group(&self, verdict: &Verdict, place: u32) -> u32 {
        self.leader(self.group_of[verdict.number(place)])
    }

    pub fn is_home(&self, group: u32) -> bool {
        self.groups[group as usize].is_home
    }

    fn is_gentle(&self, places: &Places, place: u32) -> bool {
        places.tilt(place).is_some_and(|tilt| tilt.length() <= 1.15 * self.measures.grade)
    }

    /// The group that a way would meet if it ended at `place`, or [`NONE`] if it is too rough there.
    pub fn met_at(&self, places: &Places, verdict: &Verdict, place: u32) -> u32 {
        let group = self.group(verdict, place);
        let is_small = || verdict.patch(place).size < self.measures.roomy / 4;
        if group != NONE && (self.is_gentle(places, place) || is_small()) { group } else { NONE }
    }

    /// Whether a way from group `own` should end at group `other`.
    pub fn suits(&self, own: u32, other: u32) -> bool {
        other != NONE && other != own && self.groups[other as usize].part == self.groups[own as usize].part
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let footholds = std::mem::take(&mut self.groups[a as usize].footholds);
        let is_home = self.is_home(a);
        self.groups[a as usize].leader = b;
        self.groups[b as usize].is_home |= is_home;
        self.groups[b as usize].footholds.extend(footholds);
    }

    /// A few footholds of `group` that are nearest to other groups, within `furthest`, each with its partner.
    /// `whim` is how far chance may stretch a distance, so that a second try differs from the first.
    pub fn pairs(
        &self,
        group: u32,
        furthest: f32,
        whim: f32,
        is_usable: &dyn Fn(Vec3) -> bool,
        rng: &mut Rng,
    ) -> Vec<[Foothold; 2]> {
        let own = &self.groups[group as usize].footholds;
        let stride = own.len().div_ceil(LOOKS);
        let (mut offers, mut limit) = (Vec::new(), furthest);
        for &from in own.iter().skip(rng.below(stride)).step_by(stride) {
            if let Some((length, to)) = self.nearest(group, from.floor, limit, is_usable)
                && is_usable(from.floor)
            {
                limit = limit.min((1.5 + whim) * length + 2.0 * self.measures.stride);
                offers.push((length * rng.between(1.0, 1.0 + whim), [from, to]));
            }
        }
        offers.sort_by(|a, b| a.0.total_cmp(&b.0));
        offers.into_iter().take(PAIRS).map(|(_, pair)| pair).collect()
    }

    fn nearest(
        &self,
        group: u32,
        floor: Vec3,
        mut limit: f32,
        is_usable: &dyn Fn(Vec3) -> bool,
    ) -> Option<(f32, Foothold)> {
        let (middle, mut best) = ((floor.xz() / self.bucket_size).as_ivec2(), None);
        for ring in 0..self.bucket_count.max_element() {
            if (ring - 1) as f32 * self.bucket_size > limit {
                break;
            }
            let (min, max) = ((middle - ring).max(IVec2::ZERO), (middle + ring).min(self.bucket_count - 1));
            let square = (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| IVec2::new(x, z)));
            for bucket in square.filter(|bucket| (bucket - middle).abs().max_element() == ring) {
                for &other in &self.buckets[(bucket.y * self.bucket_count.x + bucket.x) as usize] {
                    if other.group == group {
                        continue;
                    }
                    let length = walk_length(floor, other.floor, self.measures.grade);
                    if length < limit && self.suits(group, self.leader(other.group)) && is_usable(other.floor)
                    {
                        (limit, best) = (length, Some((length, other)));
                    }
                }
            }
        }
        best
    }
}
