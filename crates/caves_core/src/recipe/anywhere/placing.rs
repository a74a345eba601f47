//! Puts seeded anchors in their places. It reads only the recipe and the world seed, so that the portals
//! of other levels, and a game that has loaded nothing, agree on where they are.

use std::sync::Arc;

use caves_seed::{Rng, Seed};
use glam::Vec3;

use super::Anywhere;
use crate::{
    recipe::{Anchor, Bounds, Gauge, Level, Recipe, nearest},
    space::{RoundedBox, SectorCoord},
};

/// The places that are tried for an anchor, given those before it.
const TRIES: usize = 64;
/// How many of those are on a flat floor, if there is one in range.
const TRIES_ON_FLOORS: usize = 48;
/// How often a level starts again, if its early anchors leave no place for the later. Levels with many
/// do so less often.
const ROUNDS: usize = 32;
const MOST_PLACINGS: usize = 256;

/// A recipe as one seed has it.
#[derive(Debug)]
pub(crate) struct Placed {
    /// With a position for every anchor, and none left to the seed.
    pub recipe: Arc<Recipe>,
    /// The anchors that are not as they ask to be, each with its sector.
    pub strays: Vec<(SectorCoord, String)>,
}

impl Placed {
    /// `recipe` must be resolved, and within its limits.
    pub fn new(recipe: &Arc<Recipe>, seed: Seed) -> Self {
        let mut placed = Self { recipe: recipe.clone(), strays: Vec::new() };
        for (number, home) in recipe.homes().enumerate() {
            let Some(ground) = Ground::new(recipe, home) else { continue };
            let Arrangement { positions, misses, .. } = ground.place(seed);
            let anchors = Arc::make_mut(&mut placed.recipe).levels[number].anchors.get_or_insert_default();
            for (anchor, position) in anchors.iter_mut().zip(positions.into_iter().flatten()) {
                (anchor.position, anchor.anywhere) = (position, None);
            }
            placed.strays.extend(misses.iter().map(|miss| (home, anchors[miss.anchor].name.clone())));
        }
        placed
    }
}

/// A level whose anchors are to be placed.
pub(super) struct Ground<'a> {
    recipe: &'a Recipe,
    home: SectorCoord,
    level: &'a Level,
    bounds: Bounds,
    gauge: Gauge,
    reserved: Vec<RoundedBox>,
    /// For each anchor, the distances that it asks for and that others ask of it.
    tethers: Vec<Vec<Tether>>,
}

/// How far an anchor must be from another, in metres.
#[derive(Clone, Copy)]
struct Tether {
    other: usize,
    least: f32,
    most: f32,
}

/// By how many metres a place falls short: of room for the player, of the distances asked for, and of
/// space to spare. Each matters more than the next.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Shortfall {
    room: f32,
    distances: f32,
    comforts: f32,
}

pub(super) struct Arrangement {
    /// Of each anchor that has been placed.
    positions: Vec<Option<Vec3>>,
    shortfall: Shortfall,
    pub misses: Vec<Miss>,
}

/// An anchor that is not as it asks to be.
pub(super) struct Miss {
    pub anchor: usize,
    /// Otherwise it is at the wrong distance from another.
    pub lacks_room: bool,
}

impl<'a> Ground<'a> {
    /// `None` if the level has no seeded anchor.
    pub fn new(recipe: &'a Recipe, home: SectorCoord) -> Option<Self> {
        let level = recipe.level_of(home);
        level.seeded_anchors().next()?;
        let mut tethers = vec![Vec::new(); level.anchors().len()];
        for (own, _, anywhere) in level.seeded_anchors() {
            let near = anywhere.near.iter().map(|(name, most)| (name, 0.0, *most));
            let far = anywhere.far_from.iter().map(|(name, least)| (name, *least, f32::MAX));
            for (name, least, most) in near.chain(far) {
                let Some(other) = level.anchors().iter().position(|it| it.name == *name) else { continue };
                tethers[own].push(Tether { other, least, most });
                tethers[other].push(Tether { other: own, least, most });
            }
        }
        let (bounds, reserved) = (Bounds::new(recipe, home), recipe.reserved_for_rooms(home));
        Some(Self { recipe, home, level, bounds, gauge: recipe.gauge(home), reserved, tethers })
    }

    pub fn place(&self, seed: Seed) -> Arrangement {
        let mut rng = seed.derive("anchors", self.home.0.to_array()).rng();
        let rounds = (MOST_PLACINGS / self.level.seeded_anchors().count()).min(ROUNDS);
        let mut best = self.arrange(&mut rng);
        for _ in 1..rounds {
            if best.shortfall == Shortfall::default() {
                break;
            }
            let next = self.arrange(&mut rng);
            if next.shortfall < best.shortfall {
                best = next;
            }
        }
        best
    }

    fn arrange(&self, rng: &mut Rng) -> Arrangement {
        let fixed = self.level.anchors().iter().map(|it| it.anywhere.is_none().then_some(it.position));
        let mut all =
            Arrangement { positions: fixed.collect(), shortfall: Shortfall::default(), misses: Vec::new() };
        for (number, anchor, anywhere) in self.level.seeded_anchors() {
            let allowed = self.allowed(anywhere);
            let (mut position, mut least) = (allowed.0, Shortfall { room: f32::MAX, ..Shortfall::default() });
            for tried in 0..TRIES {
                let at = self.draw(number, allowed, &all.positions, rng);
                let at = self.on_floor(anchor, at, allowed).filter(|_| tried < TRIES_ON_FLOORS).unwrap_or(at);
                let (room, distances) =
                    (self.lack_of_room(at, allowed), self.strain(number, at, &all.positions));
                if (room, distances) <= (least.room, least.distances) {
                    let shortfall =
                        Shortfall { room, distances, comforts: self.discomfort(anchor, at, &all.positions) };
                    if shortfall < least {
                        (position, least) = (at, shortfall);
                    }
                }
                if least == Shortfall::default() {
                    break;
                }
            }
            // It may have been drawn from a box that misses the level.
            all.positions[number] = Some(position.clamp(self.bounds.min, self.bounds.max));
            all.shortfall.room += least.room;
            all.shortfall.distances += least.distances;
            all.shortfall.comforts += least.comforts;
            // Where a stage places it, this is only where that stage starts looking.
            if least.room + least.distances > 0.0 && !self.level.is_placed_by_stage(&anchor.name) {
                all.misses.push(Miss { anchor: number, lacks_room: least.room > 0.0 });
            }
        }
        all
    }

    /// The corners of the box that an anchor must lie in. It is inside out if there is none.
    fn allowed(&self, anywhere: &Anywhere) -> (Vec3, Vec3) {
        let (hollow, floor) = (self.bounds.hollow(), self.bounds.min.y);
        let within = anywhere.within.unwrap_or(hollow);
        let (min, max) = (within.0.max(hollow.0), within.1.min(hollow.1));
        (min.with_y(min.y.max(anywhere.depth.1 * floor)), max.with_y(max.y.min(anywhere.depth.0 * floor)))
    }

    /// A point of `allowed`, and if it can be, of the box round each anchor that this one must be near.
    fn draw(&self, number: usize, allowed: (Vec3, Vec3), positions: &[Option<Vec3>], rng: &mut Rng) -> Vec3 {
        let (mut min, mut max) = allowed;
        for tether in &self.tethers[number] {
            if let Some(other) = positions[tether.other] {
                (min, max) =
                    ((other - tether.most).max(min).min(max), (other + tether.most).min(max).max(min));
            }
        }
        Vec3::from([0, 1, 2].map(|axis| rng.between(min[axis], max[axis])))
    }

    /// `at`, moved up or down so that the anchor's floor is that of the caverns, if that is allowed.
    fn on_floor(&self, anchor: &Anchor, at: Vec3, (min, max): (Vec3, Vec3)) -> Option<Vec3> {
        let spacing = self.level.flat_floors?.spacing_at(self.recipe.voxel_size);
        let drop = anchor.floor_drop(&self.recipe.player).max(self.gauge.rise);
        let top = self.recipe.grid().level_origin(self.home).y;
        let below = ((at.y - drop + top) / spacing).floor() * spacing + drop - top;
        let heights = [below, below + spacing].into_iter().filter(|y| (min.y..=max.y).contains(y));
        heights.min_by(|a, b| (a - at.y).abs().total_cmp(&(b - at.y).abs())).map(|y| at.with_y(y))
    }

    fn lack_of_room(&self, at: Vec3, (min, max): (Vec3, Vec3)) -> f32 {
        let spare = self.bounds.spare_room(&self.recipe.player, at) - self.bounds.least_spare_room();
        (-spare).max(0.0) + (min - max).max_element().max(0.0)
    }

    fn strain(&self, number: usize, at: Vec3, positions: &[Option<Vec3>]) -> f32 {
        let strains = self.tethers[number].iter().filter_map(|&Tether { other, least, most }| {
            let distance = positions[other]?.distance(at);
            Some((least - distance).max(distance - most).max(0.0))
        });
        strains.sum()
    }

    /// How far it is from having its whole ball, and space round that for tunnels to turn and pass.
    fn discomfort(&self, anchor: &Anchor, at: Vec3, positions: &[Option<Vec3>]) -> f32 {
        let (bounds, wanted) = (&self.bounds, anchor.radius + 1.5 * self.gauge.apart);
        let sides = [0, 1, 4, 5].map(|face| bounds.face_room(face, at));
        let others = self.level.anchors().iter().zip(positions);
        let others = others.filter_map(|(other, position)| Some((*position)?.distance(at) - other.radius));
        let gaps =
            sides.into_iter().chain([bounds.shape_distance(at), nearest(&self.reserved, at)]).chain(others);
        gaps.map(|gap| (wanted - gap).max(0.0)).sum::<f32>() + (anchor.radius - bounds.room(at)).max(0.0)
    }
}
