//! Tiles joined into one graph, whose places are numbered from zero. Lengths are in voxels.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    tile::{End, Place, TILE_BITS, Tile},
    tiles::Tiles,
};
use crate::space::{CORNERS, GridBox, split};

/// How far out of its column a walker may stray, so that it can go straight along a staircase of them.
const OVERHANG: f32 = 0.2;

#[derive(Default)]
pub(super) struct Network {
    /// Each tile, and the number of its first place.
    tiles: FxHashMap<IVec3, (u32, Arc<Tile>)>,
    pub places: Vec<Place>,
    walks: Vec<u32>,
    /// Where each place's walks start, and then where the last one's end.
    walk_starts: Vec<u32>,
    /// Where each leap ends and starts, in order.
    leaps: Vec<(u32, u32)>,
}

impl Network {
    pub fn new(tiles: &Tiles) -> Self {
        let mut order: Vec<_> =
            tiles.all.iter().filter_map(|(&at, tile)| Some((at, tile.as_ref()?))).collect();
        order.sort_unstable_by_key(|(coord, _)| coord.to_array());
        let mut network = Self::default();
        for &(coord, tile) in &order {
            network.tiles.insert(coord, (network.places.len() as u32, tile.clone()));
            network.places.extend(&tile.places);
        }
        let (mut walks, mut walk_starts, mut leaps) = (Vec::new(), vec![0], Vec::new());
        for (coord, tile) in order {
            let first = network.tiles[&coord].0;
            let number = |end: &End| match *end {
                End::Within(index) => Some(first + u32::from(index)),
                End::Beyond(cell) => network.at(cell),
            };
            let mut start = 0;
            for &end in &tile.walk_ends {
                walks.extend(tile.walks[start..end as usize].iter().filter_map(number));
                walk_starts.push(walks.len() as u32);
                start = end as usize;
            }
            leaps.extend(
                tile.leaps.iter().filter_map(|(from, to)| Some((number(to)?, first + u32::from(*from)))),
            );
        }
        leaps.sort_unstable();
        Self { walks, walk_starts, leaps, ..network }
    }

    #[inline]
    pub fn place(&self, node: u32) -> &Place {
        &self.places[node as usize]
    }

    /// The places one walk from `node`.
    #[inline]
    pub fn walks(&self, node: u32) -> &[u32] {
        &self.walks[self.walk_starts[node as usize] as usize..self.walk_starts[node as usize + 1] as usize]
    }

    /// The places from which a leap lands at `node`.
    #[inline]
    pub fn leaps_to(&self, node: u32) -> impl Iterator<Item = u32> {
        let first = self.leaps.partition_point(|&(to, _)| to < node);
        self.leaps[first..].iter().take_while(move |&&(to, _)| to == node).map(|&(_, from)| from)
    }

    /// The places of the tiles that touch a box of cells, in no fixed order.
    pub fn round(&self, cells: GridBox) -> impl Iterator<Item = u32> {
        let coords = GridBox { min: cells.min >> TILE_BITS, max: cells.max >> TILE_BITS }.iter();
        let tiles = coords.filter_map(|coord| self.tiles.get(&coord));
        tiles.flat_map(|(first, tile)| *first..first + tile.places.len() as u32)
    }

    /// The place that is in `cell`, or stands for the sample of that name.
    #[inline(always)]
    pub fn at(&self, cell: IVec3) -> Option<u32> {
        let (first, tile) = self.tiles.get(&(cell >> TILE_BITS))?;
        Some(first + tile.at(cell)? as u32)
    }

    /// The place of a walker whose soles are at `sole`.
    pub fn under(&self, sole: Vec3) -> Option<u32> {
        // On a slope, the middle of its column is higher or lower.
        let in_column =
            |cell: IVec3| [0, -1, 1, -2, 2].into_iter().find_map(|rise| self.at(cell + IVec3::Y * rise));
        let (cell, within) = split(sole);
        let side = |within: f32| i32::from(within > 1.0 - OVERHANG) - i32::from(within < OVERHANG);
        let beside = [IVec3::X * side(within.x), IVec3::Z * side(within.z)].into_iter();
        in_column(cell)
            .or_else(|| beside.filter(|&step| step != IVec3::ZERO).find_map(|step| in_column(cell + step)))
    }

    /// The place of a ball, and that one of its samples which is at a corner of the ball's cell. It is the
    /// nearest, unless a later one `suits`.
    pub fn by(&self, middle: Vec3, suits: impl Fn(&Place) -> bool) -> Option<(u32, IVec3)> {
        let (cell, nearest) = (split(middle).0, split(middle + 0.5).0);
        let mut first = None;
        for flip in CORNERS {
            let corner = cell + ((nearest - cell) ^ flip);
            match self.at(corner) {
                Some(node) if suits(self.place(node)) => return Some((node, corner)),
                found => first = first.or(found.map(|node| (node, corner))),
            }
        }
        first
    }
}
