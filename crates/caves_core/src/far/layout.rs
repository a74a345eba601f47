//! Which chunks are drawn, and in tiles of what size.

use std::collections::BTreeSet;

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FarTile, request::Eye};
use crate::{
    generate::Generator,
    recipe::Extent,
    space::{CHUNK_SIZE, ChunkCoord, GridBox, MAX_REACH, SectorCoord, split},
};

/// A tile is split if an eye is within this many times its width.
const SPLIT_WITHIN: f32 = 2.0;
/// How far beyond an eye's `near` each tile is one chunk. Real chunks linger there, and the eye may move.
const NEAR_MARGIN: f32 = 1.5 * CHUNK_SIZE as f32;
/// How much further an eye must go to undo a split, or to lose a tile, against the tile's width.
const SLACK: f32 = 0.4;

/// The chunks that far tiles draw.
#[derive(Default)]
pub(super) struct Drawn {
    /// The lowest layer of chunks that the ground may reach. All from there up are drawn. With no terrain it is 0.
    pub hills: i32,
    /// Those beneath that.
    pub caves: FxHashSet<ChunkCoord>,
}

impl Drawn {
    pub fn lowest_hills(generator: &Generator) -> i32 {
        let terrain = generator.recipe().layout_of(SectorCoord::default()).terrain;
        terrain.map_or(0, |it| ChunkCoord::of(generator.grid().cell(Vec3::Y * it.height.0) - 1).0.y)
    }

    pub fn has(&self, chunk: ChunkCoord) -> bool {
        (self.hills..0).contains(&chunk.0.y) || self.caves.contains(&chunk)
    }
}

/// Chooses tiles for some eyes.
pub(super) struct Layout<'a> {
    generator: &'a Generator,
    eyes: &'a [Eye],
    /// The chunks of hills, as far as any cave reaches.
    hills: GridBox,
    /// For each tile that has any chunk of caves, the box round those.
    caves: FxHashMap<FarTile, GridBox>,
}

impl<'a> Layout<'a> {
    pub fn new(generator: &'a Generator, eyes: &'a [Eye], drawn: &Drawn) -> Self {
        let mut caves = FxHashMap::<FarTile, GridBox>::default();
        for &chunk in &drawn.caves {
            let alone = GridBox::sized(chunk.0, IVec3::ONE);
            for tile in FarTile::all_holding(chunk) {
                caves.entry(tile).and_modify(|all| *all = all.union(alone)).or_insert(alone);
            }
        }
        let reach = IVec3::splat(MAX_REACH / CHUNK_SIZE);
        let hills = GridBox { min: (-reach).with_y(drawn.hills), max: (reach - 1).with_y(-1) };
        Self { generator, eyes, hills, caves }
    }

    /// The box round the chunks that `tile` draws, if there are any.
    pub fn contents(&self, tile: FarTile) -> Option<GridBox> {
        let hills = Some(tile.chunks().overlap(self.hills)).filter(|hills| hills.count() > 0);
        hills.into_iter().chain(self.caves.get(&tile).copied()).reduce(GridBox::union)
    }

    /// The tiles that should take the place of those that are `shown`.
    pub fn tiles(&self, shown: impl Iterator<Item = FarTile>) -> Vec<FarTile> {
        let (mut divided, mut present) = (FxHashSet::default(), FxHashSet::default());
        for tile in shown {
            divided.extend(tile.ancestors());
            present.insert(tile.ancestors().last().unwrap_or(tile));
        }
        let over_hills = self.eyes.iter().filter(|eye| eye.sees_far()).flat_map(|eye| {
            let corner = |sign: f32| ChunkCoord::of(split(eye.position + sign * eye.far).0).0;
            let near = GridBox { min: corner(-1.0), max: corner(1.0) }.overlap(self.hills);
            let level = FarTile::TOP_LEVEL;
            let roots = GridBox { min: near.min >> level, max: near.max >> level }.iter();
            roots.map(move |root| FarTile::holding(ChunkCoord(root << level), level))
        });
        let of_caves = self.caves.keys().copied().filter(|tile| tile.ancestors().next().is_none());
        let roots: BTreeSet<FarTile> = over_hills.chain(of_caves).chain(present.iter().copied()).collect();
        let mut left: Vec<FarTile> =
            roots.into_iter().filter(|root| self.is_in_reach(*root, present.contains(root))).collect();
        let mut tiles = Vec::new();
        while let Some(tile) = left.pop() {
            let Some(contents) = self.contents(tile) else { continue };
            match tile.children().filter(|_| self.should_split(tile, contents, divided.contains(&tile))) {
                Some(children) => left.extend(children),
                None => tiles.push(tile),
            }
        }
        tiles
    }

    fn is_in_reach(&self, root: FarTile, is_present: bool) -> bool {
        let slack = if is_present { SLACK * width(root) } else { 0.0 };
        let reaches =
            |contents| self.eyes.iter().any(|eye| eye.sees_far() && eye.gap(contents) <= eye.far + slack);
        self.contents(root).is_some_and(reaches)
    }

    fn should_split(&self, tile: FarTile, contents: GridBox, was_split: bool) -> bool {
        let recipe = self.generator.recipe();
        let slack = if was_split { SLACK * width(tile) } else { 0.0 };
        // All of a bounded cave is real chunks, so none comes or goes beside a tile.
        let among_chunks =
            |eye: &Eye| if recipe.extent == Extent::Endless { eye.near + NEAR_MARGIN } else { 0.0 };
        let is_near =
            |eye: &Eye| eye.gap(contents) < among_chunks(eye).max(SPLIT_WITHIN * width(tile)) + slack;
        // A mesh wears the palette of one level.
        let level = |chunk| recipe.level_number(self.generator.grid().sector_of(ChunkCoord(chunk)));
        self.eyes.iter().any(is_near) || level(contents.min) != level(contents.max)
    }
}

fn width(tile: FarTile) -> f32 {
    (tile.chunks().size().x * CHUNK_SIZE) as f32
}
