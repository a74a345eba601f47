//! Keeps whatever names an anchor true when the anchor is renamed or removed.

use bevy_caves::{
    Recipe,
    caves_core::{Anchor, Level},
};

/// `before` holds the anchors that level `number` had before the one change that a hand made to it.
pub(super) fn follow(recipe: &mut Recipe, number: usize, before: &[Anchor]) {
    let after = recipe.clone().resolved().levels[number].anchors().to_vec();
    let has = |anchors: &[Anchor], name: &str| anchors.iter().any(|anchor| anchor.name == name);
    let lost = before.iter().enumerate().filter(|(_, anchor)| !has(&after, &anchor.name));
    let is_one_rename = before.len() == after.len() && lost.clone().count() == 1;
    for (index, Anchor { name: old, .. }) in lost {
        let new = is_one_rename.then(|| &after[index].name);
        if new.is_some_and(|new| has(before, new)) {
            // Typing has passed through another anchor's name, and would merge the links of the two.
            if let Some(anchors) = &mut recipe.levels[number].anchors {
                anchors[index].name.clone_from(old);
            }
            continue;
        }
        let is_hidden_above = |above: usize| has(recipe.clone().resolved().levels[above].anchors(), old);
        if let Some(above) = number.checked_sub(1).filter(|&above| !is_hidden_above(above)) {
            rename_in_links(&mut recipe.levels[above], old, new);
        }
        let level = &mut recipe.levels[number];
        rename_in_links(level, old, new);
        for place in level.props.iter_mut().map(|prop| &mut prop.place) {
            if new.is_some() && place.reachable_from.as_ref() == Some(old) {
                place.reachable_from = new.cloned();
            }
        }
    }
}

/// With no `new` name, the links go.
fn rename_in_links(level: &mut Level, old: &str, new: Option<&String>) {
    let Some(links) = &mut level.links else { return };
    links.retain_mut(|(from, to)| {
        let mut ends = [from, to].into_iter().filter(|end| *end == old);
        match new {
            Some(new) => {
                ends.for_each(|end| end.clone_from(new));
                true
            }
            None => ends.next().is_none(),
        }
    });
}
