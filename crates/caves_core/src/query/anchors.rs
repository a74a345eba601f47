//! The named places of every level.

use glam::Vec3;

use crate::{recipe::Anchor, space::SectorCoord, store::Store};

/// In the cave's frame, from the top level down. A level that is not loaded gives those of its recipe.
pub(crate) fn anchors(store: &Store) -> impl Iterator<Item = Anchor> {
    (0..).zip(&store.generator.recipe().levels).flat_map(|(number, level)| {
        let coord = SectorCoord::new(0, -number, 0);
        let (anchors, origin) = match store.sector(coord) {
            Some(sector) => (&sector.survey.anchors[..], Vec3::ZERO),
            None => (level.anchors(), store.grid.level_origin(coord)),
        };
        anchors.iter().map(move |anchor| Anchor { position: anchor.position + origin, ..anchor.clone() })
    })
}
