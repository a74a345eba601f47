//! Seeded places on the rock, for a game to put things.

use caves_seed::Seed;
use glam::Vec3;

use super::{anchors, liquids};
use crate::{
    navigate::{Judgement, Spot, with_reach},
    recipe::{LiquidId, Placement},
    sector::{Sector, Spacing, wall_points},
    setting::{Path, RecipeError},
    space::ChunkCoord,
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
    let (search, mut spots) = (SpotSearch::new(store, place)?, Vec::new());
    with_reach(store, search.anchor.zip(place.reachable_by), Judgement::Drawn, |can_reach| {
        spots = search.pick(sectors, |_| true, |_| true, |spot| can_reach(spot.position), count, seed);
    });
    Ok(spots)
}

/// A placement that has been checked, with its names looked up.
pub(super) struct SpotSearch<'a> {
    store: &'a Store,
    place: &'a Placement,
    liquid: Option<LiquidId>,
    /// Where `reachable_from` is.
    anchor: Option<Vec3>,
    /// A round with more tries than this is the last.
    pub most_tries: usize,
}

impl<'a> SpotSearch<'a> {
    pub fn new(store: &'a Store, place: &'a Placement) -> Result<Self, RecipeError> {
        let anchor = |name: &str| anchors(store).find(|anchor| anchor.name == name);
        place.validate(&Path::default(), store.grid.voxel_size, |name| anchor(name).is_some())?;
        let (recipe, path) = (store.generator.recipe(), Path::default().field("under"));
        place.under.iter().try_for_each(|name| recipe.require_liquid(&path, name))?;
        let liquid = place.under.as_ref().and_then(|name| recipe.liquid_id(name));
        let anchor = place.reachable_from.as_deref().and_then(anchor).map(|anchor| anchor.position);
        Ok(Self { store, place, liquid, anchor, most_tries: usize::MAX })
    }

    /// Up to `count` places in those chunks and at those points of `sectors` that two quick tests allow.
    /// `accepts` may be slow, since it is asked only about places that suit in every other way.
    pub fn pick(
        &self,
        sectors: &[&Sector],
        has_chunk: impl Fn(ChunkCoord) -> bool,
        has_point: impl Fn(Vec3) -> bool,
        mut accepts: impl FnMut(Spot) -> bool,
        count: usize,
        seed: Seed,
    ) -> Vec<Spot> {
        let (store, place, voxel) = (self.store, self.place, self.store.grid.voxel_size);
        let allowed: Vec<Vec<bool>> = sectors.iter().map(|sector| self.allowed_parts(sector)).collect();
        let (mut spots, mut taken) = (Vec::new(), Spacing::new(place.spacing));
        for (round, share) in (0..).zip(ROUNDS) {
            if spots.len() == count {
                break;
            }
            let (mut rng, mut tries) = (seed.derive("spots", [round]).rng(), Vec::new());
            for (sector, allowed) in sectors.iter().zip(&allowed) {
                let is_allowed = |region: &u32| allowed.get(*region as usize) == Some(&true);
                let (field, density) = (&sector.field, share / (voxel * voxel));
                for index in (0..field.chunks.len()).filter(|&index| {
                    sector.regions.in_chunk(index).iter().any(is_allowed)
                        && has_chunk(sector.chunk_coord(index))
                }) {
                    let mut points = wall_points(field, index, density, &mut rng);
                    points.retain(|point| {
                        has_point(point.position + sector.origin())
                            && sector.regions.at(field, point.air).as_ref().is_some_and(is_allowed)
                    });
                    tries.extend(points.into_iter().map(|point| (sector, point)));
                }
            }
            rng.shuffle(&mut tries);
            let is_last = tries.len() > self.most_tries;
            let fitting = tries.into_iter().filter_map(|(sector, point)| {
                let (position, normal) =
                    (point.position + sector.origin(), point.suits(&sector.field, place)?);
                let liquid =
                    liquids::body_at(store, point.air + sector.offset()).map(|(_, body)| body.liquid);
                let spot = Spot { position, normal };
                (liquid == self.liquid && taken.is_free(position) && accepts(spot) && taken.claim(position))
                    .then_some(spot)
            });
            spots.extend(fitting.take(count - spots.len()));
            if is_last {
                break;
            }
        }
        spots
    }

    /// Which of a sector's parts may hold a spot.
    fn allowed_parts(&self, sector: &Sector) -> Vec<bool> {
        let store = self.store;
        let home = self.anchor.map(|anchor| store.region_at(anchor).map(|region| region.id));
        let is_home = |index| {
            home.is_none_or(|home| home == Some(store.region_of(PartId { sector: sector.coord, index }).id))
        };
        (0..).zip(sector.regions()).map(|(index, part)| part.open && is_home(index)).collect()
    }
}
