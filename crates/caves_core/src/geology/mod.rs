//! Where deposits lie, as a function of position. Nothing is stored, so untouched rock costs no memory.
//!
//! Saves depend on it: what it gives for a resolved recipe must never change. Positions are samples in a
//! level's frame, and distances are metres, negative inside a deposit.

mod lumps;
mod sheets;

use caves_seed::Seed;
use fearless_simd::dispatch;
use glam::{IVec3, Vec3};
use lumps::Lumps;
use sheets::Sheets;

use crate::{
    field::BAND,
    noise::{Fbm, Spectrum},
    recipe::{Deposit, DepositForm, Geology},
    simd,
    space::{Grid, SectorCoord, greater},
};

/// The size of folds, in metres.
const FOLD_WAVELENGTH: f32 = 48.0;
/// The size of the bends in every border, in metres.
const RIPPLE_WAVELENGTH: f32 = 7.0;
/// How far a ripple moves a border, in metres.
const RIPPLE: f32 = 0.35;
/// How far a seam strays from a plane, in metres.
const SEAM_WANDER: f32 = 4.0;
/// The size of the patches that seams come in, in metres.
const SEAM_PATCHES: f32 = 30.0;
/// The same for soil.
const SOIL_PATCHES: f32 = 16.0;

/// The geology of one sector.
pub(crate) struct Strata<'a> {
    geology: &'a Geology,
    seed: Seed,
    grid: Grid,
    /// The sample of the cave at which the level's frame starts.
    offset: IVec3,
}

/// Some samples of a sector, and the noise there that every deposit shares. What is found at one never
/// depends on which others are asked about.
pub(crate) struct Sites<'a> {
    samples: &'a [Vec3],
    /// From -1 to 1.
    folds: Vec<f32>,
    /// From -1 to 1.
    ripples: Vec<f32>,
}

/// A deposit, and the seed that places it.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub deposit: &'a Deposit,
    seed: Seed,
}

impl<'a> Strata<'a> {
    pub fn new(geology: &'a Geology, world_seed: Seed, grid: Grid, sector: SectorCoord) -> Self {
        Self { geology, seed: world_seed.derive("geology", []), grid, offset: grid.level_offset(sector) }
    }

    /// The unit normal of its beds, folds aside.
    pub fn bedding(&self) -> Vec3 {
        sheets::dipping(self.seed.derive("dip", [0, 0]), self.geology.tilt)
    }

    /// The deposits that come near the sector, in order.
    pub fn deposits(&self) -> impl Iterator<Item = Placed<'a>> {
        let (all, top) = (&self.geology.deposits, -self.grid.position(self.offset).y);
        let margin = self.geology.fold + RIPPLE + BAND * self.grid.voxel_size;
        let (top, bottom) = (top - margin, top + self.grid.sector_size().y + margin);
        let near = all
            .iter()
            .enumerate()
            .filter(move |(_, it)| it.metres_down.0 <= bottom && it.metres_down.1 >= top);
        near.map(move |(number, deposit)| {
            // By name and not by place, so that a deposit stays put when others are added, and runs on
            // through every level that has it.
            let earlier = all[..number].iter().filter(|other| other.material == deposit.material);
            Placed { deposit, seed: self.seed.derive(&deposit.material, [earlier.count() as i32]) }
        })
    }

    /// They need not be whole samples.
    pub fn sites<'b>(&self, samples: &'b [Vec3]) -> Sites<'b> {
        Sites {
            folds: self.noise(self.seed.derive("folds", [0, 0]), FOLD_WAVELENGTH, samples),
            ripples: self.noise(self.seed.derive("ripples", [0, 0]), RIPPLE_WAVELENGTH, samples),
            samples,
        }
    }

    /// How far each site is from a deposit. It is only a rough guide beyond [`BAND`] voxels.
    /// `is_floor` tells whether the site with some index lies within so many samples under a floor.
    pub fn distances(
        &self,
        placed: Placed,
        sites: &Sites,
        is_floor: impl Fn(usize, i32) -> bool,
    ) -> Vec<f32> {
        let (Placed { deposit, seed }, voxel) = (placed, self.grid.voxel_size);
        let mut distances = vec![f32::MIN; sites.samples.len()];
        match deposit.form {
            DepositForm::Beds(beds) => {
                let sheets =
                    Sheets::new(seed, self.bedding(), beds.thickness, beds.spacing, voxel, self.offset);
                sheets.measure(sites, self.geology.fold, &mut distances);
            }
            DepositForm::Seams(seams) => {
                let dip = sheets::dipping(
                    seed.derive("dip", []),
                    seed.derive("tilt", []).rng().between(55.0, 85.0),
                );
                let sheets = Sheets::new(seed, dip, seams.thickness, seams.spacing, voxel, self.offset);
                sheets.measure(sites, SEAM_WANDER, &mut distances);
                // Towards the edge of a patch the sheet thins to nothing.
                let near: Vec<usize> =
                    (0..distances.len()).filter(|&n| distances[n] < BAND * voxel).collect();
                for (&n, outside) in
                    near.iter().zip(self.patches(seed, SEAM_PATCHES, seams.cover, sites, &near))
                {
                    distances[n] += (0.5 * sheets.thickness + 0.4 * outside).max(0.0);
                }
            }
            DepositForm::Nodules(nodules) => {
                Lumps::new(seed, nodules, voxel, self.offset).measure(sites, &mut distances);
            }
            DepositForm::Soil(soil) => {
                let depth = ((soil.thickness / voxel + 0.5) as i32).max(1);
                let floors: Vec<usize> = (0..distances.len()).filter(|&n| is_floor(n, depth)).collect();
                distances.fill(f32::MAX);
                for (&n, outside) in
                    floors.iter().zip(self.patches(seed, SOIL_PATCHES, soil.cover, sites, &floors))
                {
                    distances[n] = (outside + RIPPLE * sites.ripples[n]).max(-BAND * voxel);
                }
            }
            DepositForm::Mass => {}
        }
        self.keep_to_depths(deposit.metres_down, sites, &mut distances);
        distances
    }

    fn keep_to_depths(&self, (least, most): (f32, f32), sites: &Sites, distances: &mut [f32]) {
        // A deposit that starts at the top has no upper border for a fold to bring into view.
        let least = if least == 0.0 { f32::MIN } else { least };
        let (top, voxel, fold) = (self.offset.y as f32, self.grid.voxel_size, self.geology.fold);
        dispatch!(simd::level(), _ => sites.update(distances, #[inline(always)] |site, distance| {
            let depth = fold * site.fold + RIPPLE * site.ripple - (top + site.sample.y) * voxel;
            greater(distance, greater(least - depth, depth - most))
        }));
    }

    /// For the sites that are `picked`, roughly how far each lies outside patches that `cover` a share of space.
    fn patches(&self, seed: Seed, size: f32, cover: f32, sites: &Sites, picked: &[usize]) -> Vec<f32> {
        // Near enough the value that the noise exceeds over that share.
        let threshold = (0.25 * libm::logf((1.0 - cover) / cover)).clamp(-2.0, 2.0);
        let samples: Vec<Vec3> = picked.iter().map(|&n| sites.samples[n]).collect();
        let mut values = self.noise(seed.derive("patches", []), size, &samples);
        values.iter_mut().for_each(|value| *value = (threshold - *value) * 0.4 * size);
        values
    }

    fn noise(&self, seed: Seed, wavelength: f32, samples: &[Vec3]) -> Vec<f32> {
        let spectrum = Spectrum { wavelength, octaves: 1, y_stretch: 1.0 };
        let noise = Fbm::new(seed, spectrum, self.grid.voxel_size, self.offset);
        dispatch!(simd::level(), simd => noise.exact(simd, samples))
    }
}

/// One of some [`Sites`].
struct Site {
    sample: Vec3,
    fold: f32,
    ripple: f32,
}

impl Sites<'_> {
    /// Replaces each site's distance, in a loop that vectorises if `new` has no branch.
    #[inline(always)]
    fn update(&self, distances: &mut [f32], new: impl Fn(Site, f32) -> f32) {
        let count = distances.len();
        let (samples, folds, ripples) =
            (&self.samples[..count], &self.folds[..count], &self.ripples[..count]);
        for n in 0..count {
            distances[n] = new(Site { sample: samples[n], fold: folds[n], ripple: ripples[n] }, distances[n]);
        }
    }
}

/// Splits a coordinate, in cells, into a whole number that wraps and what is left, from 0 to 1.
#[inline(always)]
fn cell_of(coordinate: f32) -> (u32, f32) {
    // Adding 1.5 × 2²³ leaves the whole number in the low bits, with no conversion that needs a branch.
    const SHIFT: f32 = 12_582_912.0;
    let whole = coordinate.floor();
    ((whole + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()), coordinate - whole)
}

/// As [`cell_of`], for where a level's frame starts. It is as exact at the edge of the world as at its origin.
fn first_cell(coordinate: f64) -> (u32, f32) {
    (coordinate.floor() as i64 as u32, (coordinate - coordinate.floor()) as f32)
}

/// Four numbers from 0 to 1 that `key` picks.
#[inline(always)]
fn shares(key: u32) -> [f32; 4] {
    let mixed = (key ^ key >> 16).wrapping_mul(0x7feb_352d);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x846c_a68b);
    let mixed = mixed ^ mixed >> 16;
    let share = |place: u32| (mixed >> place & 255) as i32 as f32 / 255.0;
    [share(0), share(8), share(16), share(24)]
}
