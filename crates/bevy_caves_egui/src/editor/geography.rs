//! What the parts of a geography start as, so that each is valid in the cave that it is added to.

use bevy::math::Vec3Swizzles;
use bevy_caves::{
    Recipe,
    caves_core::{BiomeRecipe, Chasm, Extent, Hall, LandmarkForm, LandmarkRecipe, River},
};
use serde_json::{Value, json};

use super::hints::unused;

/// As [`Hints::start`](super::hints::Hints::start), for the fields that only a geography has.
pub(super) fn start(recipe: &Recipe, field: &str) -> Option<Value> {
    let size = recipe.grid().sector_size();
    let (side, depth) = (size.xz().min_element(), size.y * recipe.levels.len() as f32);
    // The defaults suit an endless cave. A bounded one gets what fits in it.
    let is_bounded = recipe.extent == Extent::Bounded;
    let (length, width, height) = (0.6 * side, 0.14 * side, 0.4 * depth);
    let hall = if is_bounded { Hall { width: length, height, pillars: 2 } } else { Hall::default() };
    Some(match field {
        "biomes" => {
            let name = unused("biome", recipe.biomes().iter().map(|biome| biome.name.as_str()));
            json!(BiomeRecipe { name, ..BiomeRecipe::default() })
        }
        "air_percent" => json!(17.0),
        "rock" => json!("granite"),
        "minerals" => json!([recipe.levels.iter().find_map(|level| level.veins.minerals.first())?.name, 1.0]),
        "landmarks" if is_bounded => json!(LandmarkRecipe {
            metres_down: (0.65 * depth, 0.75 * depth),
            form: LandmarkForm::Hall(hall),
            ..LandmarkRecipe::default()
        }),
        "Hall" => json!(hall),
        "Chasm" if is_bounded => json!(Chasm { length, width, height }),
        "River" if is_bounded => {
            json!(River { length, width, height, channel_width: width / 2.0, channel_depth: width / 8.0 })
        }
        _ => return None,
    })
}
