//! The marching-cubes table, generated from one rule: on every face of a cell, each stretch of air
//! corners is cut off by itself. Diagonal air therefore stays apart, as 6-connected regions do, and
//! two cells always agree about the face they share.
//!
//! Corner `n` is at x = bit 0, y = bit 1 and z = bit 2 of `n`. A case has a bit for each air corner.

use std::collections::BTreeMap;

/// An edge of the cell, as its two corners with the lower first.
pub(super) type Edge = (u8, u8);

/// The triangles of `case`, wound to face the air.
pub(super) fn triangles(case: u8) -> Vec<[Edge; 3]> {
    let mut next = outline(case);
    let mut triangles = Vec::new();
    while let Some((start, mut at)) = next.pop_first() {
        let mut ring = vec![start];
        while at != start {
            ring.push(at);
            at = next.remove(&at).expect("every crossed edge is entered once and left once");
        }
        triangles.extend(triangulate(&ring).1);
    }
    triangles
}

/// Where the wall goes next, across a face, from each edge it crosses.
fn outline(case: u8) -> BTreeMap<Edge, Edge> {
    let is_air = |corner: u8| case >> corner & 1 == 1;
    let edge = |a: u8, b: u8| (a.min(b), a.max(b));
    let mut next = BTreeMap::new();
    for (axis, side) in (0..6).map(|face| (face / 2, face % 2)) {
        let (u, v) = (1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
        // Anticlockwise, seen from outside the cell.
        let ring = if side == 1 { [0, u, u | v, v] } else { [0, v, u | v, u] };
        let corner = |n: usize| ring[n % 4] | side << axis;
        for enter in (0..4).filter(|&n| !is_air(corner(n)) && is_air(corner(n + 1))) {
            let leave = (enter + 1..).find(|&n| !is_air(corner(n + 1))).expect("the ring has rock");
            next.insert(edge(corner(leave), corner(leave + 1)), edge(corner(enter), corner(enter + 1)));
        }
    }
    next
}

/// The triangulation with the shortest diagonals, and its cost. A diagonal within a face could
/// coincide with one of the neighbouring cell's, so those are avoided.
fn triangulate(ring: &[Edge]) -> (u32, Vec<[Edge; 3]>) {
    let [first, .., last] = *ring else { unreachable!("a ring has at least two edges") };
    let splits = (1..ring.len() - 1).map(|apex| {
        let (left, right) = (triangulate(&ring[..=apex]), triangulate(&ring[apex..]));
        let triangles = [vec![[first, ring[apex], last]], left.1, right.1].concat();
        (left.0 + right.0 + diagonal_cost(first, last), triangles)
    });
    splits.min_by_key(|split| split.0).unwrap_or_default()
}

fn diagonal_cost(a: Edge, b: Edge) -> u32 {
    let middle = |edge: Edge, axis: u8| i32::from((edge.0 >> axis & 1) + (edge.1 >> axis & 1));
    let in_a_face = (0..3).any(|axis| middle(a, axis) == middle(b, axis) && middle(a, axis) != 1);
    (0..3).map(|axis| (middle(a, axis) - middle(b, axis)).pow(2) as u32).sum::<u32>()
        + 100 * u32::from(in_a_face)
}
