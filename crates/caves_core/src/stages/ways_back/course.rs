//! Finds the line of a way, by A* over strides that turn and climb gently. It keeps to floors and walls where
//! it can, so most ways are slopes and ledges. Lengths are in voxels.

use std::{cmp::Reverse, collections::BinaryHeap};

use caves_seed::Rng;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::{
    measures::BED,
    places::{NONE, Places},
    site::Site,
};
use crate::field::{Field, SOLID, Voxels};

/// A stride turns by at most one of these. A hairpin is then wide enough for its legs to miss each other.
const HEADINGS: usize = 12;
/// What a voxel of way costs: on the floor, along a wall, over a drop and through the rock.
const ON_FLOOR: f32 = 0.8;
const LEDGE: f32 = 1.7;
const BRIDGE: f32 = 3.2;
const TUNNEL: f32 = 3.8;
/// What a voxel left to go is reckoned to cost. It is high, so that the search is quick.
const GREED: f32 = 2.8;

/// What a way is to join.
pub(super) struct Errand<'a> {
    pub part: u32,
    /// The places that it may start from.
    pub from: Vec<u32>,
    /// Floors to head for.
    pub toward: Vec<Vec3>,
    /// Whether it can start at a place, and whether it can end at one.
    pub is_own: &'a dyn Fn(u32) -> bool,
    pub is_goal: &'a dyn Fn(u32) -> bool,
    /// Whether it may pass so near to another part's air that its own walls are cut short.
    pub squeezes: bool,
    /// The most strides that the search may go on from.
    pub budget: usize,
    /// The most that the way may cost.
    pub dearest: f32,
}

pub(super) struct Course {
    pub floors: Vec<Vec3>,
    /// The places at its start and its end.
    pub ends: [u32; 2],
}

#[derive(Clone, Copy)]
struct Post {
    floor: Vec3,
    heading: usize,
    cost: f32,
    parent: u32,
    /// The place that it stands on, if any.
    place: u32,
}

pub(super) fn plot(
    field: &Field,
    places: &Places,
    site: &Site,
    errand: &Errand,
    rng: &mut Rng,
) -> Option<Course> {
    let (stride, grade) = (site.measures.stride, site.measures.grade);
    let first = rng.unit();
    let strides: [Vec2; HEADINGS] = std::array::from_fn(|n| {
        let (z, x) = libm::sincosf((first + n as f32) * std::f32::consts::TAU / HEADINGS as f32);
        Vec2::new(x, z) * stride
    });
    let left = |floor: Vec3| {
        errand.toward.iter().map(|&goal| walk_length(floor, goal, grade)).fold(f32::MAX, f32::min)
    };
    let cell = |floor: Vec3| -> IVec3 { (floor / (0.7 * stride) / Vec3::new(1.0, grade, 1.0)).as_ivec3() };
    // The bits of a positive float sort as it does.
    let key = |estimate: f32, post: usize| Reverse(u64::from(estimate.to_bits()) << 32 | post as u64);

    let start =
        |&place: &u32| Post { floor: places.floor(place), heading: 0, cost: 0.0, parent: NONE, place };
    let mut posts: Vec<Post> = errand.from.iter().map(start).collect();
    let mut open: BinaryHeap<_> = (0..posts.len()).map(|post| key(0.0, post)).collect();
    let (mut seen, mut passing, mut budget) = (FxHashSet::default(), Vec::new(), errand.budget);
    while let Some(Reverse(next)) = open.pop() {
        let (number, post) = (next as u32, posts[next as u32 as usize]);
        let has_arrived = post.place != NONE && (errand.is_goal)(post.place);
        // Floor that is there already is in no lane's way.
        let mut is_allowed = || {
            site.allows(post.floor, errand.part, errand.squeezes)
                && (post.place != NONE || site.lanes.allow(post.floor, &mut passing))
        };
        if !seen.insert(cell(post.floor)) && !has_arrived || !is_allowed() {
            continue;
        } else if has_arrived {
            return Some(trace(&posts, number, errand));
        }
        budget = budget.checked_sub(1)?;
        let turns = if post.parent == NONE { 0..HEADINGS } else { HEADINGS - 1..HEADINGS + 2 };
        for heading in turns.map(|turn| (post.heading + turn) % HEADINGS) {
            let ahead = post.floor + strides[heading].extend(0.0).xzy();
            let rise = grade * stride;
            let is_near = |&place: &u32| (places.all[place as usize].sole - ahead.y).abs() <= rise;
            let ground = places.in_column(ahead.xz()).find(is_near).unwrap_or(NONE);
            let ground_height = places.all.get(ground as usize).map(|place| place.sole);
            let heights = [-rise, 0.0, rise].map(|rise| (ahead.y + rise, NONE)).into_iter();
            let heights =
                heights.filter(|(y, _)| ground_height.is_none_or(|ground| (y - ground).abs() > 0.3 * rise));
            for (y, place) in heights.chain(ground_height.map(|y| (y, ground))) {
                let (floor, arrives) = (ahead.with_y(y), place != NONE && (errand.is_goal)(place));
                if !arrives && seen.contains(&cell(floor)) {
                    continue;
                }
                let cost = post.cost + stride * price(field, places, site, floor);
                let to_go = if arrives { 0.0 } else { left(floor) };
                if cost + ON_FLOOR * to_go <= errand.dearest {
                    open.push(key(cost + GREED * to_go, posts.len()));
                    posts.push(Post { floor, heading, cost, parent: number, place });
                }
            }
        }
    }
    None
}

/// About how long a way between two floors is, if nothing is in it.
#[inline(always)]
pub(super) fn walk_length(a: Vec3, b: Vec3, grade: f32) -> f32 {
    let (run, climb) = (a.xz().distance(b.xz()), (a.y - b.y).abs() / grade);
    run.max(climb) + 0.15 * run.min(climb)
}

/// The cost of a voxel of way at `floor`.
fn price(field: &Field, places: &Places, site: &Site, floor: Vec3) -> f32 {
    let (height, headroom) = (site.measures.player.height, site.measures.headroom);
    let depth = field.value((floor + Vec3::new(0.5, 0.5 + 0.3 * height, 0.5)).floor().as_ivec3());
    let off_floor = match depth {
        0 => BRIDGE,
        u8::MAX => TUNNEL,
        SOLID.. => TUNNEL.midpoint(LEDGE),
        _ => LEDGE,
    };
    let (mut nearest, mut harm) = (f32::MAX, 0.0);
    for place in places.in_column(floor.xz()).map(|place| &places.all[place as usize]) {
        let over = floor.y - place.sole;
        if over >= -headroom && floor.y <= place.top + height {
            // It is heaped on this floor, or worn into it. Scree looks less made than a deep cut does.
            let change = if over > 0.0 { 0.7 * over } else { -2.0 * over } / height;
            nearest = nearest.min(if over.abs() < 0.3 { ON_FLOOR } else { 1.1 + change });
        } else if place.is_firm() && (-headroom - BED - 1.0..headroom + BED).contains(&over) {
            // It would break through this floor from below, or through its roof.
            harm = TUNNEL;
        }
    }
    // Next to a wall it is a ledge, however far down the floor is.
    let is_on_floor = nearest < BRIDGE && (nearest < off_floor || depth >= SOLID);
    harm + if is_on_floor { nearest } else { off_floor }
}

/// The course that ends at post `last`, less any start that can be walked as it is.
fn trace(posts: &[Post], last: u32, errand: &Errand) -> Course {
    let (mut floors, mut post) = (Vec::new(), posts[last as usize]);
    while post.parent != NONE && (post.place == NONE || !(errand.is_own)(post.place)) {
        floors.push(post.floor);
        post = posts[post.parent as usize];
    }
    floors.push(post.floor);
    floors.reverse();
    Course { floors, ends: [post.place, posts[last as usize].place] }
}
