//! A sector while it is being made, and the trait of the stages that work on it.

mod additions;
mod anchoring;
mod finish;
mod geography;
mod keeping;
mod links;
mod portals;
mod reading;
mod stage;

use std::sync::Arc;

pub(crate) use additions::{Aim, Check, PlacedProp};
use caves_seed::Seed;
pub(crate) use geography::ByBiome;
use glam::Vec3;
use links::links;
pub(crate) use links::{End, Link};
use portals::portals;
use reading::RecipeReader;
pub use stage::Stage;

use crate::{
    field::{Field, Kept, Stroke, Voxels},
    geography::{Landmark, Plots},
    liquid::Body,
    mission::MissionPlan,
    navigate::Player,
    recipe::{Anchor, Bounds, ENTRANCE, Gauge, MOUTH, Recipe, TunnelRadii},
    regions::Regions,
    sector::{Fixtures, PlacedRoom, Portal, Route, Unmet},
    space::{Grid, GridBox, RoundedBox, SectorCoord, Shape},
};

/// One attempt at a sector, which each [`Stage`](crate::Stage) works on in turn.
///
/// Positions are metres in the level's frame, as in a recipe: x and z from its corner, and y down
/// from its top. Add [`origin`](Self::origin) for a position that is continuous between sectors.
#[derive(Clone)]
pub struct Draft<'a> {
    reader: RecipeReader<'a>,
    pub(crate) world_seed: Seed,
    pub(crate) coord: SectorCoord,
    /// Counted from zero.
    pub(crate) attempt: u32,
    pub(crate) voxel_size: f32,
    pub(crate) player: Player,
    /// Whether this is the sector that holds its level's anchors.
    pub(crate) is_home: bool,
    pub(crate) walkable: bool,
    pub(crate) radii: TunnelRadii,
    pub(crate) gauge: Gauge,
    pub(crate) bounds: Bounds,
    /// Set by the generator, which plans it once for all levels.
    pub(crate) mission: Option<Arc<MissionPlan>>,
    pub(crate) landmarks: Vec<Landmark>,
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
    pub(crate) lake_beds: Vec<LakeBed>,
    pub(crate) lakes: Vec<Body>,
    pub(crate) checks: Vec<Check>,
    pub(crate) placed_props: Vec<PlacedProp>,
    pub(crate) rooms: Rooms,
    kept: Option<Kept>,
}

/// A hollow that was carved for a lake.
#[derive(Clone, Copy)]
pub(crate) struct LakeBed {
    /// The place among the sector's rules for lakes of the one that asked for it.
    pub rule: usize,
    /// Samples in the middle of it, from its bottom to its surface.
    pub core: GridBox,
}

/// The rooms that have been stamped into a draft.
#[derive(Clone, Default)]
pub(crate) struct Rooms {
    pub placed: Vec<PlacedRoom>,
    /// The air and walls of each.
    pub hulls: Vec<RoundedBox>,
    /// Where tunnels meet their doors.
    pub doors: Vec<End>,
    /// The ways from door to door. They join the other routes once the tunnels are bored, so that no
    /// walkway is built along them.
    pub routes: Vec<Route>,
}

/// What the recipe decides about a sector before any stage runs.
#[derive(Clone, PartialEq)]
struct Outset {
    grid: Grid,
    player: Player,
    is_home: bool,
    walkable: bool,
    radii: TunnelRadii,
    gauge: Gauge,
    bounds: Bounds,
    landmarks: Vec<Landmark>,
    portals: Vec<Portal>,
    anchors: Vec<Anchor>,
    links: Vec<Link>,
}

impl Outset {
    fn new(recipe: &Recipe, world_seed: Seed, coord: SectorCoord) -> Self {
        let (layout, mut bounds) = (recipe.layout_of(coord), Bounds::new(recipe, coord));
        let portals = portals(recipe, world_seed, coord, &bounds);
        bounds.holes = Portal::holes(&portals, recipe.grid(), SectorCoord::default());
        Self {
            grid: recipe.grid(),
            player: recipe.player,
            is_home: recipe.is_home(coord),
            walkable: layout.walkable,
            radii: recipe.tunnel_radii(coord),
            gauge: recipe.gauge(coord),
            bounds,
            landmarks: Plots::new(recipe, world_seed).map_or_else(Vec::new, |plots| plots.touching(coord)),
            anchors: layout.anchors.to_vec(),
            links: links(layout, &portals),
            portals,
        }
    }
}

impl<'a> Draft<'a> {
    /// Solid rock. The recipe must be resolved and within its limits. Only a draft that `notes_readings`
    /// can be [resumed](Self::resumed) with another recipe.
    pub(crate) fn new(
        recipe: &'a Recipe,
        world_seed: Seed,
        coord: SectorCoord,
        notes_readings: bool,
    ) -> Self {
        let reader = RecipeReader::new(recipe, coord, notes_readings);
        let Outset {
            grid,
            player,
            is_home,
            walkable,
            radii,
            gauge,
            bounds,
            landmarks,
            portals,
            anchors,
            links,
        } = reader.read(move |recipe, coord| Outset::new(recipe, world_seed, coord));
        Self {
            reader,
            world_seed,
            coord,
            attempt: 0,
            voxel_size: grid.voxel_size,
            player,
            is_home,
            walkable,
            radii,
            gauge,
            bounds,
            landmarks,
            portals,
            anchors,
            links,
            mission: None,
            bored: false,
            volume_error: 0.0,
            field: Field::solid(grid),
            threshold: 0.0,
            routes: Vec::new(),
            regions: None,
            start: None,
            volume_percent: 0.0,
            sky_percent: 0.0,
            unmet: Vec::new(),
            fixtures: Fixtures::default(),
            lake_beds: Vec::new(),
            lakes: Vec::new(),
            checks: Vec::new(),
            placed_props: Vec::new(),
            rooms: Rooms::default(),
            kept: None,
        }
    }

    /// A copy of a blank draft, for the attempt with this number.
    pub(crate) fn for_attempt(&self, attempt: u32, volume_error: f32) -> Self {
        Self { attempt, volume_error, ..self.clone() }
    }

    /// Whether `portal` is a walkway, as it is if the sector on either side is walkable.
    pub(crate) fn is_walkway(&self, portal: &Portal) -> bool {
        let toward = portal.toward;
        self.walkable || self.read(move |recipe, coord| recipe.layout_of(coord + toward).walkable)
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

    /// How far air can be carved from `position` before it meets protected rock, a room, a
    /// [kept](Self::keep) shape, the ground's cover or a face of the sector. A shape that neighbours know
    /// nothing of must stay within it, or it will be cut off.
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
