//! Refuses a recipe that can never work, before any work is done.

use rustc_hash::FxHashSet;

use super::{Bounds, Extent, Recipe};
use crate::{
    setting::{Path, RecipeError, Verdict},
    space::{MAX_CHUNKS, SectorCoord},
};

const MAX_SECTOR_CHUNKS: u32 = 4096;

impl Recipe {
    /// Whether a cave can be made from this. Generation never fails for a recipe that passes, though
    /// it may report checks as [unmet](crate::Unmet).
    pub fn validate(&self) -> Result<(), RecipeError> {
        let root = Path::default();
        self.validate_scale(&root)?;
        let resolved = self.clone().resolved();
        let levels = root.field("levels").items(&resolved.levels, 64)?;
        for (number, (path, level)) in levels.iter().enumerate() {
            let allowed = number == 0 || level.terrain.is_none();
            path.field("terrain").require(
                allowed,
                format_args!("set"),
                "only the first level can have terrain",
            )?;
            level.validate(path, &resolved)?;
        }
        for (number, (path, _)) in levels.iter().enumerate() {
            resolved.validate_places(path, number)?;
            resolved.validate_links(path, number)?;
        }
        Ok(())
    }

    fn validate_scale(&self, root: &Path) -> Verdict {
        let (voxel, chunks) = (self.voxel_size, self.sector_chunks.to_array());
        root.field("voxel_size").within(voxel, 0.1..=4.0)?;
        let sector = root.field("sector_chunks");
        sector.all_within(&chunks, 1..=32)?;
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
        root.field("attempts").within(self.attempts, 1..=32)?;
        let player = root.field("player");
        player.field("radius").within(self.player.radius, 0.01..=8.0 * voxel)?;
        player.field("height").within(self.player.height, 2.0 * self.player.radius..=32.0 * voxel)?;
        player.field("max_slope").within(self.player.max_slope, 10.0..=80.0)
    }

    fn validate_places(&self, path: &Path, number: usize) -> Verdict {
        let bounds = Bounds::new(self, SectorCoord::new(0, -(number as i32), 0));
        let level = &self.levels[number];
        if let Some(plan) = &level.floor_plan {
            plan.validate(&path.field("floor_plan"), self, &bounds)?;
        }
        let mut names = FxHashSet::default();
        for (path, anchor) in path.field("anchors").items(level.anchors(), 1024)? {
            match level.places(&anchor.name) {
                true => anchor.validate_values(&path, self)?,
                false => anchor.validate(&path, self, &bounds)?,
            }
            let (name, reason) = (&anchor.name, "another anchor on this level has that name");
            path.field("name").require(names.insert(name), name, reason)?;
        }
        Ok(())
    }

    fn validate_links(&self, path: &Path, number: usize) -> Verdict {
        let (level, next) = (&self.levels[number], self.levels.get(number + 1));
        for (path, link) in path.field("links").items(level.links(), 2048)? {
            let (from, to) = link;
            let known = level.anchor(from).is_some();
            path.require(known, link, format_args!("this level has no anchor named {from:?}"))?;
            let known = level.anchor(to).or_else(|| next?.anchor(to)).is_some();
            path.require(
                known,
                link,
                format_args!("neither this level nor the next has an anchor named {to:?}"),
            )?;
            path.require(from != to, link, "an anchor cannot be linked to itself")?;
        }
        Ok(())
    }
}
