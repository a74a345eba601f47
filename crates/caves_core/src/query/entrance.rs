//! Where the player starts: at the survey's start, or on the floor that they would fall to from there.

use glam::Vec3;

use crate::{
    field::Field,
    mesh::{Hit, raycast},
    navigate::{Capsule, Player},
    space::SectorCoord,
    store::Store,
};

/// The most places along the routes that are tried, if there is no floor beneath the start.
const MOST_TRIES: usize = 256;
/// Straight down, and then down and aside, as a body slides off a slope.
const FALLS: [Vec3; 9] = [
    Vec3::NEG_Y,
    Vec3::new(1.0, -1.0, 0.0),
    Vec3::new(-1.0, -1.0, 0.0),
    Vec3::new(0.0, -1.0, 1.0),
    Vec3::new(0.0, -1.0, -1.0),
    Vec3::new(1.0, -1.0, 1.0),
    Vec3::new(-1.0, -1.0, 1.0),
    Vec3::new(1.0, -1.0, -1.0),
    Vec3::new(-1.0, -1.0, -1.0),
];

/// It reads the first sector alone, so it does not depend on what else is loaded.
pub(crate) fn entrance(store: &Store) -> Option<Vec3> {
    let sector = store.sector(SectorCoord::default())?;
    let (start, grid, player) = (sector.survey.start?, store.grid, store.generator.recipe().player);
    let samples = sector.field.sample_box();
    let corners = (grid.position(samples.min), grid.position(samples.max));
    let fall = Fall { field: &sector.field, corners, player };
    // A drop of the player's own height hurts no one.
    if fall.floor_under(start, player.height).is_some() {
        return Some(start);
    }
    let body = Capsule::new(&player, grid.voxel_size);
    let along_routes = sector.survey.routes.iter().flat_map(|route| route.every(4.0 * grid.voxel_size));
    let joined = along_routes.filter(|&point| sector.region_at(point) == sector.region_at(start));
    let mut tries = [start].into_iter().chain(joined).take(MOST_TRIES);
    Some(tries.find_map(|from| fall.landing(&body, from)).unwrap_or(start))
}

struct Fall<'a> {
    field: &'a Field,
    /// The field's lowest and highest samples, in metres.
    corners: (Vec3, Vec3),
    player: Player,
}

impl Fall<'_> {
    /// The rock no more than `drop` metres under the feet of a player whose middle is at `center`.
    fn floor_under(&self, center: Vec3, drop: f32) -> Option<Hit> {
        raycast(self.field, self.corners, center, Vec3::NEG_Y, self.player.height / 2.0 + drop)
    }

    /// Where a player who falls from `from` first stands on a floor that is not too steep.
    fn landing(&self, body: &Capsule, from: Vec3) -> Option<Vec3> {
        let (voxel, flattest) = (self.field.grid.voxel_size, libm::cosf(self.player.max_slope.to_radians()));
        let (min, max) = self.corners;
        let fits = |center: &Vec3| {
            center.clamp(min, max) == *center && body.fits_within(self.field, *center, self.corners)
        };
        let mut places = std::iter::successors(Some(from), |at| {
            FALLS.iter().map(|fall| at + fall * voxel / 2.0).find(fits)
        });
        places.find(|&at| {
            self.floor_under(at, self.player.radius + voxel).is_some_and(|floor| floor.normal.y >= flattest)
        })
    }
}
