//! The named places of every level.

use crate::{recipe::Anchor, store::Store};

/// In the cave's frame, from the top level down. A level that is not loaded gives those of its recipe,
/// where the seed puts them.
pub(crate) fn anchors(store: &Store) -> impl Iterator<Item = Anchor> {
    let recipe = store.generator.recipe();
    recipe.homes().flat_map(|coord| {
        if let Some(sector) = store.sector(coord) {
            return sector.survey.anchors.clone();
        }
        let origin = store.grid.level_origin(coord);
        let listed = store.generator.anchors_of(coord).iter();
        let listed = listed.map(|anchor| Anchor { position: anchor.position + origin, ..anchor.clone() });
        listed.chain(store.generator.mission().into_iter().flat_map(|plan| plan.anchors(coord))).collect()
    })
}
