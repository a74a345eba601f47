//! Seeded places on the rock, for a game to put things.

use caves_seed::Seed;

use super::{anchors, liquids};
use crate::{
    navigate::{Judgement, Spot, with_reach},
    recipe::Placement,
    sector::{Sector, Spacing, wall_points},
    setting::{Path, RecipeError},
    store::{PartId, Store},
};

/// The share of the wall's samples that each round tries. A few spots need only the first.
const ROUNDS: [f32; 4] = [0.01, 0.05, 0.25, 100.0];

/// Up to `count` places in the open air of `sectors`, in random order.
pub(crate) fn spots_among(
    store: &Store,
    sectors: &[&Sector],
    place: &Placement,
    count: usize,
    seed: Seed,
) -> Result<Vec<Spot>, RecipeError> {
    let (grid, anchor) = (store.grid, |name: &str| anchors(store).find(|anchor| anchor.name == name));
    place.validate(&Path::default(), grid.voxel_size, |name| anchor(name).is_some())?;
    let (recipe, path) = (store.generator.recipe(), Path::default().field("under"));
    place.under.iter().try_for_each(|name| recipe.require_liquid(&path, name))?;
    let wanted = place.under.as_ref().and_then(|name| recipe.liquid_id(name));
    let from = place.reachable_from.as_deref().and_then(anchor).map(|anchor| anchor.position);
    let home = from.map(|from| store.region_at(from).map(|region| region.id));
    // For each sector, which of its parts may hold a spot.
    let allowed = sectors.iter().map(|sector| {
        let is_home = |index| {
            home.is_none_or(|home| home == Some(store.region_of(PartId { sector: sector.coord, index }).id))
        };
        (0..).zip(sector.regions()).map(|(index, part)| part.open && is_home(index)).collect()
    });
    let allowed: Vec<Vec<bool>> = allowed.collect();
    let (mut spots, mut taken) = (Vec::new(), Spacing::new(place.spacing));
    with_reach(store, from.zip(place.reachable_by), Judgement::Drawn, |can_reach| {
        for (round, share) in (0..).zip(ROUNDS) {
            if spots.len() == count {
                break;
            }
            let (mut rng, mut tries) = (seed.derive("spots", [round]).rng(), Vec::new());
            for (sector, allowed) in sectors.iter().zip(&allowed) {
                let is_allowed = |region: &u32| allowed.get(*region as usize) == Some(&true);
                let (field, density) = (&sector.field, share / (grid.voxel_size * grid.voxel_size));
                for index in (0..field.chunks.len())
                    .filter(|&index| sector.regions.in_chunk(index).iter().any(is_allowed))
                {
                    let mut points = wall_points(field, index, density, &mut rng);
                    points
                        .retain(|point| sector.regions.at(field, point.air).as_ref().is_some_and(is_allowed));
                    tries.extend(points.into_iter().map(|point| (sector, point)));
                }
            }
            rng.shuffle(&mut tries);
            let fitting = tries.into_iter().filter_map(|(sector, point)| {
                let (position, normal) =
                    (point.position + sector.origin(), point.suits(&sector.field, place)?);
                (liquids::body_at(store, point.air + sector.offset()).map(|(_, body)| body.liquid) == wanted
                    && taken.is_free(position)
                    && can_reach(position)
                    && taken.claim(position))
                .then_some(Spot { position, normal })
            });
            spots.extend(fitting.take(count - spots.len()));
        }
    });
    Ok(spots)
}
