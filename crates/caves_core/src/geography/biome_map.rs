//! Which biomes some points lie in.

use caves_seed::Seed;
use fearless_simd::dispatch;
use glam::{IVec3, Vec3};

use super::{ease, lesser, territories::Territories};
use crate::{
    noise::{Fbm, Spectrum},
    recipe::Recipe,
    simd,
    space::{Points, SectorCoord, greater},
};

/// How far noise may bend a border, over the width of a biome.
const BEND: f32 = 0.5;
/// The size of the patches in a border, over its width.
const PATCH: f32 = 0.55;
/// Roughly how many metres it takes a patch to go from level with its rival to far ahead.
const PATCH_EDGE: f32 = 3.0;

/// The biomes in and round one sector. Points are in samples, in its level's frame. A biome goes by its place
/// in the recipe's list, and the list's length stands for none.
#[derive(Clone, PartialEq)]
pub(crate) struct BiomeMap {
    territories: Territories,
    seed: Seed,
    width: f32,
    blend: f32,
    voxel_size: f32,
    /// The sample of the cave at which the level's frame starts.
    offset: IVec3,
}

/// How much of each point is one biome's, from 0 to 1.
pub(crate) struct Share {
    pub biome: usize,
    pub values: Vec<f32>,
}

/// The one biome that each point is given. In a border, each lies in patches among the other.
pub(crate) struct Patches {
    pub biomes: Vec<usize>,
    /// Roughly how far each point is from another biome's patch, in metres.
    margins: Vec<f32>,
}

impl Patches {
    /// How far each point is from the patches of `biome`: negative inside them.
    pub fn distances(&self, biome: usize) -> Vec<f32> {
        let points = self.biomes.iter().zip(&self.margins);
        points.map(|(&own, &margin)| if own == biome { -margin } else { greater(margin, 1e-6) }).collect()
    }
}

impl BiomeMap {
    /// `None` if the recipe has no biomes.
    pub fn new(recipe: &Recipe, world_seed: Seed, sector: SectorCoord) -> Option<Self> {
        let geography = recipe.geography.as_ref().filter(|geography| !geography.biomes.is_empty())?;
        let (seed, offset) = (world_seed.derive("biomes", []), recipe.grid().level_offset(sector));
        Some(Self {
            territories: Territories::new(geography, seed, offset.as_dvec3() * f64::from(recipe.voxel_size)),
            seed,
            width: geography.biome_width,
            blend: geography.blend,
            voxel_size: recipe.voxel_size,
            offset,
        })
    }

    /// The biomes that have some share of `points`, in order. The shares of each point add up to 1.
    pub fn shares(&self, points: &Points) -> Vec<Share> {
        let (bent, count) = (self.bent(points), points.count());
        let Some((min, max)) =
            (0..count).map(|n| (bent.get(n), bent.get(n))).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            return Vec::new();
        };
        let mut territories = self.territories.near(min, max, self.blend);
        territories.sort_by_key(|territory| territory.biome);
        let (mut shares, mut least) = (Vec::new(), vec![f32::MAX; count]);
        dispatch!(simd::level(), _ => {
            for own in territories.chunk_by(|a, b| a.biome == b.biome) {
                let mut values = vec![f32::MAX; count];
                for territory in own {
                    lower(&mut values, &bent.map(#[inline(always)] |point| territory.remoteness(point)));
                }
                lower(&mut least, &values);
                shares.push(Share { biome: own[0].biome, values });
            }
            let mut totals = vec![0.0; count];
            for share in &mut shares {
                for ((value, least), total) in share.values.iter_mut().zip(&least).zip(&mut totals) {
                    *value = ease(1.0 - (*value - least) / self.blend);
                    *total += *value;
                }
            }
            for share in &mut shares {
                share.values.iter_mut().zip(&totals).for_each(|(value, total)| *value /= total);
            }
        });
        shares.retain(|share| share.values.iter().any(|&value| value > 0.0));
        shares
    }

    /// Each biome that has a share of one `position`, in metres, and that share.
    pub fn shares_at(&self, position: Vec3) -> Vec<(usize, f32)> {
        let shares = self.shares(&Points::of(&[position / self.voxel_size]));
        shares.iter().map(|share| (share.biome, share.values[0])).collect()
    }

    /// The biome with the greatest share of one `position`, in metres.
    pub fn prevailing(&self, position: Vec3) -> usize {
        let greatest = self.shares_at(position).into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        greatest.expect("every point lies in some territory").0
    }

    /// Noise scales each biome's share of a point, and the greatest has it.
    pub fn patches(&self, points: &Points) -> Patches {
        let (shares, count) = (self.shares(points), points.count());
        if let [only] = &shares[..] {
            return Patches { biomes: vec![only.biome; count], margins: vec![PATCH_EDGE; count] };
        }
        let (mut biomes, mut first, mut second) = (vec![0; count], vec![0.0; count], vec![0.0; count]);
        for Share { biome, values } in shares {
            let luck = self.noise(self.territories.seed_of(biome), PATCH * self.blend, points);
            for n in 0..count {
                let favour = 1.0 + 0.9 * luck[n];
                let claim = values[n] * (favour * favour) * (favour * favour) * favour;
                if claim > first[n] {
                    (biomes[n], first[n], second[n]) = (biome, claim, first[n]);
                } else {
                    second[n] = greater(second[n], claim);
                }
            }
        }
        let leads = first.into_iter().zip(second).map(|(first, second)| (first - second) / (first + second));
        Patches { biomes, margins: leads.map(|lead| lead * PATCH_EDGE).collect() }
    }

    /// Where `points` lie among the territories, in metres. Noise moves them, so that no border is straight.
    fn bent(&self, points: &Points) -> Points {
        let [east, south] =
            [0, 1].map(|axis| self.noise(self.seed.derive("bend", [axis]), self.width, points));
        let (aside, up) = (BEND * self.width, 0.5 * self.blend);
        Points::new(points.count(), |n| {
            points.get(n) * self.voxel_size
                + Vec3::new(east[n] * aside, (east[n] + south[n]) * up, south[n] * aside)
        })
    }

    fn noise(&self, seed: Seed, wavelength: f32, points: &Points) -> Vec<f32> {
        let spectrum = Spectrum { wavelength, octaves: 3, y_stretch: 1.0 };
        let noise = Fbm::new(seed, spectrum, self.voxel_size, self.offset);
        dispatch!(simd::level(), simd => noise.exact(simd, points))
    }
}

/// Takes the lesser of each pair.
#[inline(always)]
fn lower(values: &mut [f32], others: &[f32]) {
    values.iter_mut().zip(others).for_each(|(value, &other)| *value = lesser(*value, other));
}
