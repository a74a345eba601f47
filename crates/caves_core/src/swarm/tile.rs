//! The places where a body can be in a cube of 16³ cells, and the moves from each. Lengths are in voxels.

use std::ops::Range;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::{
    navigate::{Graph, Piece},
    space::{GridBox, split},
};

/// A tile's coordinates are those of its cells, shifted by this.
pub(super) const TILE_BITS: i32 = 4;

/// A node of an agent's graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    /// The soles of one that walks, or else the middle of the body.
    pub position: Vec3,
    /// How many more voxels each voxel through it counts for. It is over 0 only in rock.
    pub toll: f32,
    /// The samples that it stands for in its block. One that walks has none.
    pub bits: u64,
}

impl Place {
    /// No other place has the same.
    pub fn cell(&self) -> IVec3 {
        split(self.position).0
    }

    pub fn piece(&self) -> Piece {
        Piece { block: self.cell() >> 2, bits: self.bits }
    }
}

/// Where a move ends. Another tile may be made again, so a place in it is known only by its cell.
#[derive(Clone, Copy)]
pub(super) enum End {
    Within(u16),
    Beyond(IVec3),
}

pub(super) struct Tile {
    /// In the order of their blocks of 4³ cells.
    pub places: Vec<Place>,
    /// Where each block's places start.
    starts: [u16; 65],
    /// The moves that can be made both ways, from each place in turn.
    pub walks: Vec<End>,
    /// Where each place's walks end.
    pub walk_ends: Vec<u32>,
    pub leaps: Vec<(u16, End)>,
}

fn block_index(cell: IVec3) -> usize {
    IVec3::new(1, 4, 16).dot(cell >> 2 & 3) as usize
}

impl Tile {
    pub fn cells(coord: IVec3) -> GridBox {
        GridBox::sized(coord << TILE_BITS, IVec3::splat(1 << TILE_BITS))
    }

    /// `None` if it has no places. `graph` must be fresh, so that the result depends on the rock alone.
    pub fn new(graph: &mut dyn Graph, coord: IVec3) -> Option<Self> {
        let mut nodes = graph.nodes_in(Self::cells(coord));
        let place = |&node: &u32| Place {
            position: graph.position(node),
            toll: graph.toll(node),
            bits: graph.bits(node),
        };
        nodes.first()?;
        nodes.sort_by_cached_key(|node| block_index(place(node).cell()));
        let places: Vec<Place> = nodes.iter().map(place).collect();
        let starts = std::array::from_fn(|n| places.partition_point(|it| block_index(it.cell()) < n) as u16);
        let own: FxHashMap<u32, u16> = nodes.iter().copied().zip(0..).collect();
        let end = |graph: &dyn Graph, node: u32| {
            own.get(&node).map_or_else(|| End::Beyond(split(graph.position(node)).0), |&it| End::Within(it))
        };
        let (mut walks, mut walk_ends, mut leaps, mut found) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, &node) in (0..).zip(&nodes) {
            graph.walks(node, &mut found);
            walks.extend(found.drain(..).map(|next| end(graph, next)));
            walk_ends.push(walks.len() as u32);
            graph.leaps(node, &mut found);
            leaps.extend(found.drain(..).map(|next| (index, end(graph, next))));
        }
        Some(Self { places, starts, walks, walk_ends, leaps })
    }

    /// The places in the block that holds `cell`.
    pub fn in_block(&self, cell: IVec3) -> Range<usize> {
        self.starts[block_index(cell)].into()..self.starts[block_index(cell) + 1].into()
    }
}
