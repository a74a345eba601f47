//! A sector while it is being made, and the trait of the stages that work on it.

mod anchoring;
mod finish;
mod links;
mod portals;
mod stage;

use caves_seed::Seed;
use glam::Vec3;
use links::links;
pub(crate) use links::{End, Link};
use portals::portals;
pub use stage::Stage;

use crate::{
    field::{Field, Stroke, Voxels},
    recipe::{Anchor, Bounds, ENTRANCE, Level, MOUTH, Recipe, has_anchors},
    regions::Regions,
    sector::{Fixtures, Portal, Route, Unmet},
    space::{SectorCoord, Shape},
};

/// One attempt at a sector, which each [`Stage`](crate::Stage) works on in turn.
///
/// Positions are metres in the level's frame, as in a recipe: x and z from its corner, and y down
/// from its top. Add [`origin`](Self::origin) for a position that is continuous between sectors.
#[derive(Clone)]
pub struct Draft<'a> {
    pub(crate) recipe: &'a Recipe,
    pub(crate) world_seed: Seed,
    pub(crate) coord: SectorCoord,
    /// Counted from zero.
    pub(crate) attempt: u32,
    pub(crate) bounds: Bounds,
    pub(crate) portals: Vec<Portal>,
    pub(crate) anchors: Vec<Anchor>,
    pub(crate) links: Vec<Link>,
    /// Whether the worms have been sent, so that it is too late for another link.
    pub(crate) bored: bool,
    /// By how many percentage points the attempts before this one overshot their volume.
    pub(crate) volume_error: f32,

    pub(crate) field: Field,
    pub(crate) threshold: f32,
    pub(crate) routes: Vec<Route>,
    pub(crate) regions: Option<Regions>,
    pub(crate) start: Option<Vec3>,
    pub(crate) volume_percent: f32,
    pub(crate) sky_percent: f32,
    pub(crate) unmet: Vec<Unmet>,
    pub(crate) fixtures: Fixtures,
}

impl<'a> Draft<'a> {
    /// Solid rock. The recipe must be valid and resolved.
    pub(crate) fn new(recipe: &'a Recipe, world_seed: Seed, coord: SectorCoord) -> Self {
        let mut bounds = Bounds::new(recipe, coord);
        let portals = portals(recipe, world_seed, coord, &bounds);
        bounds.holes = Portal::holes(&portals, recipe.grid(), SectorCoord::default());
        let level = recipe.level_of(coord);
        let anchors = if has_anchors(recipe, coord) { level.anchors() } else { &[] };
        Self {
            recipe,
            world_seed,
            coord,
            attempt: 0,
            bounds,
            anchors: anchors.to_vec(),
            links: links(anchors, level.links(), &portals),
            bored: false,
            portals,
            volume_error: 0.0,
            field: Field::solid(recipe.grid()),
            threshold: 0.0,
            routes: Vec::new(),
            regions: None,
            start: None,
            volume_percent: 0.0,
            sky_percent: 0.0,
            unmet: Vec::new(),
            fixtures: Fixtures::default(),
        }
    }

    /// The whole cave's recipe, resolved.
    pub fn recipe(&self) -> &'a Recipe {
        self.recipe
    }

    /// This sector's part of the recipe.
    pub fn level(&self) -> &'a Level {
        self.recipe.level_of(self.coord)
    }

    /// Where the player comes into the cave: the mouth under terrain, and then each open anchor underground.
    pub(crate) fn ways_in(&self) -> impl Iterator<Item = &Anchor> {
        let outdoors = self.bounds.sky.is_some();
        let open =
            self.anchors.iter().filter(move |anchor| anchor.open && !(outdoors && anchor.name == ENTRANCE));
        self.anchor(MOUTH).filter(|_| outdoors).into_iter().chain(open)
    }

    /// Which sector this is.
    pub fn coord(&self) -> SectorCoord {
        self.coord
    }

    /// The seed of the whole cave. Use it for anything that must agree with neighbouring sectors.
    pub fn world_seed(&self) -> Seed {
        self.world_seed
    }

    /// The seed of this sector and this attempt.
    pub fn seed(&self) -> Seed {
        let at = self.coord.0;
        self.world_seed.derive("sector", [at.x, at.y, at.z, self.attempt as i32])
    }

    /// Where the level's frame starts in the cave's.
    pub fn origin(&self) -> Vec3 {
        self.field.grid.level_origin(self.coord)
    }

    /// The sector's lowest and highest corners.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.bounds.min, self.bounds.max)
    }

    /// How far air can be carved from `position` before it meets protected rock, the ground's cover or
    /// a face of the sector. Keep a shape that neighbours know nothing of within it, or it will be cut off.
    pub fn room(&self, position: Vec3) -> f32 {
        self.bounds.room(position)
    }

    /// The routes laid so far. Rock added within the player's reach of one fails its check.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// How deep in rock `position` lies: negative in air, and at most two voxels either way.
    pub fn depth(&self, position: Vec3) -> f32 {
        self.field.depth(position)
    }

    /// Turns `shape` to air.
    pub fn carve(&mut self, shape: &Shape) {
        self.field.sculpt_shape(Stroke::CARVE, shape);
    }

    /// Turns `shape` to rock.
    pub fn fill(&mut self, shape: &Shape) {
        self.field.sculpt_shape(Stroke::FILL, shape);
    }

    /// Turns to air wherever `distance` is negative, which must be within the corners `bounds`.
    /// Walls are smooth if it is roughly the distance to the surface, in metres.
    pub fn carve_with(&mut self, bounds: (Vec3, Vec3), distance: impl Fn(Vec3) -> f32 + Sync) {
        self.field.sculpt(Stroke::CARVE, self.field.reach(bounds), distance);
    }

    /// As [`carve_with`](Self::carve_with), but adds rock.
    pub fn fill_with(&mut self, bounds: (Vec3, Vec3), distance: impl Fn(Vec3) -> f32 + Sync) {
        self.field.sculpt(Stroke::FILL, self.field.reach(bounds), distance);
    }
}
