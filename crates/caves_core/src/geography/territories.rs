//! The cells that biomes hold. Each is round a scattered site, and goes to one biome at each depth.

use caves_seed::Seed;
use glam::{DVec3, IVec3, Vec3};

use crate::{
    recipe::Geography,
    space::{GridBox, greater},
};

/// How many cells away a site can be, and still be the nearest or within a blend of that.
const SEARCH: i32 = 2;
/// How near a site comes to the side of its cell, as a share of the cell.
const INSET: f32 = 0.12;

#[derive(Clone, PartialEq)]
pub(super) struct Territories {
    seed: Seed,
    /// The size of a cell, in metres.
    cell: Vec3,
    /// Where the level's frame starts in the cave's.
    origin: DVec3,
    claimants: Vec<Claimant>,
    /// The depths between which the same biomes are found, from the top down.
    depths: Vec<f32>,
}

/// A biome's bid for each cell.
#[derive(Clone, PartialEq)]
struct Claimant {
    /// From its name, so that it keeps its cells when another biome is added.
    seed: Seed,
    weight: f32,
    metres_down: (f32, f32),
}

/// The part of a cell that lies between two heights, in the level's frame.
#[derive(Clone, Copy)]
pub(super) struct Territory {
    /// Its biome's place in the recipe's list, or the list's length if it has none.
    pub biome: usize,
    site: Vec3,
    /// Makes the cell as tall as it is wide.
    stretch: Vec3,
    top: f32,
    bottom: f32,
}

impl Territory {
    /// A point belongs to the territory that is least remote. Two are as remote on their border, and differ
    /// by about two for each metre from it.
    #[inline(always)]
    pub fn remoteness(&self, point: Vec3) -> f32 {
        ((point - self.site) * self.stretch).length() + 2.0 * self.beyond(point.y, point.y)
    }

    /// How far heights from `low` to `high` are from its own.
    #[inline(always)]
    fn beyond(&self, low: f32, high: f32) -> f32 {
        greater(greater(low - self.top, self.bottom - high), 0.0)
    }
}

impl Territories {
    pub fn new(geography: &Geography, seed: Seed, origin: DVec3) -> Self {
        let claimants: Vec<Claimant> = (geography.biomes.iter())
            .map(|biome| Claimant {
                seed: seed.derive(&biome.name, []),
                weight: biome.weight,
                // A biome that starts at the top has no upper border for a bend to bring into view.
                metres_down: match biome.metres_down {
                    (0.0, most) => (f32::MIN, most),
                    depths => depths,
                },
            })
            .collect();
        let limits = claimants.iter().flat_map(|claimant| <[f32; 2]>::from(claimant.metres_down));
        let mut depths: Vec<f32> = limits.chain([f32::MIN, f32::MAX]).collect();
        depths.sort_by(f32::total_cmp);
        depths.dedup();
        let cell = Vec3::splat(geography.biome_width).with_y(geography.biome_height);
        Self { seed, cell, origin, claimants, depths }
    }

    /// The seed of the biome with this number, or of the lack of one.
    pub fn seed_of(&self, biome: usize) -> Seed {
        self.claimants.get(biome).map_or(self.seed, |claimant| claimant.seed)
    }

    /// Every territory that, somewhere between two corners, is within `reach` of being the least remote.
    pub fn near(&self, min: Vec3, max: Vec3, reach: f32) -> Vec<Territory> {
        let (size, stretch) = (self.cell.as_dvec3(), self.cell.x / self.cell);
        let cell_of = |point: Vec3| ((point.as_dvec3() + self.origin) / size).floor().as_ivec3();
        let cells = GridBox { min: cell_of(min), max: cell_of(max) }.grown(SEARCH);
        let sites: Vec<(IVec3, Vec3)> = (cells.iter())
            .map(|cell| {
                let mut rng = self.seed.derive("site", cell.to_array()).rng();
                let within = Vec3::from([(); 3].map(|()| rng.between(INSET, 1.0 - INSET)));
                // Rows and layers are staggered, so that borders do not line up with the axes.
                let stagger =
                    0.5 * Vec3::new((cell.z & 1) as f32, (cell.x & 1) as f32, (cell.y & 1) as f32) - 0.25;
                (cell, ((cell.as_dvec3() + (within + stagger).as_dvec3()) * size - self.origin).as_vec3())
            })
            .collect();
        let furthest = |site: Vec3| ((site - min).abs().max((site - max).abs()) * stretch).length();
        // With a little to spare for rounding.
        let limit = 1.01 * (sites.iter().map(|&(_, site)| furthest(site)).fold(f32::MAX, f32::min) + reach);
        let mut near = Vec::new();
        for (cell, site) in sites {
            let nearest = ((site - site.clamp(min, max)) * stretch).length();
            for band in self.depths.windows(2).filter(|_| nearest <= limit) {
                let [top, bottom] = [band[0], band[1]].map(|depth| -depth - self.origin.y as f32);
                let unowned = Territory { biome: self.claimants.len(), site, stretch, top, bottom };
                if nearest + 2.0 * unowned.beyond(min.y, max.y) <= limit {
                    near.push(self.owner(cell, band).map_or(unowned, |biome| Territory { biome, ..unowned }));
                }
            }
        }
        near
    }

    /// Each biome draws a time for the cell, sooner the greater its weight. Of those that are found between
    /// the two depths of `band`, the soonest has it.
    fn owner(&self, cell: IVec3, band: &[f32]) -> Option<usize> {
        let found = self.claimants.iter().enumerate();
        let found = found.filter(|(_, it)| it.metres_down.0 <= band[0] && band[1] <= it.metres_down.1);
        let times = found.map(|(biome, claimant)| {
            let draw = claimant.seed.derive("claim", cell.to_array()).rng().unit();
            (biome, -libm::logf(1.0 - draw) / claimant.weight)
        });
        times.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(biome, _)| biome)
    }
}
