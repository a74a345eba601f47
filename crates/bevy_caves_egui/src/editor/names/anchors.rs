//! What names an anchor: links, props, and the distances of seeded anchors.

use bevy_caves::{Recipe, caves_core::Anchor};

use super::{Fate, lost};

pub(super) fn follow(recipe: &mut Recipe, number: usize, before: &[Anchor]) {
    for lost in lost(before, &anchors_of(recipe, number), |anchor| &anchor.name) {
        if let (Fate::Clashed, Some(anchors)) = (&lost.fate, &mut recipe.levels[number].anchors) {
            anchors[lost.index].name = lost.old.into();
        }
        let rename = |mention: &mut String| lost.update(mention);
        if let Some(above) = number.checked_sub(1) {
            retain_ends_below(recipe, above, rename);
        }
        let level = &mut recipe.levels[number];
        retain_links(&mut level.links, |from, to| rename(from) && rename(to));
        retain_links(&mut level.links_down, |from, _| rename(from));
        level
            .props
            .iter_mut()
            .filter_map(|prop| prop.place.reachable_from.as_mut())
            .for_each(|from| _ = rename(from));
        for anywhere in level.anchors.iter_mut().flatten().filter_map(|anchor| anchor.anywhere.as_mut()) {
            anywhere.near.retain_mut(|(other, _)| rename(other));
            anywhere.far_from.retain_mut(|(other, _)| rename(other));
        }
    }
}

/// Removes level `number`, and the links that led down into it. The levels on either side are then joined as
/// any are whose `links_down` is left out.
pub(in crate::editor) fn remove_level(recipe: &mut Recipe, number: usize) {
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
    crate::editor::resolved(recipe).levels[number].anchors().to_vec()
}

fn has(anchors: &[Anchor], name: &str) -> bool {
    anchors.iter().any(|anchor| anchor.name == name)
}
