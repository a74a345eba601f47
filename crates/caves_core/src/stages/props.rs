//! Scatters the recipe's props: seeded darts, kept where they suit and nothing is too near.

use glam::Vec3;
use rayon::prelude::*;

use crate::{
    draft::Draft,
    navigate::with_reach,
    recipe::Scatter,
    sector::{Prop, PropState, Spacing, wall_points},
};

/// How far a prop keeps from veins and from every other prop, in voxels.
const ELBOW_ROOM: f32 = 1.0;

pub(crate) fn props(draft: &mut Draft) {
    if draft.level().props.is_empty() {
        return;
    }
    let voxel = draft.recipe.voxel_size;
    let mut all = Spacing::new(ELBOW_ROOM * voxel);
    draft.fixtures.veins.iter().for_each(|vein| _ = all.claim(vein.position));
    let mut props = Vec::new();
    for (kind, scatter) in (0..).zip(&draft.level().props) {
        // Sectors that an endless cave repeats have no anchors, and are entered by their portals.
        let from = scatter
            .place
            .reachable_from
            .as_ref()
            .and_then(|name| draft.anchor(name).map(|anchor| anchor.position).or(draft.start));
        let mut own = Spacing::new(scatter.place.spacing);
        let candidates = candidates(draft, kind, scatter, from);
        with_reach(&draft.field, from.zip(scatter.place.reachable_by), |can_reach| {
            let mut fits = |at: Vec3| own.is_free(at) && can_reach(at) && all.claim(at) && own.claim(at);
            props.extend(candidates.into_iter().filter(|prop| fits(prop.position)));
        });
    }
    props.sort_by_key(Prop::chunk);
    props.shrink_to_fit();
    draft.fixtures.props = props;
}

/// The tries that suit `scatter`, in the air that holds `from`.
fn candidates(draft: &Draft, kind: u8, scatter: &Scatter, from: Option<Vec3>) -> Vec<Prop> {
    let (field, regions) = (&draft.field, draft.regions.as_ref().expect("regions come before props"));
    let home = from.map(|from| regions.near(field, from));
    // Neighbours cannot see each other's props, so each keeps half the spacing from the face.
    let faces: Vec<usize> = (0..6).filter(|&face| draft.bounds.neighbors[face]).collect();
    let is_inside = |at: Vec3| {
        faces.iter().all(|&face| draft.bounds.inset(face, at[face / 2]) > scatter.place.spacing / 2.0)
    };
    let chunks = (0..field.chunks.len()).into_par_iter().flat_map_iter(|index| {
        let chunk = field.coord(index).0 + draft.coord.0 * field.grid.sector_chunks;
        let mut rng = draft.world_seed.derive("props", chunk.extend(kind.into()).to_array()).rng();
        let mut points = wall_points(field, index, scatter.density, &mut rng);
        points.retain(|point| {
            is_inside(point.position) && home.is_none_or(|home| home == regions.at(field, point.air))
        });
        rng.shuffle(&mut points);
        points.into_iter().filter_map(|point| {
            Some(Prop::new(&point, point.suits(field, &scatter.place)?, PropState::untouched(kind)))
        })
    });
    chunks.collect()
}
