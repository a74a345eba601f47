//! A graph with some of its places left out.

use glam::{IVec3, Vec3};

use super::search::{Entry, Graph};
use crate::space::GridBox;

/// Lengths are in voxels.
pub(super) struct Barred<'a> {
    pub graph: Box<dyn Graph + 'a>,
    /// Whether the middle of the body may be at a point.
    pub allows: &'a dyn Fn(Vec3) -> bool,
}

impl Barred<'_> {
    fn allows(&self, position: Vec3) -> bool {
        (self.allows)(self.graph.center(position))
    }

    /// Whether it allows every half voxel of a straight line, but for its start.
    fn allows_line(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (2.0 * from.distance(to)) as u32 + 1;
        (1..=steps).all(|step| self.allows(from.lerp(to, step as f32 / steps as f32)))
    }
}

impl Graph for Barred<'_> {
    fn pulls(&self) -> usize {
        self.graph.pulls()
    }

    fn enter(&mut self, point: Vec3) -> Option<Entry> {
        self.graph.enter(point)
    }

    fn position(&self, node: u32) -> Vec3 {
        self.graph.position(node)
    }

    fn nodes_in(&mut self, samples: GridBox) -> Vec<u32> {
        self.graph.nodes_in(samples)
    }

    fn sight(&self) -> IVec3 {
        self.graph.sight()
    }

    fn toll(&self, node: u32) -> f32 {
        self.graph.toll(node)
    }

    fn walks(&mut self, node: u32, found: &mut Vec<u32>) {
        let (first, from) = (found.len(), self.position(node));
        self.graph.walks(node, found);
        // A body that starts where it may not be can go anywhere, and so find its way out.
        if self.allows(from) {
            found.extract_if(first.., |next| !self.allows_line(from, self.position(*next))).for_each(drop);
        }
    }

    fn leaps(&mut self, node: u32, found: &mut Vec<u32>) {
        let first = found.len();
        self.graph.leaps(node, found);
        found.extract_if(first.., |next| !self.allows(self.position(*next))).for_each(drop);
    }

    fn trace(&self, nodes: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.graph.trace(nodes, from, to)
    }

    fn line(&self, from: Vec3, to: Vec3, passed: &mut Vec<Vec3>) -> bool {
        let first = passed.len();
        self.graph.line(from, to, passed)
            && passed[first..]
                .iter()
                .try_fold(from, |last, &next| self.allows_line(last, next).then_some(next))
                .is_some()
    }

    fn eased(&self, position: Vec3) -> Vec3 {
        self.graph.eased(position)
    }

    fn center(&self, position: Vec3) -> Vec3 {
        self.graph.center(position)
    }
}
