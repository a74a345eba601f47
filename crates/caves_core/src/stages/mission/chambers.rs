//! Natural rooms: a few domes over a nearly level floor, roughened by noise and kept within their cells.

use std::f32::consts::TAU;

use caves_seed::Rng;
use fearless_simd::{dispatch, f32x16, prelude::*, u8x32};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::{
    draft::Draft,
    field::{BAND, Chunk, Field, STEPS_PER_VOXEL, encode_row, lanes_of, row_of},
    mission::{MissionRoom, Role},
    noise::{Fbm, Spare, Spectrum},
    recipe::Lattice,
    simd,
    space::{ChunkCoord, GridBox, RoundedBox, greater, split},
};

/// How far noise moves the walls, as a share of the cell's side.
const ROUGHNESS: f32 = 0.085;
/// How far it moves the floor, in voxels. More would make steps of the edges of ways.
const UNEVENNESS: f32 = 0.7;

/// In the level's frame.
#[derive(Clone, Copy)]
struct Chamber {
    floor: f32,
    domes: [Dome; 3],
    /// All that may be air.
    limit: RoundedBox,
    roughness: f32,
}

#[derive(Clone, Copy)]
struct Dome {
    center: Vec3,
    radii: Vec3,
}

pub(super) fn carve<'a>(draft: &mut Draft, lattice: &Lattice, rooms: impl Iterator<Item = &'a MissionRoom>) {
    let (grid, mut rng) = (draft.field.grid, draft.seed().derive("chambers", []).rng());
    let chambers = rooms.map(|room| Chamber::new(lattice, room, draft.origin(), &mut rng));
    let chambers: Vec<(Chamber, GridBox)> = chambers.map(|it| (it, it.samples(&draft.field))).collect();
    let spectrum = Spectrum { wavelength: 0.5 * lattice.size.min_element(), octaves: 2, y_stretch: 1.3 };
    let noise = Fbm::new(draft.seed().derive("chamber walls", []), spectrum, grid.voxel_size, IVec3::ZERO);
    let chunks = draft.field.chunk_box();
    draft.field.chunks.par_iter_mut().enumerate().for_each_init(Spare::default, |spare, (index, chunk)| {
        let own = ChunkCoord(chunks.at(index)).samples();
        for (chamber, samples) in &chambers {
            if let Some(part) = chamber.trimmed(samples.overlap(own), grid.voxel_size) {
                chamber.carve(chunk, part, &noise, grid.voxel_size, spare);
            }
        }
    });
}

impl Chamber {
    fn new(lattice: &Lattice, room: &MissionRoom, origin: Vec3, rng: &mut Rng) -> Self {
        let ((min, max), hub) = (lattice.hollow(room.cell), room.floor - origin);
        let (min, max, side, storey) =
            (min - origin, max - origin, lattice.size.min_element(), lattice.scale.gauge.storey);
        // Stairs wind close round their chambers.
        let (size, roughness) = match room.role {
            Role::Stairs => (0.42 * lattice.scale.stair_radius, 0.06 * lattice.scale.stair_radius),
            Role::Secret => (0.2 * side, 0.7 * ROUGHNESS * side),
            Role::Start | Role::Goal => (0.35 * side, ROUGHNESS * side),
            _ => (rng.between(0.24, 0.35) * side, ROUGHNESS * side),
        };
        let domes = std::array::from_fn(|number| {
            let is_central = number == 0 || room.role == Role::Stairs;
            let radius = if is_central { size } else { size * rng.between(0.6, 0.85) };
            let aside = if is_central { 0.0 } else { size * rng.between(0.55, 0.95) };
            let middle = (hub.xz() + Vec2::from(libm::sincosf(rng.unit() * TAU)) * aside)
                .max(min.xz() + radius + 0.3 * roughness)
                .min(max.xz() - radius - 0.3 * roughness);
            // The widest part is over the floor, so that walls stand upright from it.
            let spring = hub.y + 0.25 * storey;
            let height = (radius * rng.between(0.7, 1.2)).min(max.y - spring - 0.3 * roughness);
            Dome { center: Vec3::new(middle.x, spring, middle.y), radii: Vec3::new(radius, height, radius) }
        });
        let rounding = 0.25 * (max - min).min_element();
        let limit = RoundedBox::around((min + rounding, max - rounding), 0.0).grown(rounding);
        Self { floor: hub.y, domes, limit, roughness }
    }

    fn bounds(&self) -> (Vec3, Vec3) {
        let reach = self.domes.map(|dome| {
            (dome.center - dome.radii - self.roughness, dome.center + dome.radii + self.roughness)
        });
        let (min, max) = reach.into_iter().fold(reach[0], |all, own| (all.0.min(own.0), all.1.max(own.1)));
        (min.with_y(self.floor).max(self.limit.bounds().0), max.min(self.limit.bounds().1))
    }

    /// The samples that it may change. Along x they are whole halves of a chunk's rows.
    fn samples(&self, field: &Field) -> GridBox {
        let GridBox { min, max } = field.reach(self.bounds());
        GridBox { min: min.with_x(min.x & !15), max: max.with_x(max.x | 15) }
            .overlap(field.reach(self.limit.bounds()))
    }

    /// In metres, and negative in air. `noise` is from -1 to 1.
    #[inline(always)]
    fn distance(&self, point: Vec3, noise: f32, voxel: f32) -> f32 {
        let [a, b, c] = &self.domes;
        let nearest = -greater(-a.distance(point), greater(-b.distance(point), -c.distance(point)));
        let floor = self.floor + UNEVENNESS * voxel * noise - point.y;
        greater(greater(nearest + self.roughness * noise, self.limit.distance(point)), floor)
    }

    /// A box round those of `samples` that noise can bring a wall near, if there are any.
    fn trimmed(&self, samples: GridBox, voxel: f32) -> Option<GridBox> {
        let domes = self.domes.iter().filter(|_| samples.count() > 0);
        domes
            .filter_map(|dome| dome.near(samples, self.roughness + BAND * voxel, voxel))
            .reduce(GridBox::union)
    }

    /// `part` lies in `chunk`.
    fn carve(&self, chunk: &mut Chunk, part: GridBox, noise: &Fbm, voxel: f32, spare: &mut Spare) {
        let chamber = *self;
        dispatch!(simd::level(), simd => {
            let (noise, dense) = (noise.lattice(simd, part, IVec3::ONE, spare), chunk.dense_mut());
            // Each row starts at its slice's first x, and is slid into place when it is read.
            let mut rows = [[0; 32]; 33];
            for z in part.min.z..part.max.z + 1 {
                let slice = GridBox { min: part.min.with_z(z), max: part.max.with_z(z) };
                let Some(slice @ GridBox { min, max }) = self.trimmed(slice, voxel) else { continue };
                for half in 0..(max.x - min.x) / 16 + 1 {
                    for (y, row) in (min.y..max.y + 1).zip(&mut rows[1..]) {
                        let first = IVec3::new(min.x + 16 * half, y, z);
                        let (mut steps, noise) = ([0.0; 16], &noise.from(first)[..16]);
                        for x in 0..16 {
                            let point = (first + IVec3::X * x as i32).as_vec3() * voxel;
                            steps[x] = chamber.distance(point, noise[x], voxel) * (STEPS_PER_VOXEL / voxel);
                        }
                        let steps = f32x16::from_slice(simd, &steps);
                        encode_row(steps, steps).split().0.store_slice(&mut row[16 * half as usize..][..16]);
                    }
                }
                let inside = lanes_of(simd, slice);
                let slid = &rows.as_flattened()[32 - (min.x & 31) as usize..];
                for (y, new) in (min.y..max.y + 1).zip(slid.chunks_exact(32)) {
                    let row = row_of(min.with_y(y));
                    let old = dense.row(simd, row);
                    dense.set_row(row, inside.select(old.min(u8x32::from_slice(simd, new)), old));
                }
            }
            spare.give(noise);
        });
    }
}

impl Dome {
    /// Roughly, in metres.
    #[inline(always)]
    fn distance(&self, point: Vec3) -> f32 {
        (((point - self.center) * self.radii.recip()).length() - 1.0) * (self.radii.x + self.radii.y) * 0.5
    }

    /// A box round those of `samples` whose [`distance`](Self::distance) is under `reach`, if there are any.
    fn near(&self, samples: GridBox, reach: f32, voxel: f32) -> Option<GridBox> {
        let (center, radii) = (self.center / voxel, self.radii.abs() / voxel);
        let nearest = (center.clamp(samples.min.as_vec3(), samples.max.as_vec3()) - center) / radii;
        let swollen = 1.0 + reach / ((self.radii.x + self.radii.y) * 0.5);
        let spare = swollen * swollen - nearest.length_squared();
        (spare > 0.0)
            .then(|| {
                let half = (nearest * nearest + spare).map(f32::sqrt) * radii;
                GridBox { min: split(center - half).0 + 1, max: split(center + half).0 }.overlap(samples)
            })
            .filter(|near| near.count() > 0)
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;
    use crate::{field::Voxels, space::Grid};

    #[test]
    fn agrees_with_a_sample_by_sample_reference() {
        let (voxel, mut rng, mut spare) = (0.5, Seed(2).rng(), Spare::default());
        let spectrum = Spectrum { wavelength: 10.0, octaves: 2, y_stretch: 1.3 };
        let noise = Fbm::new(Seed(2), spectrum, voxel, IVec3::ZERO);
        for _ in 0..8 {
            let mut field = Field::solid(Grid { voxel_size: voxel, sector_chunks: IVec3::new(2, 1, 2) });
            let domes = [(); 3].map(|()| {
                let (radius, height) = (rng.between(2.0, 7.0), rng.between(1.0, 7.0));
                let center = Vec3::new(rng.between(8.0, 24.0), -11.0, rng.between(8.0, 24.0));
                Dome { center, radii: Vec3::new(radius, height, radius) }
            });
            let limit = RoundedBox::around((Vec3::new(6.0, -12.0, 6.0), Vec3::new(26.0, -4.0, 26.0)), 2.0);
            let chamber = Chamber { floor: -12.0, domes, limit, roughness: 1.7 };
            let samples = chamber.samples(&field);
            for index in 0..field.chunks.len() {
                if let Some(part) = chamber.trimmed(samples.overlap(field.coord(index).samples()), voxel) {
                    chamber.carve(&mut field.chunks[index], part, &noise, voxel, &mut spare);
                }
            }
            let whole =
                dispatch!(simd::level(), simd => noise.lattice(simd, samples, IVec3::ONE, &mut spare));
            for sample in samples.iter() {
                let distance = chamber.distance(field.grid.position(sample), whole.from(sample)[0], voxel);
                assert_eq!(field.value(sample), (128.0 + distance * (STEPS_PER_VOXEL / voxel)) as u8);
            }
        }
    }
}
