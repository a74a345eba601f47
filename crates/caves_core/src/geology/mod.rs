//! Where deposits lie, as a function of position. Nothing is stored, so untouched rock costs no memory.
//!
//! Saves depend on it: what it gives for a resolved recipe must never change. Positions are samples in a
//! level's frame, and distances are metres, negative inside a deposit.

mod crystal_seams;
mod lumps;
mod sheets;
mod sites;

use caves_seed::Seed;
pub(crate) use crystal_seams::CrystalSeams;
use fearless_simd::{dispatch, prelude::*};
use glam::{IVec3, Vec3};
use lumps::Lumps;
use sheets::Sheets;
pub(crate) use sites::Sites;

use crate::{
    field::BAND,
    noise::{Fbm, Spectrum},
    recipe::{Deposit, DepositForm, Geology},
    simd,
    space::{Grid, Points, SectorCoord, picked},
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
#[derive(Clone, Copy)]
pub(crate) struct Strata<'a> {
    deposits: &'a [Deposit],
    /// As [`Geology`] has them.
    tilt: f32,
    fold: f32,
    seed: Seed,
    grid: Grid,
    /// The sample of the cave at which the level's frame starts.
    offset: IVec3,
}

/// A deposit, and the seed that places it.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub deposit: &'a Deposit,
    seed: Seed,
}

impl<'a> Strata<'a> {
    pub fn new(geology: &'a Geology, world_seed: Seed, grid: Grid, sector: SectorCoord) -> Self {
        let Geology { ref deposits, tilt, fold, .. } = *geology;
        Self { deposits, tilt, fold, ..Self::flat(world_seed, grid, sector) }
    }

    /// For a level with no geology: it has no deposits, and its beds lie flat.
    pub fn flat(world_seed: Seed, grid: Grid, sector: SectorCoord) -> Self {
        let (seed, offset) = (world_seed.derive("geology", []), grid.level_offset(sector));
        Self { deposits: &[], tilt: 0.0, fold: 0.0, seed, grid, offset }
    }

    /// Other deposits, which dip and fold with these.
    pub fn with(&self, deposits: &'a [Deposit]) -> Self {
        Self { deposits, ..*self }
    }

    /// The unit normal of its beds, folds aside.
    pub fn bedding(&self) -> Vec3 {
        sheets::dipping(self.seed.derive("dip", [0, 0]), self.tilt)
    }

    /// The deposits that come near the sector, in order.
    pub fn deposits(&self) -> impl Iterator<Item = Placed<'a>> {
        let (all, (top, bottom)) = (self.deposits, self.depths());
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

    /// The depths of the borders that can come near the sector, in metres.
    fn depths(&self) -> (f32, f32) {
        let (top, margin) =
            (-self.grid.position(self.offset).y, self.fold + RIPPLE + 2.0 * BAND * self.grid.voxel_size);
        (top - margin, top + self.grid.sector_size().y + margin)
    }

    /// `points` are in samples, which need not be whole.
    pub fn sites<'b>(&self, points: &'b Points) -> Sites<'b> {
        let [folds, ripples] =
            [("folds", FOLD_WAVELENGTH), ("ripples", RIPPLE_WAVELENGTH)].map(|(name, wavelength)| {
                let mut values = self.noise(self.seed.derive(name, [0, 0]), wavelength, points);
                values.resize(points.axes()[0].len(), 0.0);
                values
            });
        Sites { points, folds, ripples }
    }

    /// How far each site is from a deposit. It is only a rough guide beyond [`BAND`] voxels.
    /// `floors` gives the indices of the sites that lie within so many samples under a floor.
    pub fn distances(&self, placed: Placed, sites: &Sites, floors: &dyn Fn(i32) -> Vec<u32>) -> Vec<f32> {
        let (Placed { deposit, seed }, voxel) = (placed, self.grid.voxel_size);
        let mut distances = vec![f32::MAX; sites.folds.len()];
        match deposit.form {
            DepositForm::Beds(beds) => {
                let sheets =
                    Sheets::new(seed, self.bedding(), beds.thickness, beds.spacing, voxel, self.offset);
                sheets.measure(sites, self.fold, &mut distances);
            }
            DepositForm::Seams(seams) => {
                let dip = sheets::dipping(
                    seed.derive("dip", []),
                    seed.derive("tilt", []).rng().between(55.0, 85.0),
                );
                let sheets = Sheets::new(seed, dip, seams.thickness, seams.spacing, voxel, self.offset);
                sheets.measure(sites, SEAM_WANDER, &mut distances);
                // Towards the edge of a patch the sheet thins to nothing.
                let near = picked(sites.points.count(), |n| distances[n] < BAND * voxel);
                for (n, outside) in self.patches(seed, SEAM_PATCHES, seams.cover, sites, &near) {
                    distances[n] += (0.5 * sheets.thickness + 0.4 * outside).max(0.0);
                }
            }
            DepositForm::Nodules(nodules) => {
                Lumps::new(seed, nodules, voxel, self.offset).measure(sites, &mut distances)
            }
            DepositForm::Soil(soil) => {
                let floors = floors(((soil.thickness / voxel + 0.5) as i32).max(1));
                for (n, outside) in self.patches(seed, SOIL_PATCHES, soil.cover, sites, &floors) {
                    distances[n] = (outside + RIPPLE * sites.ripples[n]).max(-BAND * voxel);
                }
            }
            DepositForm::Mass => distances.fill(f32::MIN),
        }
        self.keep_to_depths(deposit.metres_down, sites, &mut distances);
        distances
    }

    fn keep_to_depths(&self, (least, most): (f32, f32), sites: &Sites, distances: &mut [f32]) {
        // A deposit that starts at the top has no upper border for a fold to bring into view.
        let least = if least == 0.0 { f32::MIN } else { least };
        if least < self.depths().0 && most > self.depths().1 {
            return;
        }
        let (top, voxel, fold) = (self.offset.y as f32, self.grid.voxel_size, self.fold);
        dispatch!(simd::level(), simd => sites.update(simd, distances, #[inline(always)] |site, distance| {
            let depth = site.fold * fold + site.ripple * RIPPLE - (site.at[1] + top) * voxel;
            distance.max(-depth + least).max(depth - most)
        }));
    }

    /// The index of each site that is `picked`, and roughly how far it lies outside patches that `cover` a share
    /// of space.
    fn patches(
        &self,
        seed: Seed,
        size: f32,
        cover: f32,
        sites: &Sites,
        picked: &[u32],
    ) -> impl Iterator<Item = (usize, f32)> {
        // Near enough the value that the noise exceeds over that share.
        let threshold = (0.25 * libm::logf((1.0 - cover) / cover)).clamp(-2.0, 2.0);
        let points = Points::new(picked.len(), |n| sites.points.get(picked[n] as usize));
        let values = if picked.is_empty() {
            Vec::new()
        } else {
            self.noise(seed.derive("patches", []), size, &points)
        };
        picked.iter().zip(values).map(move |(&n, value)| (n as usize, (threshold - value) * 0.4 * size))
    }

    fn noise(&self, seed: Seed, wavelength: f32, points: &Points) -> Vec<f32> {
        let spectrum = Spectrum { wavelength, octaves: 1, y_stretch: 1.0 };
        let noise = Fbm::new(seed, spectrum, self.grid.voxel_size, self.offset);
        dispatch!(simd::level(), simd => noise.exact(simd, points))
    }
}
