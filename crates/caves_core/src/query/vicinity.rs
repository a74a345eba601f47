//! Spots round a point: at a distance, a way to travel, and out of sight.

use std::ops::RangeInclusive;

use caves_seed::Seed;
use glam::Vec3;

use super::{
    Medium,
    footprint::Footprint,
    lines::{Lines, MAX_SEARCH, require_point},
    paths::with_medium,
    spots::SpotSearch,
};
use crate::{
    navigate::{Agent, Distances, Spot, with_distances},
    recipe::{Placement, Surface},
    sector::Sector,
    setting::{Path, RecipeError, Verdict},
    space::{ChunkCoord, SectorCoord},
    store::Store,
};

const MAX_EYES: usize = 256;
/// A wide search for what is not there ends after a round of so many tries, rather than trying all the rock.
const MOST_TRIES: usize = 50_000;
/// The tallest thing that can be hidden, in voxels.
const MAX_HEIGHT: f32 = 128.0;
/// How far above a walker's floor a spot on a wall or a roof may be, in voxels.
const LONGEST_DROP: i32 = 256;

/// Where [`find_spots_near`](crate::CaveWorld::find_spots_near) looks. Lengths are in metres.
///
/// ```
/// use caves_core::{Vicinity, glam::Vec3, navigate::Agent};
///
/// let player = Vec3::new(14.0, -5.0, 14.0);
/// let ambush = Vicinity::new(player, 30.0).reached_by(Agent::default(), 15.0..=30.0).hidden_from([player]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vicinity {
    /// The point that distances are measured from.
    pub center: Vec3,
    /// The least and greatest distance in a straight line, up to 512 voxels.
    pub distance: (f32, f32),
    /// A body that must have a path of some length from the centre to each spot.
    pub travel: Option<Travel>,
    /// Up to 256 eyes that must not see a spot, whichever way they look. One that is over a voxel deep
    /// in rock sees nothing.
    pub eyes: Vec<Vec3>,
    /// How tall the thing to hide is, up to 128 voxels. It is as wide as the placement's `clearance` makes it.
    pub height: f32,
}

/// How a [`Vicinity`]'s spots must be reached from its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Travel {
    /// Who goes there. A walker goes to the floor beneath a spot.
    pub agent: Agent,
    /// The least and greatest length of its shortest way, in metres up to 512 voxels.
    pub distance: (f32, f32),
    /// What it may go through.
    pub medium: Medium,
}

impl Vicinity {
    /// Everywhere within `radius` of `center`, for a thing 1.8 m tall.
    pub fn new(center: Vec3, radius: f32) -> Self {
        Self { center, distance: (0.0, radius), travel: None, eyes: Vec::new(), height: 1.8 }
    }

    /// Only what is at least `distance` away in a straight line.
    #[must_use]
    pub fn beyond(self, distance: f32) -> Self {
        Self { distance: (distance, self.distance.1), ..self }
    }

    /// Only where `agent` gets to from the centre by a shortest way of such a length, keeping out of lava.
    #[must_use]
    pub fn reached_by(self, agent: Agent, distance: RangeInclusive<f32>) -> Self {
        let travel = Travel { agent, distance: distance.into_inner(), medium: Medium::default() };
        Self { travel: Some(travel), ..self }
    }

    /// Only what rock hides from all of `eyes`.
    #[must_use]
    pub fn hidden_from(mut self, eyes: impl IntoIterator<Item = Vec3>) -> Self {
        self.eyes.extend(eyes);
        self
    }

    fn validate(&self, voxel_size: f32) -> Verdict {
        let (path, distances) = (Path::default(), 0.0..=MAX_SEARCH * voxel_size);
        require_point(&path.field("center"), self.center)?;
        path.field("distance").range(self.distance, distances.clone())?;
        path.field("height").within(self.height, 0.0..=MAX_HEIGHT * voxel_size)?;
        let eyes = path.field("eyes").items(&self.eyes, MAX_EYES)?;
        eyes.into_iter().try_for_each(|(path, &eye)| require_point(&path, eye))?;
        let Some(Travel { agent, distance, .. }) = self.travel else { return Ok(()) };
        path.field("travel.distance").range(distance, distances)?;
        path.field("travel.agent").require(
            !agent.digs(),
            agent,
            "a digger makes its own way, so leave it out",
        )?;
        agent.validate(&path.field("travel.agent"), voxel_size)
    }
}

/// Up to `count` places in the open air of a vicinity, in random order.
pub(crate) fn spots_near(
    store: &Store,
    vicinity: &Vicinity,
    place: &Placement,
    count: usize,
    seed: Seed,
) -> Result<Vec<Spot>, RecipeError> {
    let (grid, center, (least, radius)) = (store.grid, vicinity.center, vicinity.distance);
    vicinity.validate(grid.voxel_size)?;
    let reason = "it would search the whole cave; use the vicinity's `travel`";
    Path::default().field("reachable_by").require(
        place.reachable_by.is_none(),
        place.reachable_by,
        reason,
    )?;
    let mut search = SpotSearch::new(store, place)?;
    search.most_tries = MOST_TRIES;

    let area = grid.sectors_over(grid.samples_around(center - radius, center + radius).grown(1));
    let sectors: Vec<&Sector> = area.iter().filter_map(|coord| store.sector(SectorCoord(coord))).collect();
    let has_chunk = |chunk: ChunkCoord| grid.distance_to(center, chunk.samples().grown(1)) <= radius;
    let has_point = |point: Vec3| (least..=radius).contains(&point.distance(center));
    let lines = Lines::new(store);
    let eyes: Vec<Vec3> = vicinity.eyes.iter().map(|&eye| lines.off_wall(eye)).collect();
    let is_hidden = |spot: Spot| {
        let size = (place.clearance, vicinity.height);
        eyes.iter().all(|&eye| !outline(spot, size, grid.voxel_size, eye).any(|at| lines.is_clear(eye, at)))
    };
    let Some(Travel { agent, distance: (shortest, longest), medium }) = vicinity.travel else {
        return Ok(search.pick(&sectors, has_chunk, has_point, is_hidden, count, seed));
    };
    let pick = |mut distances: Distances| {
        // Joining a spot to the agent's ways is slow, and most of the rock in range is nowhere near them.
        let rise = if place.on == Surface::Floor { 0 } else { LONGEST_DROP };
        let ends =
            Footprint::new(grid, distances.places_beyond(shortest), reach(&agent, grid.voxel_size), rise);
        let has_chunk = |chunk| has_chunk(chunk) && ends.has_chunk(chunk);
        let has_point = |point| has_point(point) && ends.has_point(point);
        let accepts = |spot: Spot| {
            is_hidden(spot)
                && distances.to(spot.position).is_some_and(|way| (shortest..=longest).contains(&way))
        };
        search.pick(&sectors, has_chunk, has_point, accepts, count, seed)
    };
    let spots = with_medium(store, &agent, medium, |allows| {
        with_distances(store, center, &agent, allows, longest, pick)
    });
    Ok(spots.unwrap_or_default())
}

/// How many cells from the nearest place that an agent gets to a spot may lie.
fn reach(agent: &Agent, voxel: f32) -> i32 {
    (agent.radius() / voxel) as i32 + if agent.upright().is_some() { 3 } else { 5 }
}

/// Nine points that stand for a thing at `spot`: the middle and both edges, as `eye` sees it, of its top,
/// its waist and its foot.
fn outline(spot: Spot, (radius, height): (f32, f32), voxel: f32, eye: Vec3) -> impl Iterator<Item = Vec3> {
    // Things stand upright on a slope, and stick straight out of a wall or a roof.
    let up = if spot.normal.y > 0.5 { Vec3::Y } else { spot.normal };
    let foot = spot.position + spot.normal * (0.25 * voxel);
    let side = up.cross(eye - foot).normalize_or_zero() * radius;
    let spine = [1.0, 0.5, 0.0].map(|share| foot + up * (height * share));
    [Vec3::ZERO, side, -side].into_iter().flat_map(move |side| spine.map(|point| point + side))
}
