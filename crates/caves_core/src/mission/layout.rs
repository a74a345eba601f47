//! Lays a mission's graph on the lattice: the way to the goal, its locks, and then dead ends, loops and secrets.
//!
//! Each step does what it can. A sketch that lacks something is tried again, and the best is kept.

use caves_seed::{Rng, Seed};
use glam::IVec3;
use pathfinding::prelude::bfs;

use super::{
    Role,
    sketch::{Edge, Node, Passage, Sketch},
    stairs::Spiral,
};
use crate::recipe::{Cell, Mission, SIDES};

/// How many rooms may be laid out, in all tries together. A large mission seldom needs a second.
const EFFORT: u32 = 40_000;
/// The most rooms that a loop adds.
const LONGEST_LOOP: usize = 3;

/// The best sketch for a seed, and what it lacks, in words. `blank` must have a free cell on its top level.
pub(super) fn best<'a>(blank: &Sketch<'a>, mission: &Mission, seed: Seed) -> (Sketch<'a>, Vec<String>) {
    let mut best: Option<(Sketch, Vec<Lack>)> = None;
    let missing = |lacks: &[Lack]| lacks.iter().map(|lack| lack.asked - lack.found).sum::<usize>();
    for tried in 0..(EFFORT / mission.rooms).min(400) as i32 {
        let sketch = lay_out(blank.clone(), mission, &mut seed.derive("layout", [tried]).rng());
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

fn lay_out<'a>(mut sketch: Sketch<'a>, mission: &Mission, rng: &mut Rng) -> Sketch<'a> {
    let (levels, [locks, dead_ends, loops]) = (
        sketch.lattice.cells.size().y as usize,
        [mission.locks, mission.dead_ends, mission.loops].map(|it| it as usize),
    );
    // Some rooms are kept back, to make side ways longer.
    let most = (mission.main_rooms() as usize).max(2);
    let main = (most - rng.below(most / 4 + 1)).max((locks + 2).max(2 * levels).min(most));
    walk_to_goal(&mut sketch, main, rng);

    // A lock on a side way guards the key to the next.
    let side_locks = rng.below(dead_ends.min(locks / 3) + 1);
    let zones = lock_main_way(&mut sketch, locks - side_locks, rng);
    for number in 0..dead_ends {
        match number.checked_sub(side_locks) {
            Some(number) => {
                _ = add_dead_end(&mut sketch, number % zones, rng)
                    .or_else(|| add_dead_end(&mut sketch, rng.below(zones), rng))
            }
            None if zones > 1 => add_vault(&mut sketch, rng.below(zones - 1), zones + number, rng),
            None => {}
        }
    }
    for later in (0..loops).rev() {
        let spare = (mission.rooms as usize).saturating_sub(rooms(&sketch) + 2 * later);
        add_loop(&mut sketch, spare.min(LONGEST_LOOP), rng);
    }
    for _ in rooms(&sketch)..mission.rooms as usize {
        lengthen_an_end(&mut sketch, rng);
    }
    (0..mission.secrets).for_each(|_| add_secret(&mut sketch, rng));
    sketch
}

/// Lays `count` rooms in a line, shared between the levels, with stairs from each level to the next.
fn walk_to_goal(sketch: &mut Sketch, count: usize, rng: &mut Rng) {
    let (cells, levels) = (sketch.lattice.cells, sketch.lattice.cells.size().y as usize);
    let top: Vec<Cell> = cells.iter().filter(|&cell| cell.y == 0 && sketch.is_free(cell)).collect();
    let cell = top[rng.below(top.len())];
    let mut last =
        sketch.add(Node { cell, role: Role::Start, floor: sketch.floor_near(cell, None, rng), zone: 0 });
    // The start is the first level's first room, as the room after the stairs is each other's.
    for level in 0..levels {
        let share = count * (level + 1) / levels - count * level / levels;
        for left in (1..share).rev() {
            let mut free = sketch.free_beside(sketch.nodes[last].cell, rng).into_iter();
            let Some(next) = free.find(|&next| sketch.has_space(next, left + 1)) else { break };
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

fn add_dead_end(sketch: &mut Sketch, zone: usize, rng: &mut Rng) -> Option<usize> {
    let is_host = |node: &Node| node.zone == zone && matches!(node.role, Role::Start | Role::Through);
    let hosts = sketch.shuffled(rng, |node| is_host(&sketch.nodes[node]));
    branch(sketch, hosts, Role::DeadEnd, rng)
}

/// Adds a dead end that has a lock, and so is a `zone` of its own.
fn add_vault(sketch: &mut Sketch, beside_zone: usize, zone: usize, rng: &mut Rng) {
    if let Some(vault) = add_dead_end(sketch, beside_zone, rng) {
        sketch.nodes[vault].zone = zone;
        sketch.edges.last_mut().expect("it was just grown").passage = Passage::Locked;
    }
}

/// Joins two rooms of one zone a second time, by way of up to `most` new ones.
fn add_loop(sketch: &mut Sketch, most: usize, rng: &mut Rng) {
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
            cells
                .last()
                .and_then(|&last| sketch.node_at(last))
                .filter(|&to| to != from && is_end(to))
                .is_some_and(|to| {
                    let (end, reach) = (&sketch.nodes[to], cells.len() as f32 * sketch.greatest_rise());
                    end.zone == start.zone
                        && (end.floor - start.floor).abs() <= reach
                        && (cells.len() > 1 || !sketch.are_joined(from, to))
                })
        };
        Some((from, bfs(&Vec::new(), onward, closes)?.pop()?))
    });
    let Some((from, cells)) = found else { return };
    let [between @ .., last] = &cells[..] else { return };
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
}

/// Moves a dead end, or failing that the goal, on by one room.
fn lengthen_an_end(sketch: &mut Sketch, rng: &mut Rng) {
    for role in [Role::DeadEnd, Role::Goal] {
        let ends = sketch.shuffled(rng, |node| sketch.nodes[node].role == role);
        if branch(sketch, ends, role, rng).is_some() {
            let old = sketch.edges[sketch.edges.len() - 1].from;
            sketch.nodes[old].role = Role::Through;
            return;
        }
    }
}

fn add_secret(sketch: &mut Sketch, rng: &mut Rng) {
    let hosts = sketch.shuffled(rng, |node| sketch.can_branch(node));
    if branch(sketch, hosts, Role::Secret, rng).is_some() {
        sketch.edges.last_mut().expect("it was just grown").passage = Passage::Secret;
    }
}
