//! A sector's landings, and the walkways that join them.

use glam::Vec3;
use pathfinding::prelude::{bfs, bfs_reach};
use rustc_hash::FxHashMap;

use super::{
    Gauge, claims::Claims, course::Search, fixed_way::FixedWay, landing::Landing, prospect::Prospect,
};
use crate::{
    draft::{Draft, End},
    stages::worms::guide,
};

/// The steps that a sector's searches may try, on top of what each walkway earns by its length.
const EFFORT: u32 = 300_000;
/// The steps that a first search may try for each step of the shortest course there could be.
const EFFORT_PER_STEP: f32 = 30.0;
/// A search that follows the caverns may try this many times as many.
const FOLLOWING_PATIENCE: u32 = 6;
/// How many other landings are tried, at each end, for a link that cannot have its own walkway.
const STAND_INS: usize = 3;

pub(super) struct Network<'a> {
    draft: &'a Draft<'a>,
    gauge: Gauge,
    claims: Claims,
    pub landings: Vec<Landing>,
    /// The landing at each position, which is keyed by its bits.
    places: FxHashMap<[u32; 3], usize>,
    /// The floor that the landing at each end of a fixed way must have, keyed likewise.
    pinned: FxHashMap<[u32; 3], Vec3>,
    /// The floor at each post of each walkway.
    pub walkways: Vec<Vec<Vec3>>,
    /// The ways out of each landing.
    exits: Vec<Vec<Exit>>,
    /// The steps that searches may still try.
    effort: u32,
    /// The same for those that follow the caverns. Where they fail, the plain ones have lost nothing.
    following_effort: u32,
}

/// A walkway, as one of its two landings sees it.
#[derive(Clone, Copy)]
struct Exit {
    /// The landing at its other end.
    to: usize,
    walkway: usize,
    /// Whether its posts start from this end.
    forwards: bool,
}

impl<'a> Network<'a> {
    pub fn new(draft: &'a Draft, gauge: Gauge, fixed: &[FixedWay]) -> Self {
        let (mut claims, mut pinned) = (Claims::new(gauge), FxHashMap::default());
        for way in fixed {
            claims.add_walkway(&way.floors);
            pinned.extend(
                way.ends.map(bits).into_iter().zip([way.floors[0], way.floors[way.floors.len() - 1]]),
            );
        }
        let (landings, places, walkways, exits) = Default::default();
        Self {
            draft,
            gauge,
            claims,
            landings,
            places,
            pinned,
            walkways,
            exits,
            effort: EFFORT,
            following_effort: EFFORT,
        }
    }

    /// Whether an end is that of a fixed way, which leads on to its landing.
    pub fn is_fixed(&self, end: &End) -> bool {
        self.pinned.contains_key(&bits(end.position))
    }

    /// The landing for an end, which is made if it is new.
    pub fn landing(&mut self, end: &End) -> usize {
        *self.places.entry(bits(end.position)).or_insert_with(|| {
            let landing = match self.pinned.get(&bits(end.position)) {
                Some(&floor) => Landing::plain(&self.gauge, floor),
                None => Landing::new(self.draft, &self.gauge, &self.claims, end),
            };
            self.claims.add(landing.claim);
            self.landings.push(landing);
            self.exits.push(Vec::new());
            self.landings.len() - 1
        })
    }

    /// Gives two landings a walkway. If there is no room for one, it joins what they are joined to.
    pub fn join(&mut self, from: usize, to: usize) {
        if from == to || self.neighbors(from).any(|next| next == to) || self.lay(from, to) {
            return;
        }
        let stand_ins = |end: usize, other: usize| {
            let gap = |n: &usize| self.middle(*n).distance(self.middle(other));
            let mut joined: Vec<usize> = bfs_reach(end, |&n| self.neighbors(n)).skip(1).collect();
            joined.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            joined.into_iter().take(STAND_INS).map(move |stand_in| (stand_in, other))
        };
        if self.stops(from, to).is_none() {
            let pairs: Vec<_> = stand_ins(from, to).chain(stand_ins(to, from)).collect();
            pairs.into_iter().any(|(from, to)| self.lay(from, to));
        }
    }

    /// The floor from the middle of one landing to the middle of another.
    pub fn floors(&self, from: usize, to: usize) -> Option<Vec<Vec3>> {
        let mut floors = vec![self.middle(from)];
        for pair in self.stops(from, to)?.windows(2) {
            let &Exit { walkway, forwards, .. } =
                self.exits[pair[0]].iter().find(|exit| exit.to == pair[1])?;
            let first = floors.len();
            floors.extend(&self.walkways[walkway]);
            if !forwards {
                floors[first..].reverse();
            }
            floors.push(self.middle(pair[1]));
        }
        Some(floors)
    }

    fn middle(&self, landing: usize) -> Vec3 {
        self.landings[landing].claim.floor
    }

    fn neighbors(&self, landing: usize) -> impl Iterator<Item = usize> {
        self.exits[landing].iter().map(|exit| exit.to)
    }

    fn stops(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        bfs(&from, |&n| self.neighbors(n), |&n| n == to)
    }

    fn lay(&mut self, from: usize, to: usize) -> bool {
        let (draft, gauge) = (self.draft, self.gauge);
        let offset = self.middle(to) - self.middle(from);
        let steps = (offset.length() + offset.y.abs() / gauge.grade) / gauge.step + 10.0;
        let quick = (steps * EFFORT_PER_STEP) as u32;
        self.effort += quick / 4;
        let (roomy, tight) = (gauge.wide - draft.player.radius, draft.bounds.least_spare_room());
        if draft.biome(|biome| biome.worms.follow_caverns) && self.follow(from, to, quick, roomy) {
            return true;
        }
        // A landing that is hard to get into is easier to get out of, so searches start from each end in turn.
        let tries = [(quick, roomy), (4 * quick, roomy), (16 * quick, tight)].into_iter();
        for (number, ((effort, margin), [from, to])) in
            tries.flat_map(|how| [(how, [from, to]), (how, [to, from])]).enumerate()
        {
            let ends = [from, to].map(|end| self.landings[end].claim);
            if self.effort == 0
                || number == 2
                    && guide::guide(draft, gauge.player_on(ends[0].floor), gauge.player_on(ends[1].floor))
                        .is_none()
            {
                break;
            }
            let mut left = effort.min(self.effort);
            self.effort -= left;
            let course = self
                .search(from, to, margin)
                .run(draft.seed().derive("walkway", [from, to, number].map(|n| n as i32)), &mut left);
            self.effort += left;
            if let Some(floors) = course {
                self.add(from, to, floors);
                return true;
            }
        }
        false
    }

    /// Lays a walkway that follows the caverns, if one can be found.
    fn follow(&mut self, from: usize, to: usize, quick: u32, margin: f32) -> bool {
        self.following_effort += quick / 4;
        for (number, [from, to]) in [[from, to], [to, from]].into_iter().enumerate() {
            if self.following_effort == 0 {
                break;
            }
            let seed = self.draft.seed().derive("following", [from, to, number].map(|n| n as i32));
            let mut left = (FOLLOWING_PATIENCE * quick).min(self.following_effort);
            self.following_effort -= left;
            let prospect = Some(Prospect::new(self.draft, self.middle(from), self.middle(to)));
            let course = Search { prospect, ..self.search(from, to, margin) }.run(seed, &mut left);
            self.following_effort += left;
            if let Some(floors) = course {
                self.add(from, to, floors);
                return true;
            }
        }
        false
    }

    fn search(&self, from: usize, to: usize, margin: f32) -> Search<'_> {
        let [from, to] = [from, to].map(|end| self.landings[end].claim);
        Search {
            draft: self.draft,
            gauge: &self.gauge,
            claims: &self.claims,
            from,
            to,
            margin,
            prospect: None,
        }
    }

    fn add(&mut self, from: usize, to: usize, floors: Vec<Vec3>) {
        self.claims.add_walkway(&floors);
        self.exits[from].push(Exit { to, walkway: self.walkways.len(), forwards: true });
        self.exits[to].push(Exit { to: from, walkway: self.walkways.len(), forwards: false });
        self.walkways.push(floors);
    }
}

fn bits(position: Vec3) -> [u32; 3] {
    position.to_array().map(f32::to_bits)
}
