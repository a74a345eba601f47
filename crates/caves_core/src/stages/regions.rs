//! Lets loose rock go, labels the air, fills its small pockets, and opens the regions that the player starts with.

use super::{anchors::nearest_cavern, loose_rock::settle};
use crate::{
    draft::Draft,
    field::Chunk,
    recipe::Extent,
    regions::{Access, Regions},
};

/// In samples.
const SMALLEST_REGION: u32 = 64;
/// The top, among a region's faces.
const TOP: u8 = 1 << 3;

pub(crate) fn regions(draft: &mut Draft) {
    // A pocket that is filled afterwards has only held rock round it.
    if draft.biome(|biome| biome.rock_falls) {
        settle(draft);
    }
    let mut regions = Regions::label(&draft.field);
    // A pocket on a shared face may be the edge of something larger.
    let shared: u8 = (0..6).filter(|&face| draft.bounds.neighbors[face]).map(|face| 1 << face).sum();
    regions.fill(&mut draft.field, |part| part.samples < SMALLEST_REGION && part.faces & shared == 0);
    draft.field.chunks.iter_mut().for_each(Chunk::shrink);

    let anchors = draft.anchors.iter().filter(|anchor| anchor.open).map(|anchor| anchor.position);
    let network = draft.portals.iter().filter(|portal| portal.anchor.is_none()).map(|portal| portal.path[0]);
    let mut entrances: Vec<_> = anchors.chain(network).collect();
    if entrances.is_empty()
        && draft.read(|recipe, coord| recipe.extent == Extent::Bounded && recipe.is_uppermost(coord))
    {
        let first = draft.anchors.first().map(|anchor| anchor.position);
        entrances.extend(first.or_else(|| {
            let largest = regions.parts.iter().max_by_key(|part| part.samples)?;
            let inside = |position| {
                regions.near(&draft.field, position).map(|n| &regions.parts[n as usize]) == Some(largest)
            };
            nearest_cavern(draft, draft.bounds.min.midpoint(draft.bounds.max), inside)
        }));
    }
    for &entrance in &entrances {
        if let Some(region) = regions.near(&draft.field, entrance) {
            regions.parts[region as usize].access = Access::Open;
        }
    }
    if draft.bounds.sky.is_some() {
        let outdoors = regions.parts.iter_mut().filter(|part| part.faces & TOP != 0);
        outdoors.for_each(|part| part.access = Access::Open);
    }
    draft.start = entrances.first().copied();
    draft.regions = Some(regions);
}
