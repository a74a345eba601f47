//! The named places of every level.

use glam::Vec3;

use crate::{recipe::Anchor, store::Store};

/// In the cave's frame, from the top level down. A level that is not loaded gives those of its recipe,
/// where the seed puts them.
pub(crate) fn anchors(store: &Store) -> impl Iterator<Item = Anchor> {
    let recipe = store.generator.recipe();
    recipe.homes().flat_map(|coord| {
        let (anchors, origin) = match store.sector(coord) {
            Some(sector) => (&sector.survey.anchors[..], Vec3::ZERO),
            None => (store.generator.anchors_of(coord), store.grid.level_origin(coord)),
        };
        anchors.iter().map(move |anchor| Anchor { position: anchor.position + origin, ..anchor.clone() })
    })
}
