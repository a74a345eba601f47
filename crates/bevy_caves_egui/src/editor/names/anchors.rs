//! Keeps whatever names an anchor true when the anchor is renamed or removed.

use bevy_caves::{Recipe, caves_core::Anchor};

/// `before` holds the anchors that level `number` had before the one change that a hand made to it.
pub(super) fn follow(recipe: &mut Recipe, number: usize, before: &[Anchor]) {
    let after = anchors_of(recipe, number);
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
        let rename = |end: &mut String| match new.filter(|_| end == old) {
            Some(new) => {
                end.clone_from(new);
                true
            }
            None => end != old,
        };
        if let Some(above) = number.checked_sub(1) {
            retain_ends_below(recipe, above, rename);
        }
        let level = &mut recipe.levels[number];
        retain_links(&mut level.links, |from, to| rename(from) && rename(to));
        retain_links(&mut level.links_down, |from, _| rename(from));
        for place in level.props.iter_mut().map(|prop| &mut prop.place) {
            if new.is_some() && place.reachable_from.as_ref() == Some(old) {
                place.reachable_from = new.cloned();
            }
        }
    }
}

/// Removes level `number`, and the links that led down into it. The levels on either side are then joined as
/// any are whose `links_down` is left out.
pub(super) fn remove_level(recipe: &mut Recipe, number: usize) {
    if let Some(above) = number.checked_sub(1) {
        retain_ends_below(recipe, above, |_| false);
        recipe.levels[above].links_down = None;
    }
    recipe.levels.remove(number);
}

/// Offers `keep` each name by which level `number` refers to an anchor of the next.
fn retain_ends_below(recipe: &mut Recipe, number: usize, keep: impl Fn(&mut String) -> bool) {
    let (own, level) = (anchors_of(recipe, number), &mut recipe.levels[number]);
    retain_links(&mut level.links, |_, to| has(&own, to) || keep(to));
    retain_links(&mut level.links_down, |_, to| keep(to));
}

fn retain_links(links: &mut Option<Vec<(String, String)>>, keep: impl Fn(&mut String, &mut String) -> bool) {
    links.iter_mut().for_each(|links| links.retain_mut(|(from, to)| keep(from, to)));
}

fn anchors_of(recipe: &Recipe, number: usize) -> Vec<Anchor> {
    super::resolved(recipe).levels[number].anchors().to_vec()
}

fn has(anchors: &[Anchor], name: &str) -> bool {
    anchors.iter().any(|anchor| anchor.name == name)
}
