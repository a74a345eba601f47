//! Lets loose rock go, labels the air, fills its small pockets, and opens the regions that the player starts with.

use glam::Vec3;

use super::{anchors::nearest_cavern, loose_rock::settle};
use crate::{
    draft::Draft,
    field::Chunk,
    recipe::Extent,
    regions::{Access, Part, Regions},
    space::faces_in,
};

/// In samples.
const SMALLEST_REGION: u32 = 64;
/// The top, among a region's faces.
const TOP: u8 = 1 << 3;

pub(crate) fn regions(draft: &mut Draft) {
    // Ways back leave the rock settled, unless they failed to and some was put back in a kept shape.
    let is_settled = draft.layout(|layout| layout.no_traps) && draft.unmet.is_empty();
    // A pocket that is filled afterwards has only held rock round it.
    if draft.biome(|biome| biome.rock_falls) && !is_settled {
        settle(draft);
        draft.regions = None;
    }
    let mut regions = draft.regions.take().unwrap_or_else(|| Regions::label(&draft.field));
    let neighbors = draft.bounds.neighbors;
    regions.fill(&mut draft.field, |part| is_pocket(neighbors, part));
    draft.field.chunks.iter_mut().for_each(Chunk::shrink);

    let entrances = entrances(draft, &regions);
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

/// Whether `part` is too small to keep. One on a face with a neighbour may be the edge of something larger.
pub(super) fn is_pocket(neighbors: [bool; 6], part: &Part) -> bool {
    part.samples < SMALLEST_REGION && faces_in(part.faces).all(|(face, _)| !neighbors[face])
}

/// The points whose regions are open from the start.
pub(super) fn entrances(draft: &Draft, regions: &Regions) -> Vec<Vec3> {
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
    entrances
}
