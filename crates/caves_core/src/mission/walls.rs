//! The walls between cells. Every face between two zones has one, and they overlap at their edges, so nothing
//! gets from one zone to another but through a wall.

use glam::{IVec3, Vec3};
use pathfinding::prelude::bfs_reach;
use rustc_hash::FxHashMap;

use super::sketch::{Passage, Sketch};
use crate::{
    recipe::{Cell, Lattice},
    space::{FACE_STEPS, GridBox, RoundedBox},
};

/// A slab on the face between two cells, in the cave's frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wall {
    pub solid: RoundedBox,
    /// Exactly those that lie in it.
    pub samples: GridBox,
    /// Whether it parts two zones, and so is of the mission's shell. The rest hide secrets.
    pub is_shell: bool,
    pub(super) between: [Cell; 2],
}

impl Wall {
    fn new(lattice: &Lattice, between: [Cell; 2], is_shell: bool) -> Self {
        let ([a, b], voxel) = (between.map(|cell| lattice.whole(cell)), lattice.grid.voxel_size);
        let (min, max) = (a.0.max(b.0) - lattice.scale.half_wall, a.1.min(b.1) + lattice.scale.half_wall);
        let samples = GridBox { min: (min / voxel).ceil().as_ivec3(), max: (max / voxel).floor().as_ivec3() };
        // Its faces lie halfway between samples, so that rounding leaves none in doubt.
        let corners = [samples.min, samples.max].map(|corner| lattice.grid.position(corner));
        Self {
            solid: RoundedBox::around((corners[0] - voxel / 2.0, corners[1] + voxel / 2.0), 0.0),
            samples,
            is_shell,
            between,
        }
    }

    /// Where a line through `points` crosses its middle.
    pub(super) fn crossing(&self, points: &[Vec3]) -> Vec3 {
        let ((min, max), axis) =
            (self.solid.bounds(), (self.between[1] - self.between[0]).abs().max_position());
        let beyond = |point: Vec3| point[axis] - min[axis].midpoint(max[axis]);
        let leg = points.windows(2).find(|leg| (beyond(leg[0]) < 0.0) != (beyond(leg[1]) < 0.0));
        leg.map_or(points[0], |leg| leg[0].lerp(leg[1], beyond(leg[0]) / (beyond(leg[0]) - beyond(leg[1]))))
    }
}

pub(super) fn walls(sketch: &Sketch) -> Vec<Wall> {
    let (lattice, zones) = (sketch.lattice, zones(sketch));
    let faces = lattice.cells.iter().flat_map(|cell| IVec3::AXES.map(|step| [cell, cell + step]));
    let shell = faces.filter(|[a, b]| zones.get(b).is_some_and(|zone| *zone != zones[a]));
    let secrets = sketch.edges.iter().filter(|edge| edge.passage == Passage::Secret);
    let secrets = secrets
        .map(|edge| Wall::new(lattice, [edge.from, edge.to].map(|node| sketch.nodes[node].cell), false));
    shell.map(|between| Wall::new(lattice, between, true)).chain(secrets).collect()
}

/// The zone of every cell. One with no room takes that of the nearest with one.
fn zones(sketch: &Sketch) -> FxHashMap<Cell, usize> {
    let mut zones: FxHashMap<Cell, usize> = sketch.nodes.iter().map(|node| (node.cell, node.zone)).collect();
    let spread = |from: &Option<Cell>| -> Vec<Option<Cell>> {
        let Some(from) = *from else { return sketch.nodes.iter().map(|node| Some(node.cell)).collect() };
        let (beside, zone) = (FACE_STEPS.map(|step| from + step).into_iter(), zones[&from]);
        beside
            .filter(|&cell| sketch.lattice.cells.contains(cell))
            .inspect(|&cell| _ = zones.entry(cell).or_insert(zone))
            .map(Some)
            .collect()
    };
    bfs_reach(None, spread).for_each(drop);
    zones
}
