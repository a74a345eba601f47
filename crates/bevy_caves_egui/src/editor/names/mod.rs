//! Keeps whatever names an anchor, a material, a liquid or a room true when that is renamed or removed.

mod anchors;
mod liquids;
mod materials;
mod rooms;

pub(super) use anchors::remove_level;
use bevy_caves::Recipe;

/// Call after the one change that a hand made to `recipe`, while level `number` was shown. `before` is
/// the recipe as it was, resolved.
pub(super) fn follow(recipe: &mut Recipe, number: usize, before: &Recipe) {
    anchors::follow(recipe, number, before.levels[number].anchors());
    materials::follow(recipe, &before.materials);
    liquids::follow(recipe, &before.liquids);
    rooms::follow(recipe, &before.rooms);
}

/// A name that a list had, and has no longer.
struct Lost<'a> {
    /// Its place in the list as that was.
    index: usize,
    old: &'a str,
    fate: Fate,
}

enum Fate {
    Renamed(String),
    /// Typing has passed through another item's name. It must be put back, or the two would be merged.
    Clashed,
    Removed,
}

fn lost<'a, T>(before: &'a [T], after: &[T], name: fn(&T) -> &str) -> Vec<Lost<'a>> {
    let has = |list: &[T], wanted: &str| list.iter().any(|item| name(item) == wanted);
    let lost: Vec<_> = before.iter().map(name).enumerate().filter(|(_, old)| !has(after, old)).collect();
    let is_one_rename = before.len() == after.len() && lost.len() == 1;
    let fate = |index: usize| match is_one_rename.then(|| name(&after[index])) {
        Some(new) if has(before, new) => Fate::Clashed,
        Some(new) => Fate::Renamed(new.into()),
        None => Fate::Removed,
    };
    lost.into_iter().map(|(index, old)| Lost { index, old, fate: fate(index) }).collect()
}

impl Lost<'_> {
    /// Brings a mention up to date, and says whether it still names anything.
    fn update(&self, mention: &mut String) -> bool {
        match &self.fate {
            Fate::Renamed(new) if mention == self.old => mention.clone_from(new),
            Fate::Removed => return mention != self.old,
            Fate::Renamed(_) | Fate::Clashed => {}
        }
        true
    }
}
