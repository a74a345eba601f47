//! Lays a mission's graph on the lattice: the way to the goal, its locks, and then dead ends, loops and secrets.
//!
//! Each step does what it can. A sketch that lacks something is tried again, and the best is kept.
//! If no [free](Manner::Free) try has everything, [careful](Manner::Careful) ones follow.

use std::ops::RangeInclusive;

use caves_seed::{Rng, Seed};
use glam::IVec3;
use pathfinding::prelude::bfs;

use super::{
    Role,
    sketch::{Edge, Node, Passage, Sketch},
    stairs::Spiral,
};
use crate::recipe::{Cell, Mission, SIDES};

/// How many rooms may be laid out, in all the tries of one manner. A large mission seldom needs a second.
const EFFORT: u32 = 40_000;
/// The most rooms that a loop adds.
const LONGEST_LOOP: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Free,
    /// For a mission that is mostly dead ends or loops, and would box itself in. The way to the goal keeps away
    /// from itself, side ways fork, and loops use up the rooms that were kept for them.
    Careful,
}

/// The best sketch for a seed, and what it lacks, in words. `blank` must have a free cell on its top level.
pub(super) fn best<'a>(blank: &Sketch<'a>, mission: &Mission, seed: Seed) -> (Sketch<'a>, Vec<String>) {
    let mut best: Option<(Sketch, Vec<Lack>)> = None;
    let missing = |lacks: &[Lack]| lacks.iter().map(|lack| lack.asked - lack.found).sum::<usize>();
    let count = (EFFORT / mission.rooms).min(400) as i32;
    for tried in 0..2 * count {
        let manner = if tried < count { Manner::Free } else { Manner::Careful };
        let sketch = lay_out(blank.clone(), mission, manner, &mut seed.derive("layout", [tried]).rng());
        let lacks = lacks(&sketch, mission);
        if best.as_ref().is_none_or(|best| missing(&lacks) < missing(&best.1))
            && best.insert((sketch, lacks)).1.is_empty()
        {
            break;
        }
    }
    let (sketch, lacks) = best.expect("there was a try");
    (sketch, lacks.iter().map(|lack| format!("{} of {} {}", lack.found, lack.asked, lack.what)).collect())
}

struct Lack {
    what: &'static str,
    found: usize,
    asked: usize,
}

fn lacks(sketch: &Sketch, mission: &Mission) -> Vec<Lack> {
    let count = |role| sketch.nodes.iter().filter(|node| node.role == role).count();
    let locks = sketch.edges.iter().filter(|edge| edge.passage == Passage::Locked).count();
    let all = [
        ("rooms", rooms(sketch), mission.rooms),
        ("levels", 1 + count(Role::Stairs) / 2, sketch.lattice.cells.size().y as u32),
        ("locks", locks, mission.locks),
        ("loops", sketch.edges.len() + 1 - sketch.nodes.len(), mission.loops),
        ("dead ends", count(Role::DeadEnd), mission.dead_ends),
        ("secrets", count(Role::Secret), mission.secrets),
    ];
    let all = all.into_iter().map(|(what, found, asked)| Lack { what, found, asked: asked as usize });
    all.filter(|lack| lack.found < lack.asked).collect()
}

fn rooms(sketch: &Sketch) -> usize {
    (0..sketch.nodes.len()).filter(|&node| sketch.can_branch(node)).count()
}

fn lay_out<'a>(mut sketch: Sketch<'a>, mission: &Mission, manner: Manner, rng: &mut Rng) -> Sketch<'a> {
    let (levels, [locks, dead_ends, loops]) = (
        sketch.lattice.cells.size().y as usize,
        [mission.locks, mission.dead_ends, mission.loops].map(|it| it as usize),
    );
    // Some rooms are kept back, to make side ways longer.
    let most = (mission.main_rooms() as usize).max(2);
    let is_careful = manner == Manner::Careful;
    let kept_back = rng.below(if is_careful { dead_ends.min(most) } else { most / 4 } + 1);
    walk_to_goal(&mut sketch, (most - kept_back).max((locks + 2).max(2 * levels).min(most)), manner, rng);
    let rooms_left = |sketch: &Sketch| (mission.rooms as usize).saturating_sub(rooms(sketch));

    // A lock on a side way guards the key to the next.
    let side_locks = if is_careful { 0 } else { rng.below(dead_ends.min(locks / 3) + 1) };
    let zones = lock_main_way(&mut sketch, locks - side_locks, rng);
    for number in 0..dead_ends {
        match number.checked_sub(side_locks) {
            Some(_) if is_careful => {
                let spare = rooms_left(&sketch).saturating_sub(dead_ends - number);
                fork(&mut sketch, number % zones, spare, rng);
            }
            Some(number) => {
                _ = add_dead_end(&mut sketch, Some(number % zones), rng)
                    .or_else(|| add_dead_end(&mut sketch, Some(rng.below(zones)), rng))
            }
            None if zones > 1 => add_vault(&mut sketch, rng.below(zones - 1), zones + number, rng),
            None => {}
        }
    }
    for later in (0..loops).rev() {
        let left = rooms_left(&sketch);
        let spare = left.saturating_sub(2 * later).min(LONGEST_LOOP);
        // A careful loop takes its share of the rooms if it can, and more than that if it must.
        let lengths = match manner {
            Manner::Free => &[0..=spare][..],
            Manner::Careful => &[spare.min(2)..=spare, 0..=left.min(LONGEST_LOOP)],
        };
        _ = lengths.iter().any(|lengths| add_loop(&mut sketch, lengths, manner, rng));
    }
    for _ in 0..rooms_left(&sketch) {
        lengthen_an_end(&mut sketch, rng);
    }
    (0..mission.secrets).for_each(|_| add_secret(&mut sketch, rng));
    sketch
}

/// Lays `count` rooms in a line, shared between the levels, with stairs from each level to the next.
fn walk_to_goal(sketch: &mut Sketch, count: usize, manner: Manner, rng: &mut Rng) {
    let (cells, levels) = (sketch.lattice.cells, sketch.lattice.cells.size().y as usize);
    let top: Vec<Cell> = cells.iter().filter(|&cell| cell.y == 0 && sketch.is_free(cell)).collect();
    let cell = top[rng.below(top.len())];
    let mut last =
        sketch.add(Node { cell, role: Role::Start, floor: sketch.floor_near(cell, None, rng), zone: 0 });
    // The start is the first level's first room, as the room after the stairs is each other's.
    for level in 0..levels {
        let share = count * (level + 1) / levels - count * level / levels;
        for left in (1..share).rev() {
            let mut free = sketch.free_beside(sketch.nodes[last].cell, rng);
            if manner == Manner::Careful {
                free.sort_by_key(|&next| sketch.crowding(next));
            }
            let Some(next) = free.into_iter().find(|&next| sketch.has_space(next, left + 1)) else { break };
            last = sketch.grow(last, next, Role::Through, rng);
        }
        let Some(below) = (level + 1 < levels).then(|| descend(sketch, last, rng)).flatten() else { break };
        last = below;
    }
    if last > 0 {
        sketch.nodes[last].role = Role::Goal;
    }
}

/// Adds stairs beside `from`, and a room beyond their foot, which it gives.
fn descend(sketch: &mut Sketch, from: usize, rng: &mut Rng) -> Option<usize> {
    let Node { cell: beside, floor, .. } = sketch.nodes[from];
    for cell in sketch.free_beside(beside, rng) {
        let (below, entering) = (cell + IVec3::NEG_Y, SIDES.iter().position(|&side| beside + side == cell)?);
        let floors = [sketch.floor_near(cell, Some(floor), rng), sketch.floor_near(below, None, rng)];
        let mut spirals: Vec<Spiral> =
            Spiral::all(&sketch.lattice.scale, entering, floors[0] - floors[1]).collect();
        rng.shuffle(&mut spirals);
        let has_way_on =
            |spiral: &Spiral| sketch.is_free(below) && sketch.is_free(below + SIDES[spiral.leaving()]);
        let Some(spiral) = spirals.into_iter().find(has_way_on) else { continue };
        let [head, foot] = [(cell, floors[0]), (below, floors[1])]
            .map(|(cell, floor)| sketch.add(Node { cell, role: Role::Stairs, floor, zone: 0 }));
        sketch.edges.push(Edge { from, to: head, passage: Passage::Open });
        sketch.edges.push(Edge { from: head, to: foot, passage: Passage::Stairs(spiral) });
        return Some(sketch.grow(foot, below + SIDES[spiral.leaving()], Role::Through, rng));
    }
    None
}

/// Spreads up to `count` locks along the way to the goal, which is all there is yet. It gives the number of zones.
fn lock_main_way(sketch: &mut Sketch, count: usize, rng: &mut Rng) -> usize {
    // The start keeps a way out, and stairs stay with the room that leads to them.
    let may_lock = |&edge: &usize| edge > 0 && sketch.can_branch(sketch.edges[edge].to);
    let edges: Vec<usize> = (0..sketch.edges.len()).filter(may_lock).collect();
    let count = count.min(edges.len());
    for number in 0..count {
        let stretch = &edges[edges.len() * number / count..edges.len() * (number + 1) / count];
        let edge = &mut sketch.edges[stretch[rng.below(stretch.len())]];
        edge.passage = Passage::Locked;
        sketch.nodes[edge.to..].iter_mut().for_each(|node| node.zone += 1);
    }
    count + 1
}

/// Adds a node beside the first of `hosts` that has a free cell there.
fn branch(sketch: &mut Sketch, hosts: Vec<usize>, role: Role, rng: &mut Rng) -> Option<usize> {
    let mut places = hosts
        .into_iter()
        .map(|host| Some((host, *sketch.free_beside(sketch.nodes[host].cell, rng).first()?)));
    let (host, cell) = places.find_map(|place| place)?;
    Some(sketch.grow(host, cell, role, rng))
}

/// With no `zone`, any will do.
fn add_dead_end(sketch: &mut Sketch, zone: Option<usize>, rng: &mut Rng) -> Option<usize> {
    let is_host = |node: &Node| {
        zone.is_none_or(|zone| node.zone == zone) && matches!(node.role, Role::Start | Role::Through)
    };
    let hosts = sketch.shuffled(rng, |node| is_host(&sketch.nodes[node]));
    branch(sketch, hosts, Role::DeadEnd, rng)
}

/// Adds a dead end, in `zone` if it can. Where no room has space for one, it uses up to `spare` more rooms to
/// move ends on, since a room that was an end can then have one.
fn fork(sketch: &mut Sketch, zone: usize, spare: usize, rng: &mut Rng) {
    for lengthened in 0..=spare {
        let added = add_dead_end(sketch, Some(zone), rng).or_else(|| add_dead_end(sketch, None, rng));
        if added.is_some() || lengthened == spare || !lengthen_an_end(sketch, rng) {
            return;
        }
    }
}

/// Adds a dead end that has a lock, and so is a `zone` of its own.
fn add_vault(sketch: &mut Sketch, beside_zone: usize, zone: usize, rng: &mut Rng) {
    if let Some(vault) = add_dead_end(sketch, Some(beside_zone), rng) {
        sketch.nodes[vault].zone = zone;
        sketch.edges.last_mut().expect("it was just grown").passage = Passage::Locked;
    }
}

/// Joins two rooms of one zone a second time, by way of so many new ones, and tells whether it could. A zone may
/// have only one room, so a careful loop may also come back to where it began.
fn add_loop(sketch: &mut Sketch, lengths: &RangeInclusive<usize>, manner: Manner, rng: &mut Rng) -> bool {
    let (&least, &most) = (lengths.start(), lengths.end());
    let is_end = |node: usize| matches!(sketch.nodes[node].role, Role::Start | Role::Through | Role::Goal);
    let found = sketch.shuffled(rng, is_end).into_iter().find_map(|from| {
        let start = &sketch.nodes[from];
        // Each step is the cells so far: those of the new rooms, and then one more.
        let onward = |cells: &Vec<Cell>| {
            let may_go_on = cells.last().is_none_or(|&last| sketch.is_free(last) && cells.len() <= most);
            let beside = SIDES.map(|side| cells.last().unwrap_or(&start.cell) + side).into_iter();
            beside
                .filter(|next| may_go_on && !cells.contains(next))
                .map(|next| [&cells[..], &[next]].concat())
                .collect::<Vec<_>>()
        };
        let closes = |cells: &Vec<Cell>| {
            let may_return = manner == Manner::Careful && cells.len() == SIDES.len();
            cells
                .last()
                .and_then(|&last| sketch.node_at(last))
                .filter(|&to| cells.len() > least && (to != from || may_return) && is_end(to))
                .is_some_and(|to| {
                    let (end, reach) = (&sketch.nodes[to], cells.len() as f32 * sketch.greatest_rise());
                    end.zone == start.zone
                        && (end.floor - start.floor).abs() <= reach
                        && (cells.len() > 1 || !sketch.are_joined(from, to))
                })
        };
        Some((from, bfs(&Vec::new(), onward, closes)?.pop()?))
    });
    let Some((from, cells)) = found else { return false };
    let [between @ .., last] = &cells[..] else { return false };
    let to = sketch.node_at(*last).expect("a loop ends at a room");
    let (Node { floor, zone, .. }, mut before) = (sketch.nodes[from].clone(), from);
    let rise = (sketch.nodes[to].floor - floor) / cells.len() as f32;
    for (number, &cell) in between.iter().enumerate() {
        let node =
            sketch.add(Node { cell, role: Role::Through, floor: floor + rise * (number + 1) as f32, zone });
        sketch.edges.push(Edge {
            from: std::mem::replace(&mut before, node),
            to: node,
            passage: Passage::Open,
        });
    }
    sketch.edges.push(Edge { from: before, to, passage: Passage::Open });
    true
}

/// Moves a dead end, or failing that the goal, on by one room, and tells whether it could.
fn lengthen_an_end(sketch: &mut Sketch, rng: &mut Rng) -> bool {
    for role in [Role::DeadEnd, Role::Goal] {
        let ends = sketch.shuffled(rng, |node| sketch.nodes[node].role == role);
        if branch(sketch, ends, role, rng).is_some() {
            let old = sketch.edges[sketch.edges.len() - 1].from;
            sketch.nodes[old].role = Role::Through;
            return true;
        }
    }
    false
}

fn add_secret(sketch: &mut Sketch, rng: &mut Rng) {
    let hosts = sketch.shuffled(rng, |node| sketch.can_branch(node));
    if branch(sketch, hosts, Role::Secret, rng).is_some() {
        sketch.edges.last_mut().expect("it was just grown").passage = Passage::Secret;
    }
}
