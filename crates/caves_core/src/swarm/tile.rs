//! The places where a body can be in a cube of 16³ cells, and the moves from each. Lengths are in voxels.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::{
    navigate::{Graph, Piece, bit_of},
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
    /// In the order of their blocks of 4³ cells, and then of their cells.
    pub places: Vec<Place>,
    /// For each block, its first place, and the cells or samples that its places stand for.
    blocks: [(u16, u64); 64],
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
        nodes.sort_by_cached_key(|node| (block_index(place(node).cell()), bit_of(place(node).cell())));
        let places: Vec<Place> = nodes.iter().map(place).collect();
        let mut blocks = [(0, 0); 64];
        for (index, place) in places.iter().enumerate().rev() {
            let (first, taken) = &mut blocks[block_index(place.cell())];
            (*first, *taken) = (index as u16, *taken | place.bits | bit_of(place.cell()));
        }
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
        Some(Self { places, blocks, walks, walk_ends, leaps })
    }

    /// The place that is in `cell`, or stands for the sample of that name.
    #[inline]
    pub fn at(&self, cell: IVec3) -> Option<usize> {
        let ((first, taken), bit) = (self.blocks[block_index(cell)], bit_of(cell));
        let first = (taken & bit != 0).then_some(usize::from(first))?;
        match self.places[first].bits {
            0 => Some(first + (taken & (bit - 1)).count_ones() as usize),
            _ => (first..self.places.len()).find(|&index| self.places[index].bits & bit != 0),
        }
    }
}
