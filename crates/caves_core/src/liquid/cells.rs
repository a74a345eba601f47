//! Sets of samples, held as tiles, and flooding through them.

use std::collections::BTreeMap;

use glam::IVec3;

use super::{Tile, TileKey};
use crate::{
    field::Mask,
    space::{ChunkCoord, GridBox},
};

/// How many of the tiles [beyond](Tile::beyond) one lie in its layer. They come first.
const LEVEL_SIDES: usize = 4;

/// Any samples. It holds no empty tile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cells(BTreeMap<TileKey, Tile>);

impl Cells {
    pub fn of(sample: IVec3) -> Self {
        Self::from_iter([sample])
    }

    pub fn of_chunk(chunk: ChunkCoord, mask: &Mask) -> Self {
        let (min, max) = (chunk.samples().min, chunk.samples().max);
        (min.y..=max.y).map(|y| (TileKey::of(min.with_y(y)), Tile::layer(mask, y))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.0.values().map(Tile::count).sum()
    }

    pub fn has(&self, sample: IVec3) -> bool {
        self.0.get(&TileKey::of(sample)).is_some_and(|tile| tile.has(sample))
    }

    pub fn tile(&self, key: TileKey) -> Tile {
        self.0.get(&key).copied().unwrap_or_default()
    }

    pub fn tiles(&self) -> impl DoubleEndedIterator<Item = (TileKey, Tile)> {
        self.0.iter().map(|(&key, &tile)| (key, tile))
    }

    /// The tiles of the layers from `low` to `high`.
    pub fn layers(&self, low: i32, high: i32) -> impl Iterator<Item = (TileKey, Tile)> {
        let first = |y: i32| TileKey { y, z: i32::MIN, x: i32::MIN };
        self.0.range(first(low)..first(low.max(high + 1))).map(|(&key, &tile)| (key, tile))
    }

    /// The layers up to `top`.
    pub fn up_to(&self, top: i32) -> Self {
        self.layers(i32::MIN, top).collect()
    }

    /// Lowest first.
    pub fn samples(&self) -> impl Iterator<Item = IVec3> {
        self.tiles().flat_map(|(key, tile)| tile.samples(key))
    }

    pub fn nearest(&self, to: IVec3) -> Option<IVec3> {
        self.samples().min_by_key(|sample| (sample - to).as_i64vec3().length_squared())
    }

    pub fn bounds(&self) -> Option<GridBox> {
        self.tiles().map(|(key, tile)| tile.bounds(key)).reduce(GridBox::union)
    }

    pub fn add(&mut self, key: TileKey, tile: Tile) {
        if !tile.is_empty() {
            self.0.entry(key).and_modify(|own| *own = *own | tile).or_insert(tile);
        }
    }

    pub fn set(&mut self, key: TileKey, tile: Tile) {
        self.0.remove(&key);
        self.add(key, tile);
    }

    /// Those of its samples that `mask` has too.
    pub fn masked(&self, mut mask: impl FnMut(TileKey) -> Tile) -> Self {
        self.tiles().map(|(key, tile)| (key, tile & mask(key))).collect()
    }

    pub fn and(&self, other: &Self) -> Self {
        self.masked(|key| other.tile(key))
    }

    pub fn without(&self, other: &Self) -> Self {
        self.masked(|key| !other.tile(key))
    }

    pub fn with(mut self, other: &Self) -> Self {
        other.tiles().for_each(|(key, tile)| self.add(key, tile));
        self
    }

    /// Its samples, and all that share a face with one.
    pub fn grown(&self) -> Self {
        self.tiles()
            .flat_map(|(key, tile)| tile.beyond(key).into_iter().chain([(key, tile.widened())]))
            .collect()
    }

    /// Its samples, and those beside them in the same layer.
    pub fn widened(&self) -> Self {
        let round = |key, tile: Tile| tile.beyond(key).into_iter().take(LEVEL_SIDES);
        self.tiles().flat_map(|(key, tile)| round(key, tile).chain([(key, tile.widened())])).collect()
    }

    /// One tile of [`grown`](Self::grown).
    pub fn grown_at(&self, key: TileKey) -> Tile {
        let round = (0..).zip(Tile::EMPTY.beyond(key));
        let touching =
            round.filter_map(|(side, (next, _))| Some(self.0.get(&next)?.beyond(next)[side ^ 1].1));
        touching.fold(self.tile(key).widened(), |all, tile| all | tile)
    }

    pub fn moved(&self, chunks: IVec3) -> Self {
        self.tiles().map(|(key, tile)| (key.moved(chunks.x, chunks.y * 32, chunks.z), tile)).collect()
    }

    /// All that `open` joins to its samples.
    pub fn flooded(self, open: impl FnMut(TileKey) -> Tile) -> Self {
        Flood::from(self).finish(open)
    }

    /// As [`flooded`](Self::flooded), but it neither rises nor falls.
    pub fn flooded_level(self, open: impl FnMut(TileKey) -> Tile) -> Self {
        Flood { sides: LEVEL_SIDES, ..Flood::from(self) }.finish(open)
    }

    /// Its 6-connected pieces, in the order of their lowest samples.
    pub fn pieces(mut self) -> Vec<Self> {
        let mut pieces = Vec::new();
        loop {
            let Some(first) = self.samples().next() else { return pieces };
            let piece = Self::of(first).flooded(|key| self.tile(key));
            piece.tiles().for_each(|(key, tile)| self.set(key, self.tile(key) & !tile));
            pieces.push(piece);
        }
    }
}

impl FromIterator<(TileKey, Tile)> for Cells {
    fn from_iter<I: IntoIterator<Item = (TileKey, Tile)>>(tiles: I) -> Self {
        let mut cells = Self::default();
        tiles.into_iter().for_each(|(key, tile)| cells.add(key, tile));
        cells
    }
}

impl FromIterator<IVec3> for Cells {
    fn from_iter<I: IntoIterator<Item = IVec3>>(samples: I) -> Self {
        samples.into_iter().map(|sample| (TileKey::of(sample), Tile::of(sample))).collect()
    }
}

/// A flood that can be stopped early. It takes the lowest tile first.
pub(crate) struct Flood {
    /// Samples that touch what is found, and have not been looked at.
    front: Cells,
    pub found: Cells,
    /// How many of the tiles beyond each it goes on to.
    sides: usize,
}

impl From<Cells> for Flood {
    fn from(seeds: Cells) -> Self {
        Self { front: seeds, found: Cells::default(), sides: 6 }
    }
}

impl Flood {
    fn finish(mut self, mut open: impl FnMut(TileKey) -> Tile) -> Cells {
        while self.step(&mut open).is_some() {}
        self.found
    }

    /// Floods one tile, and gives what is new in it. `None` once there is nowhere left to go.
    pub fn step(&mut self, open: impl FnOnce(TileKey) -> Tile) -> Option<(TileKey, Tile)> {
        let (key, seeds) = self.front.0.pop_first()?;
        let unknown = !self.found.tile(key);
        if (seeds & unknown).is_empty() {
            return Some((key, Tile::EMPTY));
        }
        let open = open(key) & unknown;
        if (seeds & open).is_empty() {
            return Some((key, Tile::EMPTY));
        }
        let fresh = seeds.flooded(open);
        self.found.add(key, fresh);
        fresh.beyond(key).into_iter().take(self.sides).for_each(|(next, tile)| self.front.add(next, tile));
        Some((key, fresh))
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;
    use crate::space::FACE_STEPS;

    #[test]
    fn growing_and_pieces_agree_with_a_sample_at_a_time() {
        let mut rng = Seed(2).rng();
        let area = GridBox::sized(IVec3::new(-9, -2, 25), IVec3::new(18, 4, 14));
        let cells: Cells = area.iter().filter(|_| rng.chance(0.3)).collect();
        let beside = |sample: IVec3| FACE_STEPS.map(|step| sample + step);
        let grown: Cells = cells.samples().flat_map(beside).chain(cells.samples()).collect();
        assert_eq!(cells.grown(), grown);
        assert!(grown.tiles().all(|(key, tile)| cells.grown_at(key) == tile));

        let pieces = cells.clone().pieces();
        assert!(pieces.len() > 10 && pieces.iter().map(Cells::count).sum::<u64>() == cells.count());
        for piece in pieces {
            let mut found = vec![piece.samples().next().unwrap()];
            for place in 0.. {
                let Some(&sample) = found.get(place) else { break };
                let fresh: Vec<_> = beside(sample)
                    .into_iter()
                    .filter(|next| cells.has(*next) && !found.contains(next))
                    .collect();
                found.extend(fresh);
            }
            assert_eq!(piece, found.into_iter().collect());
        }
    }
}
