//! Puts the locks in an order in which all can be opened, and hides each key before its lock.

use caves_seed::Rng;

use super::{
    Role,
    sketch::{Passage, Sketch},
};

/// A lock's edge, and the node that its key lies in.
pub(super) struct Hidden {
    pub edge: usize,
    pub node: usize,
}

/// In the order they are opened. Each key lies behind the lock before it, so that none can be skipped, and the
/// zones are numbered again to match.
pub(super) fn hide(sketch: &mut Sketch, rng: &mut Rng) -> Vec<Hidden> {
    let mut locks: Vec<usize> =
        (0..sketch.edges.len()).filter(|&edge| sketch.edges[edge].passage == Passage::Locked).collect();
    // The way to the goal was laid first, so a zone's way on has an earlier edge than its vaults, and comes after them.
    locks.sort_by_key(|&edge| (sketch.nodes[sketch.edges[edge].from].zone, std::cmp::Reverse(edge)));
    let zones: Vec<usize> = locks.iter().map(|&edge| sketch.nodes[sketch.edges[edge].to].zone).collect();
    for node in &mut sketch.nodes {
        node.zone = zones.iter().position(|&zone| zone == node.zone).map_or(0, |place| place + 1);
    }
    let hidden = locks.into_iter().enumerate().map(|(zone, edge)| {
        let rooms = sketch
            .shuffled(rng, |node| sketch.nodes[node].zone == zone && sketch.nodes[node].role != Role::Secret);
        // At the end of a side way if there is one, and not by its own gate if that can be helped.
        let dislike = |&node: &usize| {
            let role = sketch.nodes[node].role;
            (role != Role::DeadEnd, role == Role::Start, node == sketch.edges[edge].from)
        };
        Hidden { edge, node: rooms.into_iter().min_by_key(dislike).expect("a zone has a room") }
    });
    hidden.collect()
}
