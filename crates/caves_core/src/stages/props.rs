//! Sets down the props that stages placed, and then scatters the recipe's: seeded darts, kept where they
//! suit and nothing is too near.

use glam::Vec3;
use rayon::prelude::*;

use crate::{
    draft::{Aim, ByBiome, Draft, PlacedProp},
    field::{Field, Voxels},
    mesh::{is_rock, raycast},
    navigate::{Judgement, with_reach},
    recipe::Scatter,
    sector::{Prop, PropState, Spacing, Unmet, WallPoint, wall_points},
    space::FACE_STEPS,
};

/// How far a prop keeps from veins and from every other prop, in voxels.
const ELBOW_ROOM: f32 = 1.0;
/// A marker further than this from the rock does not rest on it, in voxels.
const FLOATING: f32 = 0.2;

/// One scatter, and the kind that its props are given.
struct Sowing<'a> {
    kind: u8,
    scatter: &'a Scatter,
    /// The number of the biome that it keeps to, and its place in that biome's list.
    biome: Option<(usize, usize)>,
}

pub(crate) fn props(draft: &mut Draft) {
    let scatters = draft.biome(|biome| biome.props.to_vec());
    let by_biome = draft.by_biome(|own, _| own.props.clone());
    let of_biomes = kinds_of_biomes(draft, &by_biome, scatters.len());
    if scatters.is_empty() && of_biomes.is_empty() && draft.placed_props.is_empty() {
        return;
    }
    let voxel = draft.voxel_size;
    let mut all = Spacing::new(ELBOW_ROOM * voxel);
    draft.fixtures.veins.iter().for_each(|vein| _ = all.claim(vein.position));
    let mut props = Vec::new();
    for placed in &draft.placed_props {
        let kind = (scatters.len() + placed.name) as u8;
        let (prop, what) = match placed.aim {
            Aim::Ray => (set_down(&draft.field, placed, kind), "the ray that places this prop, from"),
            Aim::Facing => (mark(&draft.field, placed, kind), "this marker, at"),
        };
        match prop {
            Ok(prop) => props.push(prop),
            Err(fault) => draft.unmet.push(Unmet::Custom {
                check: draft.fixtures.prop_names[placed.name].clone(),
                reason: format!("{what} {:.1}, {fault}", placed.from + draft.origin()),
            }),
        }
    }
    props.iter().for_each(|prop| _ = all.claim(prop.position));
    let of_level = (0..).zip(&scatters).map(|(kind, scatter)| Sowing { kind, scatter, biome: None });
    for sowing in of_level.chain(of_biomes) {
        let scatter = sowing.scatter;
        // Sectors that an endless cave repeats have no anchors, and are entered by their portals.
        let from = scatter
            .place
            .reachable_from
            .as_ref()
            .and_then(|name| draft.anchor(name).map(|anchor| anchor.position).or(draft.start));
        let mut own = Spacing::new(scatter.place.spacing);
        let mut candidates = candidates(draft, &sowing, from);
        if let Some((biome, _)) = sowing.biome {
            let mut found = by_biome.numbers_at(candidates.iter().map(|prop| prop.position)).into_iter();
            candidates.retain(|_| found.next() == Some(biome));
        }
        with_reach(&draft.field, from.zip(scatter.place.reachable_by), Judgement::Sampled, |can_reach| {
            let mut fits = |at: Vec3| own.is_free(at) && can_reach(at) && all.claim(at) && own.claim(at);
            props.extend(candidates.into_iter().filter(|prop| fits(prop.position)));
        });
    }
    props.sort_by_key(Prop::chunk);
    props.shrink_to_fit();
    draft.fixtures.props = props;
}

/// The scatters of the sector's biomes. The sector keeps their names, as it does those of placed props, and
/// their kinds come after the `listed` ones of the level.
fn kinds_of_biomes<'a>(
    draft: &mut Draft,
    by_biome: &'a ByBiome<Vec<Scatter>>,
    listed: usize,
) -> Vec<Sowing<'a>> {
    let mut sowings = Vec::new();
    for (biome, scatters) in by_biome.present() {
        for (place, scatter) in scatters.iter().enumerate() {
            match draft.name_prop(&scatter.name) {
                Ok(name) => {
                    sowings.push(Sowing { kind: (listed + name) as u8, scatter, biome: Some((biome, place)) })
                }
                Err(error) => {
                    draft.unmet.push(Unmet::Custom { check: "props".into(), reason: error.to_string() })
                }
            }
        }
    }
    sowings
}

/// The prop where its ray meets the rock, or what is wrong with the ray.
fn set_down(field: &Field, placed: &PlacedProp, kind: u8) -> Result<Prop, &'static str> {
    let (grid, samples) = (field.grid, field.sample_box());
    let corners = (grid.position(samples.min), grid.position(samples.max));
    let hit = raycast(field, corners, placed.from, placed.toward, f32::MAX).ok_or("leaves the sector")?;
    let just_short = hit.position - placed.toward * hit.distance.min(0.1 * grid.voxel_size);
    let air =
        field.air_corner(just_short).filter(|_| !is_rock(field, placed.from)).ok_or("starts in rock")?;
    Ok(Prop::new(&WallPoint { position: hit.position, air }, hit.normal, PropState::untouched(kind)))
}

/// The prop for a room's marker, which may be on the rock or in mid-air.
fn mark(field: &Field, placed: &PlacedProp, kind: u8) -> Result<Prop, &'static str> {
    let (position, voxel) = (placed.from, field.grid.voxel_size);
    let beside = FACE_STEPS.map(|step| position + step.as_vec3() * voxel);
    let air = [position].into_iter().chain(beside).find_map(|at| field.air_corner(at)).ok_or("is in rock")?;
    let floats = field.depth(position) < -FLOATING * voxel;
    let state = PropState { facing: Some(placed.toward), floats, ..PropState::untouched(kind) };
    Ok(Prop::new(&WallPoint { position, air }, Vec3::Y, state))
}

/// The tries that suit a scatter, in the air that holds `from`.
fn candidates(draft: &Draft, &Sowing { kind, scatter, biome }: &Sowing, from: Option<Vec3>) -> Vec<Prop> {
    let (seed, stream) = match biome {
        Some((biome, place)) => (draft.world_seed.derive("biome", [biome as i32]), place as i32),
        None => (draft.world_seed, kind.into()),
    };
    let (field, regions) = (&draft.field, draft.regions.as_ref().expect("regions come before props"));
    let home = from.map(|from| regions.near(field, from));
    // Neighbours cannot see each other's props, so each keeps half the spacing from the face.
    let faces: Vec<usize> = (0..6).filter(|&face| draft.bounds.neighbors[face]).collect();
    let is_inside = |at: Vec3| {
        faces.iter().all(|&face| draft.bounds.inset(face, at[face / 2]) > scatter.place.spacing / 2.0)
    };
    let under = scatter.place.under.clone();
    let wanted = draft.read(move |recipe, _| under.as_ref().and_then(|name| recipe.liquid_id(name)));
    let liquid_at = |air| draft.lakes.iter().find(|lake| lake.cells.has(air)).map(|lake| lake.liquid);
    let chunks = (0..field.chunks.len()).into_par_iter().flat_map_iter(|index| {
        let chunk = field.coord(index).0 + draft.coord.0 * field.grid.sector_chunks;
        let mut rng = seed.derive("props", chunk.extend(stream).to_array()).rng();
        let mut points = wall_points(field, index, scatter.density, &mut rng);
        points.retain(|point| {
            is_inside(point.position)
                && liquid_at(point.air) == wanted
                && home.is_none_or(|home| home == regions.at(field, point.air))
        });
        rng.shuffle(&mut points);
        points.into_iter().filter_map(|point| {
            Some(Prop::new(&point, point.suits(field, &scatter.place)?, PropState::untouched(kind)))
        })
    });
    chunks.collect()
}
