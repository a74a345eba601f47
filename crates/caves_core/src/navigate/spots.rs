//! Seeded places on the rock, for a game to put things.

use glam::Vec3;

use super::with_reach;
use crate::{
    CaveWorld, Placement, RecipeError, Sector, SectorCoord, Seed,
    recipe::Path,
    surface::{Spacing, wall_points},
};

/// The share of the wall's samples that each round tries. A few spots need only the first.
const ROUNDS: [f32; 4] = [0.01, 0.05, 0.25, 100.0];

/// A place on the rock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// In metres.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
}

impl CaveWorld {
    /// Up to `count` places in the open regions of the loaded sectors, as they are now, in random order.
    /// There are fewer only if no more fit. `reachable_from` names the highest anchor of that name.
    pub fn find_spots(
        &self,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        self.spots_among(&self.sectors().collect::<Vec<_>>(), place, count, seed.into())
    }

    /// As [`find_spots`](Self::find_spots), in one sector. There are none if it is not loaded.
    pub fn find_spots_in(
        &self,
        sector: SectorCoord,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        self.spots_among(self.sector(sector).as_slice(), place, count, seed.into())
    }

    fn spots_among(
        &self,
        sectors: &[&Sector],
        place: &Placement,
        count: usize,
        seed: Seed,
    ) -> Result<Vec<Spot>, RecipeError> {
        let (grid, anchor) = (self.grid(), |name: &str| self.anchors().find(|anchor| anchor.name == name));
        place.validate(&Path::default(), grid.voxel_size, |name| anchor(name).is_some())?;
        let from = place.reachable_from.as_deref().and_then(anchor).map(|anchor| anchor.position);
        let region = |position| self.region_at(position).map(|region| region.id);
        let home = from.map(region);
        // For each sector, which of its regions may hold a spot.
        let allowed = sectors.iter().map(|sector| {
            let regions =
                sector.regions().map(|part| part.open && home.is_none_or(|home| home == region(part.point)));
            regions.collect::<Vec<bool>>()
        });
        let allowed: Vec<_> = allowed.collect();
        let (mut spots, mut taken) = (Vec::new(), Spacing::new(place.spacing));
        with_reach(self, from.zip(place.reachable_by), |can_reach| {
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
                        points.retain(|point| {
                            sector.regions.at(field, point.air).as_ref().is_some_and(is_allowed)
                        });
                        tries.extend(points.into_iter().map(|point| (sector, point)));
                    }
                }
                rng.shuffle(&mut tries);
                let fitting = tries.into_iter().filter_map(|(sector, point)| {
                    let (position, normal) =
                        (point.position + sector.origin(), point.suits(&sector.field, place)?);
                    (taken.is_free(position) && can_reach(position) && taken.claim(position))
                        .then_some(Spot { position, normal })
                });
                spots.extend(fitting.take(count - spots.len()));
            }
        });
        Ok(spots)
    }
}
