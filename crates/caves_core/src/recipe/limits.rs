//! The limits within which generation neither hangs nor panics.
//!
//! Every save's recipe is held to them, so they may widen but must never narrow. That goes for each
//! `check_limits` in this folder. A new rule for designers belongs in `validate.rs`.

use super::{Bounds, Extent, Level, Recipe, anywhere::MAX_SEEDED_ANCHORS};
use crate::{
    setting::{Path, RecipeError, Verdict},
    space::{MAX_CHUNKS, SectorCoord},
};

const MAX_LEVELS: usize = 64;
/// In chunks.
pub(super) const MAX_SECTOR_SIDE: u32 = 32;
const MAX_SECTOR_CHUNKS: u32 = 4096;
pub(super) const MAX_ANCHORS: usize = 1024;
const MAX_LINKS: usize = 2048;

impl Recipe {
    /// Whether this [resolved](Self::resolved) recipe is safe to generate from. What passes in one release
    /// passes in every later one, so a save is held to this and not to [`validate`](Self::validate).
    pub fn check_limits(&self) -> Result<(), RecipeError> {
        self.check_scale()?;
        self.check_materials()?;
        self.check_geography()?;
        self.check_liquids()?;
        self.check_rooms()?;
        let levels = self.level_paths();
        levels.iter().try_for_each(|(path, home)| self.check_level(path, *home))?;
        // Bounds read the neighbours' protected rock, which by now is known to be sound.
        levels.iter().try_for_each(|(path, home)| {
            let Some(plan) = self.layout_of(*home).floor_plan else { return Ok(()) };
            plan.check_limits(&path.field("floor_plan"), self, &Bounds::new(self, *home))
        })?;
        self.check_networks()?;
        self.check_mission()
    }

    /// What messages call each level, and its home.
    pub(super) fn level_paths(&self) -> Vec<(Path, SectorCoord)> {
        let levels = Path::default().field("levels");
        self.homes().enumerate().map(|(number, home)| (levels.item(number), home)).collect()
    }

    /// The limits on all but the levels' own settings. They need no resolving.
    pub(super) fn check_scale(&self) -> Verdict {
        let (root, voxel, chunks) = (Path::default(), self.voxel_size, self.sector_chunks.to_array());
        root.field("edition").require(
            (1..=Self::LATEST_EDITION).contains(&self.edition),
            self.edition,
            format_args!("this release knows editions 1 to {}", Self::LATEST_EDITION),
        )?;
        root.field("voxel_size").within(voxel, 0.1..=4.0)?;
        let sector = root.field("sector_chunks");
        sector.all_within(&chunks, 1..=MAX_SECTOR_SIDE)?;
        let count = self.sector_chunks.element_product();
        let reason = format_args!("the limit is {MAX_SECTOR_CHUNKS} chunks in all");
        sector.require(count <= MAX_SECTOR_CHUNKS, chunks, reason)?;
        let levels = root.field("levels");
        levels.require(!self.levels.is_empty(), [(); 0], "a cave needs a level")?;
        levels.require(
            self.extent == Extent::Endless || count as usize * self.levels.len() <= MAX_CHUNKS,
            format_args!("{} long, at {count} chunks each", self.levels.len()),
            format_args!("the limit is {MAX_CHUNKS} chunks in all"),
        )?;
        levels.at_most(self.levels.len(), MAX_LEVELS)?;
        root.field("attempts").within(self.attempts, 1..=32)?;
        root.field("undo_steps").within(self.undo_steps, 0..=16_384)?;
        let player = root.field("player");
        player.field("radius").within(self.player.radius, 0.01..=8.0 * voxel)?;
        player.field("height").within(self.player.height, 2.0 * self.player.radius..=32.0 * voxel)?;
        player.field("max_slope").within(self.player.max_slope, 10.0..=80.0)
    }

    fn check_level(&self, path: &Path, home: SectorCoord) -> Verdict {
        let (level, voxel) = (self.level_of(home), self.voxel_size);
        level.check_biome(path, voxel)?;
        if let Some(terrain) = level.terrain {
            let (path, reason) = (path.field("terrain"), "only the first level can have terrain");
            path.require(self.is_uppermost(home), format_args!("set"), reason)?;
            terrain.check_limits(&path, self)?;
        }
        for (path, shape) in path.field("protected").items(level.protected(), 64)? {
            shape.check_limits(&path, self.grid().sector_size())?;
        }
        for (path, anchor) in path.field("anchors").items(level.anchors(), MAX_ANCHORS)? {
            anchor.check_limits(&path, self.grid())?;
        }
        let seeded = level.seeded_anchors().count();
        path.field("anchors").require(
            seeded <= MAX_SEEDED_ANCHORS,
            format_args!("{seeded} long, counting those with `anywhere`"),
            format_args!("the limit on those is {MAX_SEEDED_ANCHORS}"),
        )?;
        self.check_pools(&path.field("rooms"), &level.rooms)?;
        path.field("links").at_most(level.links().len(), MAX_LINKS)?;
        path.field("links_down").at_most(level.links_down().len(), MAX_LINKS)
    }
}

impl Level {
    fn check_biome(&self, path: &Path, voxel_size: f32) -> Verdict {
        path.field("volume_percent").range(self.volume_percent, 0.0..=100.0)?;
        self.caverns.check_limits(&path.field("caverns"), voxel_size)?;
        self.flat_floors.map_or(Ok(()), |floors| floors.check_limits(&path.field("flat_floors")))?;
        self.automaton.map_or(Ok(()), |automaton| automaton.check_limits(&path.field("automaton")))?;
        self.side_tunnels.map_or(Ok(()), |tunnels| tunnels.check_limits(&path.field("side_tunnels")))?;
        self.dripstone.map_or(Ok(()), |dripstone| dripstone.check_limits(&path.field("dripstone")))?;
        self.fallen_blocks.map_or(Ok(()), |blocks| blocks.check_limits(&path.field("fallen_blocks")))?;
        self.worms.check_limits(&path.field("worms"), voxel_size)?;
        for (path, scatter) in path.field("props").items(&self.props, 64)? {
            scatter.check_limits(&path, self, voxel_size)?;
        }
        self.palette.check_limits(&path.field("palette"))?;
        self.veins.check_limits(&path.field("veins"), voxel_size)
    }
}
