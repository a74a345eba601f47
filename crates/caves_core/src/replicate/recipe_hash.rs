//! A hash of what a recipe means, and not of how it is written.
//!
//! The order of its fields does not count, nor do its looks, nor any field that is off: absent, false, zero
//! or empty. So a release can add a field, and the caves that do not use it keep their hashes.

use serde_json::Value;
use twox_hash::XxHash3_64;

use crate::recipe::Recipe;

pub(super) fn recipe_hash(recipe: &Recipe) -> u64 {
    let mut recipe = recipe.without_looks();
    recipe.undo_steps = 0;
    // These are kept as the text that was typed. Like the stages themselves, they show in the chunks' hashes.
    recipe.levels.iter_mut().for_each(|level| level.settings = Default::default());
    sum_of_leaves(&serde_json::to_value(recipe).expect("a recipe is plain data"), 0)
}

/// `path` is a hash of the names and indices that lead to `value`.
fn sum_of_leaves(value: &Value, path: u64) -> u64 {
    let hash = |bytes: &[u8]| XxHash3_64::oneshot_with_seed(path, bytes);
    let number = |number: f64| if number == 0.0 { 0 } else { hash(&number.to_le_bytes()) };
    match value {
        Value::Null => 0,
        Value::Bool(on) => number(u8::from(*on).into()),
        Value::Number(value) => value.as_f64().map_or(0, number),
        Value::String(text) => hash(text.as_bytes()),
        Value::Array(items) => {
            let items =
                (0u32..).zip(items).map(|(index, item)| sum_of_leaves(item, hash(&index.to_le_bytes())));
            items.fold(0, u64::wrapping_add)
        }
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, field)| sum_of_leaves(field, hash(name.as_bytes())));
            fields.fold(0, u64::wrapping_add)
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn spacing_and_line_ends_do_not_count() {
        let hash = |text: &str| recipe_hash(&Recipe::from_ron(text).unwrap().resolved());
        let plain = hash("(attempts: 3, levels: [(settings: {\"vault\": (radius: 8)})])");
        assert_eq!(
            plain,
            hash("(levels: [(settings: {\"vault\": (\r\n radius: 8.0,\r\n)})],\r\nattempts: 3)")
        );
    }

    #[test]
    fn only_what_is_on_counts() {
        let hash = |value| sum_of_leaves(&value, 0);
        let plain = hash(json!({"a": 8, "b": [1, 2]}));
        assert_eq!(plain, hash(json!({"new": null, "b": [1.0, 2.0], "off": false, "none": [], "a": 8.0})));
        for other in [
            json!({"a": 8, "b": [2, 1]}),
            json!({"c": 8, "b": [1, 2]}),
            json!({"a": 8, "b": [1, 2], "on": true}),
        ] {
            assert_ne!(plain, hash(other));
        }
    }
}
