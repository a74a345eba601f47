//! Which points of a centreline are joined to which.

use pathfinding::prelude::bfs_reach;
use rustc_hash::FxHashSet;

/// The neighbours of each point. An edge that is listed twice counts once.
pub(crate) struct Graph(Vec<Vec<u32>>);

impl Graph {
    pub fn new(points: usize, edges: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut neighbors = vec![Vec::new(); points];
        for [from, to] in edges {
            neighbors[from as usize].push(to);
            neighbors[to as usize].push(from);
        }
        for list in &mut neighbors {
            list.sort_unstable();
            list.dedup();
        }
        Self(neighbors)
    }

    pub fn neighbors(&self, point: u32) -> &[u32] {
        &self.0[point as usize]
    }

    fn points(&self) -> impl Iterator<Item = u32> + Clone {
        0..self.0.len() as u32
    }

    /// The points of each piece that edges hold together.
    pub(super) fn pieces(&self) -> Vec<Vec<u32>> {
        let (mut is_met, mut pieces) = (vec![false; self.0.len()], Vec::new());
        for first in self.points() {
            if !is_met[first as usize] && !self.neighbors(first).is_empty() {
                let piece: Vec<u32> = bfs_reach(first, |&at| self.neighbors(at).iter().copied()).collect();
                piece.iter().for_each(|&point| is_met[point as usize] = true);
                pieces.push(piece);
            }
        }
        pieces
    }

    /// The points along each stretch between junctions or ends. A ring comes back to its first point.
    pub fn branches(&self) -> Vec<Vec<u32>> {
        let (mut walked, mut branches) = (FxHashSet::default(), Vec::new());
        let stops = self.points().filter(|&point| self.neighbors(point).len() != 2);
        // Only rings are left once every stop has been walked from.
        for first in stops.chain(self.points()) {
            for &second in self.neighbors(first) {
                let (mut branch, mut step) = (vec![first], Some((first, second)));
                while let Some((from, to)) =
                    step.filter(|&(from, to)| walked.insert([from.min(to), from.max(to)]))
                {
                    branch.push(to);
                    step = match *self.neighbors(to) {
                        [a, b] => Some((to, if a == from { b } else { a })),
                        _ => None,
                    };
                }
                branches.extend((branch.len() > 1).then_some(branch));
            }
        }
        branches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edge_is_on_one_branch() {
        let fork = [[0, 1], [1, 2], [2, 3], [2, 4], [1, 0]];
        let graph = Graph::new(9, fork.into_iter().chain([[5, 6], [6, 7], [7, 5]]));
        assert_eq!(graph.branches(), [vec![0, 1, 2], vec![2, 3], vec![2, 4], vec![5, 6, 7, 5]]);
        assert_eq!(graph.pieces(), [vec![0, 1, 2, 3, 4], vec![5, 6, 7]]);
    }
}
