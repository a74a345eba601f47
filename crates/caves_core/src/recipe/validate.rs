//! Refuses a recipe that can never work, before any work is done.

use std::{fmt::Debug, ops::RangeInclusive};

use caves_seed::RonError;
use rustc_hash::FxHashSet;

use super::{Extent, Recipe};
use crate::{SectorCoord, generate::Bounds};

const MAX_SECTOR_CHUNKS: u32 = 4096;
/// Over all the levels of a bounded cave, since all may be loaded at once: about 600 MB.
const MAX_CAVE_CHUNKS: usize = 16_384;
const MAX_NAME_BYTES: usize = 256;

/// Why a recipe was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecipeError {
    /// The text is not a recipe.
    #[error(transparent)]
    Syntax(#[from] RonError),
    /// A value is out of range, or cannot work with the others.
    #[error("{field} is {value}: {reason}")]
    Invalid {
        /// Such as `levels[0].caverns.octaves`.
        field: String,
        /// What it holds.
        value: String,
        /// What it should hold.
        reason: String,
    },
}

pub(crate) type Verdict = Result<(), RecipeError>;

/// Where in a recipe a value stands, for error messages.
#[derive(Default)]
pub(crate) struct Path(String);

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.0
    }
}

impl Path {
    pub fn field(&self, name: &str) -> Self {
        Self(if self.0.is_empty() { name.into() } else { format!("{}.{name}", self.0) })
    }

    pub fn require(&self, holds: bool, value: impl Debug, reason: impl ToString) -> Verdict {
        let (field, reason) = (|| self.0.clone(), || reason.to_string());
        holds.then_some(()).ok_or_else(|| RecipeError::Invalid {
            field: field(),
            value: format!("{value:?}"),
            reason: reason(),
        })
    }

    pub fn within<T: PartialOrd + Debug>(&self, value: T, range: RangeInclusive<T>) -> Verdict {
        let (low, high) = (range.start(), range.end());
        self.require(range.contains(&value), &value, format_args!("it must be from {low:?} to {high:?}"))
    }

    pub fn all_within<T: PartialOrd + Debug>(&self, values: &[T], range: RangeInclusive<T>) -> Verdict {
        let (holds, low, high) =
            (values.iter().all(|value| range.contains(value)), range.start(), range.end());
        self.require(holds, values, format_args!("each must be from {low:?} to {high:?}"))
    }

    pub fn range<T: PartialOrd + Debug + Copy>(&self, pair: (T, T), range: RangeInclusive<T>) -> Verdict {
        self.all_within(&[pair.0, pair.1], range)?;
        self.require(pair.0 <= pair.1, pair, "the smaller value must come first")
    }

    pub fn name(&self, name: &str) -> Verdict {
        let shown: String = name.chars().take(MAX_NAME_BYTES).collect();
        let holds = (1..=MAX_NAME_BYTES).contains(&name.len());
        self.require(holds, shown, format_args!("a name must be 1 to {MAX_NAME_BYTES} bytes long"))
    }

    /// Each item of a list with its own path, if there are no more than `most`.
    pub fn items<'a, T>(&self, items: &'a [T], most: usize) -> Result<Vec<(Self, &'a T)>, RecipeError> {
        let count = items.len();
        self.require(count <= most, format_args!("{count} long"), format_args!("the limit is {most}"))?;
        Ok(items.iter().enumerate().map(|(n, item)| (Self(format!("{}[{n}]", self.0)), item)).collect())
    }
}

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
            self.extent == Extent::Endless || count as usize * self.levels.len() <= MAX_CAVE_CHUNKS,
            format_args!("{} long, at {count} chunks each", self.levels.len()),
            format_args!("the limit is {MAX_CAVE_CHUNKS} chunks in all"),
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
