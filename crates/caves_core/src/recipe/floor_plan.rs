use caves_layouts::{
    LayoutError, LayoutRecipe,
    steps::{AnyStep, Rooms},
};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize, Serializer};

use super::{Bounds, Recipe};
use crate::setting::{Path, RecipeError, Verdict};

/// A 2D layout carved into the middle of a level, with a flat floor and a vaulted ceiling.
///
/// The anchors `entrance` and `exit` are moved to two of its rooms that lie far apart, and the way
/// between them is proved along its corridors. Under terrain the first of those is `gate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FloorPlan {
    /// What to carve, in built-in steps only. Its rows run along z, and it must fit between the level's walls.
    #[serde(serialize_with = "built_in_steps")]
    pub layout: LayoutRecipe,
    /// The side of a cell in metres: at least 3 voxels, and 2 more than the player's width; at most 64.
    pub cell_size: f32,
    /// The height of the floor in metres from the level's top, so negative. Left out, it is halfway down.
    pub floor: Option<f32>,
    /// From floor to ceiling in metres: from 2 voxels more than the player's height to 64 voxels.
    pub height: f32,
    /// How far noise eats into the walls and ceiling in metres, from 0 to half a cell.
    pub roughness: f32,
}

impl Default for FloorPlan {
    fn default() -> Self {
        let rooms = Rooms { count: 10, min_size: 4, max_size: 7, gap: 2, ..Rooms::default() };
        let layout = LayoutRecipe::new(30, 30).then(rooms);
        Self { layout, cell_size: 2.0, floor: None, height: 4.5, roughness: 0.5 }
    }
}

fn is_custom(step: &AnyStep) -> bool {
    matches!(step, AnyStep::Custom(_))
}

/// Any recipe can be written, even one that validation would refuse.
fn built_in_steps<S: Serializer>(layout: &LayoutRecipe, serializer: S) -> Result<S::Ok, S::Error> {
    let mut layout = layout.clone();
    layout.steps.retain(|step| !is_custom(step));
    layout.serialize(serializer)
}

impl FloorPlan {
    /// Its extent along x and z, in metres.
    pub(crate) fn size(&self) -> Vec2 {
        self.layout.size.as_vec2() * self.cell_size
    }

    pub(crate) fn floor_height(&self, bounds: &Bounds) -> f32 {
        self.floor.unwrap_or_else(|| {
            let (min, max) = bounds.hollow();
            (min.y + max.y - self.height - self.roughness) / 2.0
        })
    }

    /// The most of its [size](Self::size) that can be air.
    pub(super) fn carved_size(&self) -> Vec2 {
        self.size() - 2.0 * (self.layout.border as f32 * self.cell_size - self.roughness)
    }

    /// The narrowest corridor that the player is sure to fit.
    pub(super) fn least_cell_size(recipe: &Recipe) -> f32 {
        (2.0 * (recipe.player.radius + recipe.voxel_size)).max(3.0 * recipe.voxel_size)
    }

    pub(super) fn check_limits(&self, path: &Path, recipe: &Recipe, bounds: &Bounds) -> Verdict {
        let (voxel, layout) = (recipe.voxel_size, path.field("layout"));
        if let Err(LayoutError::Setting(bad)) = self.layout.validate() {
            let (field, reason) = (layout.field(&bad.field).into(), format!("it must be {}", bad.expected));
            return Err(RecipeError::Invalid { field, value: bad.value, reason });
        }
        for (path, step) in layout.field("steps").items(&self.layout.steps, LayoutRecipe::MAX_STEPS)? {
            path.require(!is_custom(step), step.as_step().name(), "a recipe can hold only built-in steps")?;
        }
        path.field("cell_size").within(self.cell_size, Self::least_cell_size(recipe)..=64.0 * voxel)?;
        path.field("height").within(self.height, recipe.headroom()..=64.0 * voxel)?;
        path.field("roughness").within(self.roughness, 0.0..=self.cell_size / 2.0)?;

        let (min, max) = bounds.hollow();
        let carved = self.carved_size();
        let room = (max - min).xz();
        layout.field("size").require(
            carved.cmple(room).all(),
            self.layout.size.to_array(),
            format_args!("at this cell_size it carves {carved} m, and the level has room for {room} m"),
        )?;
        let highest = max.y - self.height - self.roughness;
        path.field("height").require(highest >= min.y, self.height, "the level is not that tall")?;
        self.floor.map_or(Ok(()), |floor| path.field("floor").within(floor, min.y..=highest))
    }
}
