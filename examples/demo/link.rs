//! In a browser, the seed and the preset are in the page's address: `?seed=moria&preset=ice`.

use bevy::prelude::*;
use bevy_caves::{Cave, CaveRecipe, RecipeAsset, Seed};
use web_sys::{UrlSearchParams, wasm_bindgen::JsValue};

use crate::{PRESETS, first_recipe, hud::Hud, preset_path};

pub fn plugin(app: &mut App) {
    let report =
        |In(result): In<Result<(), JsValue>>| _ = result.inspect_err(|error| warn!("the link: {error:?}"));
    app.add_systems(PostStartup, read.pipe(report)).add_systems(Update, write.pipe(report));
}

fn query() -> Result<UrlSearchParams, JsValue> {
    UrlSearchParams::new_with_str(&web_sys::window().ok_or("there is no page")?.location().search()?)
}

fn read(mut cave: Single<&mut Cave>, assets: Res<AssetServer>, mut hud: ResMut<Hud>) -> Result<(), JsValue> {
    let query = query()?;
    if let Some(seed) = query.get("seed") {
        cave.seed = Seed::from(seed.as_str()).0;
    }
    if let Some(name) = query.get("preset") {
        match PRESETS.iter().find(|preset| preset.eq_ignore_ascii_case(name.trim())) {
            Some(preset) => cave.recipe = assets.load::<RecipeAsset>(preset_path(preset)).into(),
            None => hud.tell(format!("There is no preset called {name:?}")),
        }
    }
    Ok(())
}

/// A recipe that has been tuned keeps the name of the preset that it came from.
fn write(cave: Single<&Cave, Changed<Cave>>) -> Result<(), JsValue> {
    let query = query()?;
    let before = query.to_string();
    // A word stays a word.
    if query.get("seed").is_none_or(|seed| Seed::from(seed.as_str()).0 != cave.seed) {
        query.set("seed", &cave.seed.to_string());
    }
    match &cave.recipe {
        CaveRecipe::Asset(file) => {
            let path = file.path().map(ToString::to_string);
            PRESETS
                .iter()
                .filter(|name| Some(preset_path(name)) == path)
                .for_each(|name| query.set("preset", name));
        }
        CaveRecipe::Value(recipe) if [default(), first_recipe()].contains(recipe) => query.delete("preset"),
        CaveRecipe::Value(_) => {}
    }
    // Browsers limit how often a page may do this, and a slider changes the cave in every frame.
    if query.to_string() != before {
        let history = web_sys::window().ok_or("there is no page")?.history()?;
        history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("?{}", query.to_string())))?;
    }
    Ok(())
}
