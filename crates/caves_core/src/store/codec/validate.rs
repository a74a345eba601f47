//! Refuses a sector that no generator made, so that code which trusts sectors can go on doing so.

use glam::Vec3;

use super::{
    Invalid, Whole, require,
    wire::{Point, Root},
};
use crate::{
    recipe::Recipe,
    sector::Fixture,
    space::{ChunkCoord, FACE_STEPS, Grid, SectorCoord},
};

/// Twice the largest anchor that a recipe allows, in voxels.
const WIDEST: f32 = 256.0;

/// What a sector's features must lie within.
struct Room {
    grid: Grid,
    center: Vec3,
}

impl Whole {
    pub fn validate(&self, recipe: &Recipe, coord: SectorCoord) -> Result<(), Invalid> {
        let (grid, biome) = (recipe.grid(), recipe.biome_of(coord));
        let (features, samples) = (&self.features, grid.samples_of(coord));
        let room = Room { grid, center: grid.position(samples.min).midpoint(grid.position(samples.max)) };
        let figures = [features.volume_percent, features.sky_percent];
        require(figures.iter().all(|percent| percent.abs() <= 100.0), "the share of air and sky", figures)?;
        room.points("the start", &features.start)?;
        for anchor in &features.anchors {
            room.points("an anchor's position", [&anchor.position])?;
            room.radius("an anchor's radius", anchor.radius)?;
        }
        for portal in &features.portals {
            require(FACE_STEPS.contains(&portal.toward.into()), "a portal's direction", portal.toward)?;
            room.points("a point of a portal", &portal.path)?;
            room.radius("a portal's radius", portal.radius)?;
        }
        room.points("a point of a route", features.routes.iter().flat_map(|route| &route.points))?;
        for placed in self.rooms.iter().flat_map(|rooms| &rooms.placed) {
            let spots = placed.doors.iter().chain(&placed.markers);
            room.points("a room's door or marker", spots.map(|spot| &spot.position))?;
        }
        room.roots("a vein", features.veins.iter().map(|vein| &vein.0))?;
        for &(_, mineral, crystals) in &features.veins {
            require(usize::from(mineral) < biome.veins.minerals.len(), "a vein's mineral", mineral)?;
            require((1..=16).contains(&crystals), "a vein's number of crystals", crystals)?;
        }
        let kinds = biome.props.len() + self.prop_names.len();
        room.roots("a prop", features.props.iter().map(|prop| &prop.0))?;
        features
            .props
            .iter()
            .try_for_each(|prop| require(usize::from(prop.1) < kinds, "a prop's kind", prop.1))
    }
}

impl Room {
    fn points<'a>(&self, field: &str, points: impl IntoIterator<Item = &'a Point>) -> Result<(), Invalid> {
        // A portal ends beyond its neighbour's wall, which can be as thick as a sector.
        let reach = Vec3::splat(2.0 * self.grid.sector_size().max_element() + WIDEST * self.grid.voxel_size);
        let near = |&point: &Point| (Vec3::from(point) - self.center).abs().cmple(reach).all();
        points.into_iter().try_for_each(|point| require(near(point), field, point))
    }

    fn radius(&self, field: &str, radius: f32) -> Result<(), Invalid> {
        require((0.0..=WIDEST * self.grid.voxel_size).contains(&radius), field, radius)
    }

    fn roots<'a>(&self, name: &str, roots: impl Iterator<Item = &'a Root>) -> Result<(), Invalid> {
        let fields = ["position", "normal", "sample of air"].map(|field| format!("{name}'s {field}"));
        let (samples, mut last) = (self.grid.samples_of(SectorCoord::default()), None);
        for root in roots {
            let Fixture { normal, air, .. } = root.fixture(());
            self.points(&fields[0], [&root.position])?;
            require((normal.length() - 1.0).abs() < 0.01, &fields[1], root.normal)?;
            // They are looked up by chunk, with a binary search.
            let chunk = Some(ChunkCoord::of(air.as_ivec3()));
            require(samples.contains(air.as_ivec3()) && last <= chunk, &fields[2], root.air)?;
            last = chunk;
        }
        Ok(())
    }
}
