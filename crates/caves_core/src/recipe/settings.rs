//! The settings of a game's own stages, which a recipe carries without knowing their types.

use std::collections::BTreeMap;

use ron::value::RawValue;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Recipe;
use crate::setting::RecipeError;

/// Any RON value for each of your own stages, by the stage's name: `{"vault": (radius: 7.0)}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StageSettings(BTreeMap<String, Box<RawValue>>);

impl StageSettings {
    /// The settings for `stage`, or the defaults if there are none. It fails if they are not a `T`.
    pub fn get<T: DeserializeOwned + Default>(&self, stage: &str) -> Result<T, RecipeError> {
        let Some(text) = self.0.get(stage).map(|value| value.get_ron()) else { return Ok(T::default()) };
        caves_seed::from_ron(text.as_bytes()).map_err(|error| refusal(stage, "unreadable", error))
    }

    /// Sets the settings for `stage`. It fails if a recipe file could not hold them.
    pub fn set<T: Serialize>(&mut self, stage: &str, settings: &T) -> Result<(), RecipeError> {
        let text = caves_seed::to_ron(settings).map_err(|error| refusal(stage, "unwritable", error))?;
        // Read in place, so that what is nested too deeply is refused now and not when a save is opened.
        let file = format!("(levels: [(settings: {{\"\": {}}})])", text.trim());
        let mut recipe: Recipe =
            caves_seed::from_ron(file.as_bytes()).map_err(|error| refusal(stage, "unwritable", error))?;
        let value = recipe.levels.remove(0).settings.0.into_values();
        self.0.extend(value.map(|value| (stage.to_owned(), value)));
        Ok(())
    }

    /// The names of the stages that have settings, in order.
    pub fn stages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether no stage has any.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn refusal(stage: &str, value: &str, reason: impl ToString) -> RecipeError {
    let field = format!("settings[{stage:?}]");
    RecipeError::Invalid { field, value: value.into(), reason: reason.to_string() }
}
