//! A mission as a graph on the lattice's cells, before it has any shape.

use caves_seed::Rng;
use glam::IVec3;
use pathfinding::prelude::bfs_reach;

use super::{Role, stairs::Spiral};
use crate::{
    recipe::{Cell, Lattice, SIDES},
    space::GridBox,
};

#[derive(Clone)]
pub(super) struct Node {
    pub cell: Cell,
    pub role: Role,
    /// The height of its floor, in metres.
    pub floor: f32,
    /// Nodes with no lock between them have the same.
    pub zone: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passage {
    Open,
    Stairs(Spiral),
    Locked,
    Secret,
}

/// It runs away from the start.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub passage: Passage,
}

#[derive(Clone, Copy, PartialEq)]
enum Tenant {
    /// Protected rock.
    Blocked,
    Nobody,
    Node(usize),
}

#[derive(Clone)]
pub(super) struct Sketch<'a> {
    pub lattice: &'a Lattice,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// In the order of the lattice's cells.
    tenants: Vec<Tenant>,
}

impl<'a> Sketch<'a> {
    pub fn new(lattice: &'a Lattice, free: &[Cell]) -> Self {
        let mut tenants = vec![Tenant::Blocked; lattice.cells.count()];
        free.iter()
            .filter_map(|&cell| lattice.cells.index(cell))
            .for_each(|index| tenants[index] = Tenant::Nobody);
        Self { lattice, nodes: Vec::new(), edges: Vec::new(), tenants }
    }

    fn tenant(&self, cell: Cell) -> Tenant {
        self.lattice.cells.index(cell).map_or(Tenant::Blocked, |index| self.tenants[index])
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.tenant(cell) == Tenant::Nobody
    }

    pub fn node_at(&self, cell: Cell) -> Option<usize> {
        if let Tenant::Node(node) = self.tenant(cell) { Some(node) } else { None }
    }

    /// The free cells beside one, in random order.
    pub fn free_beside(&self, cell: Cell, rng: &mut Rng) -> Vec<Cell> {
        let mut free: Vec<Cell> =
            SIDES.map(|side| cell + side).into_iter().filter(|&it| self.is_free(it)).collect();
        rng.shuffle(&mut free);
        free
    }

    /// How many of the cells round one, on its level, are taken or are not there.
    pub fn crowding(&self, cell: Cell) -> usize {
        let reach = IVec3::new(2, 0, 2);
        GridBox { min: cell - reach, max: cell + reach }.iter().filter(|&it| !self.is_free(it)).count()
    }

    /// Whether `count` free cells of one level, with `cell`, are joined to each other.
    pub fn has_space(&self, cell: Cell, count: usize) -> bool {
        let beside = |&cell: &Cell| SIDES.map(|side| cell + side).into_iter().filter(|&it| self.is_free(it));
        bfs_reach(cell, beside).take(count).count() == count
    }

    /// How much higher or lower one room may be than the next, in metres.
    pub fn greatest_rise(&self) -> f32 {
        let scale = self.lattice.scale;
        0.5 * scale.gauge.grade * (self.lattice.size.min_element() - 2.0 * scale.level_run)
    }

    /// A height for the floor of `cell`, within reach of one at `beside`.
    pub fn floor_near(&self, cell: Cell, beside: Option<f32>, rng: &mut Rng) -> f32 {
        let ((low, high), rise) = (self.lattice.floors(cell), self.greatest_rise());
        let (low, high) = beside.map_or((low, high), |floor| (low.max(floor - rise), high.min(floor + rise)));
        rng.between(low, high)
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.tenants[self.lattice.cells.index(node.cell).expect("it is a free cell")] =
            Tenant::Node(self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds a node in a free cell beside `from`, in its zone and with an open way from it.
    pub fn grow(&mut self, from: usize, cell: Cell, role: Role, rng: &mut Rng) -> usize {
        let Node { floor, zone, .. } = self.nodes[from];
        let to = self.add(Node { cell, role, floor: self.floor_near(cell, Some(floor), rng), zone });
        self.edges.push(Edge { from, to, passage: Passage::Open });
        to
    }

    /// Whether more ways may leave a node. Stairs need the whole of their cells.
    pub fn can_branch(&self, node: usize) -> bool {
        !matches!(self.nodes[node].role, Role::Stairs | Role::Secret)
    }

    /// The nodes that `is_wanted` picks, in random order.
    pub fn shuffled(&self, rng: &mut Rng, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut nodes: Vec<usize> = (0..self.nodes.len()).filter(|&node| is_wanted(node)).collect();
        rng.shuffle(&mut nodes);
        nodes
    }

    pub fn are_joined(&self, a: usize, b: usize) -> bool {
        self.edges.iter().any(|edge| [edge.from, edge.to] == [a, b] || [edge.from, edge.to] == [b, a])
    }

    /// The place in [`SIDES`] of the step from one node to the next, which is beside it.
    pub fn side(&self, from: usize, to: usize) -> usize {
        let step: IVec3 = self.nodes[to].cell - self.nodes[from].cell;
        SIDES.iter().position(|&side| side == step).expect("the nodes are side by side")
    }
}
