//! Which places the player can get to, and from which they can get back.

use std::{collections::BTreeSet, ops::Range};

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{
    places::{NONE, Place, Places},
    site::Site,
};

/// The most places in a nook, such as the corner behind a pillar.
const NOOK: usize = 4;

/// What becomes of a player at a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Trapped,
    /// They can get to an open face, beyond which nothing is known.
    Leaves,
    Returns,
}

/// Somewhere that the player may start, or is promised a way to.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The middle of the body, in voxels.
    pub point: Vec3,
    /// The region of air that it is in.
    pub part: u32,
}

/// Where a [`Start`] comes to rest.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub place: u32,
    pub part: u32,
    /// The first landing of the same part, which all the rest must be joined to.
    pub home: u32,
}

/// Floor that the walker can get about on, or a single place that is not firm.
#[derive(Clone)]
pub(super) struct Patch {
    pub first: u32,
    /// How many places it has.
    pub size: usize,
    pub fate: Fate,
    /// The part from whose starts the player can get to it, or [`NONE`].
    pub reached: u32,
    /// Whether they get to it only through a gap that is too tight for the walker.
    is_squeezed_into: bool,
    /// Where those of its places that touch others are in `rims`.
    rim: Range<u32>,
}

impl Patch {
    pub fn is_trap(&self) -> bool {
        self.fate == Fate::Trapped && self.reached != NONE
    }
}

pub(super) struct Verdict {
    pub landings: Vec<Landing>,
    pub patches: Vec<Patch>,
    /// For each place.
    patch_of: Vec<u32>,
    rims: Vec<u32>,
}

impl Verdict {
    pub fn new(places: &Places, site: &Site, starts: &[Start]) -> Self {
        let (landings, patch_of) = (landings(places, site, starts), vec![NONE; places.all.len()]);
        let mut verdict = Self { landings, patches: Vec::new(), patch_of, rims: Vec::new() };
        verdict.find_patches(places);
        let edge: Vec<u32> = match site.has_open_face() {
            true => places.iter().filter(|&place| site.is_near_open_face(places, place)).collect(),
            false => Vec::new(),
        };
        verdict.find_reach(places, site, &edge);
        let homes: Vec<u32> = verdict.landings.iter().map(|landing| landing.home).collect();
        verdict.spread_fate(places, homes, Fate::Returns);
        verdict.spread_fate(
            places,
            edge.iter().copied().filter(|&place| site.is_way_out(places, place)),
            Fate::Leaves,
        );

        verdict
    }

    /// The number of a place's patch.
    #[inline(always)]
    pub fn number(&self, place: u32) -> usize {
        self.patch_of[place as usize] as usize
    }

    #[inline(always)]
    pub fn patch(&self, place: u32) -> &Patch {
        &self.patches[self.number(place)]
    }

    fn find_patches(&mut self, places: &Places) {
        let mut open = Vec::new();
        for first in places.iter() {
            if self.patch_of[first as usize] != NONE {
                continue;
            }
            let (number, rim_start, mut size) = (self.patches.len() as u32, self.rims.len() as u32, 0);
            self.patch_of[first as usize] = number;
            open.push(first);
            while let Some(place) = open.pop() {
                let Place { walks, is_rim, .. } = places.all[place as usize];
                size += 1;
                if is_rim {
                    self.rims.push(place);
                }
                for next in walks {
                    if self.patch_of.get(next as usize) == Some(&NONE) {
                        self.patch_of[next as usize] = number;
                        open.push(next);
                    }
                }
            }
            let rim = rim_start..self.rims.len() as u32;
            self.patches.push(Patch {
                first,
                size,
                fate: Fate::Trapped,
                reached: NONE,
                is_squeezed_into: false,
                rim,
            });
        }
    }

    /// Floods out from the patches that are `open`. `enter` is given a place of one, a place that touches it
    /// and the patch of that, and tells whether to go on from there.
    #[inline(always)]
    fn flood(
        &mut self,
        places: &Places,
        mut open: Vec<usize>,
        mut enter: impl FnMut(&Place, &Place, &mut Patch) -> bool,
    ) {
        while let Some(patch) = open.pop() {
            for rim in self.patches[patch].rim.clone() {
                let place = &places.all[self.rims[rim as usize] as usize];
                for &next in places.rim_contacts(place) {
                    let number = self.patch_of[next as usize] as usize;
                    if enter(place, &places.all[next as usize], &mut self.patches[number]) {
                        open.push(number);
                    }
                }
            }
        }
    }

    /// Gives `fate` to the trapped places from which the player can get to any of `goals`. No way back leads
    /// through a squeeze, unless it is from a nook or the way there did.
    pub fn spread_fate(&mut self, places: &Places, goals: impl IntoIterator<Item = u32>, fate: Fate) {
        let mut goals: Vec<u32> = goals.into_iter().collect();
        let free = |patch: &mut Patch| {
            patch.fate == Fate::Trapped && std::mem::replace(&mut patch.fate, fate) != fate
        };
        for has_squeezed in [false, true] {
            let mut open: Vec<usize> = goals.drain(..).map(|goal| self.number(goal)).collect();
            open.retain(|&patch| free(&mut self.patches[patch]));
            self.flood(places, open, |to, from, patch| {
                if patch.fate != Fate::Trapped || !places.can_move(from, to) {
                    return false;
                }
                let may_squeeze = patch.is_squeezed_into || patch.size <= NOOK;
                if !has_squeezed && from.squeezes_into(to) {
                    goals.extend(may_squeeze.then_some(patch.first));
                    return false;
                }
                (may_squeeze || !has_squeezed) && free(patch)
            });
        }
    }

    /// The player may also come in anywhere on the `edge` that is in a part's own air.
    fn find_reach(&mut self, places: &Places, site: &Site, edge: &[u32]) {
        let climb = site.measures.scramble.max(site.measures.steepest);
        let entries: Vec<(u32, u32)> =
            edge.iter().filter_map(|&place| Some((place, site.part_at(places.foot(place))?))).collect();
        let landings = self.landings.clone();
        let parts: BTreeSet<u32> = landings.iter().map(|landing| landing.part).collect();
        for part in parts {
            let starts =
                landings.iter().map(|landing| (landing.place, landing.part)).chain(entries.iter().copied());
            let mut starts: Vec<u32> = starts.filter(|start| start.1 == part).map(|start| start.0).collect();
            for is_squeezed_into in [false, true] {
                let reach = |patch: &mut Patch| {
                    let is_new = patch.reached == NONE;
                    if is_new {
                        (patch.reached, patch.is_squeezed_into) = (part, is_squeezed_into);
                    }
                    is_new
                };
                let mut open: Vec<usize> = starts.drain(..).map(|place| self.number(place)).collect();
                open.retain(|&patch| reach(&mut self.patches[patch]));
                self.flood(places, open, |from, to, patch| {
                    if patch.reached != NONE || to.level > from.level + climb {
                        return false;
                    }
                    let must_wait = !is_squeezed_into && from.squeezes_into(to);
                    starts.extend(must_wait.then_some(patch.first));
                    !must_wait && reach(patch)
                });
            }
        }
    }

    pub fn are_joined(&self, a: u32, b: u32) -> bool {
        self.number(a) == self.number(b)
    }

    /// The patches that break the promise: traps, and the floor of a start that cannot be walked to.
    pub fn faults(&self) -> impl Iterator<Item = &Patch> {
        let apart = self.landings.iter().filter(|landing| !self.are_joined(landing.place, landing.home));
        let apart: FxHashSet<u32> = apart.map(|landing| self.patch(landing.place).first).collect();
        self.patches
            .iter()
            .filter(move |patch| patch.is_trap() || !apart.is_empty() && apart.contains(&patch.first))
    }
}

fn landings(places: &Places, site: &Site, starts: &[Start]) -> Vec<Landing> {
    let mut landings: Vec<Landing> = Vec::new();
    for &Start { point, part } in starts {
        let lands = |&place: &u32| places.all[place as usize].is_firm() || !site.is_way_out(places, place);
        if let Some(place) = places.landing(point).filter(lands) {
            let home = landings.iter().find(|first| first.part == part).map_or(place, |first| first.place);
            landings.push(Landing { place, part, home });
        }
    }
    landings
}
