//! Natural rooms: a few domes over a nearly level floor, roughened by noise and kept within their cells.

use std::f32::consts::TAU;

use caves_seed::Rng;
use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::{
    draft::Draft,
    field::{BAND, Chunk, STEPS_PER_VOXEL, encode_row, row_of},
    mission::{MissionRoom, Role},
    noise::{Fbm, Spare, Spectrum},
    recipe::Lattice,
    simd,
    space::{ChunkCoord, GridBox, RoundedBox, greater},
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
    let chambers: Vec<(Chamber, GridBox)> = chambers.map(|it| (it, draft.field.reach(it.bounds()))).collect();
    let spectrum = Spectrum { wavelength: 0.5 * lattice.size.min_element(), octaves: 2, y_stretch: 1.3 };
    let noise = Fbm::new(draft.seed().derive("chamber walls", []), spectrum, grid.voxel_size, IVec3::ZERO);
    let chunks = draft.field.chunk_box();
    draft.field.chunks.par_iter_mut().enumerate().for_each_init(Spare::default, |spare, (index, chunk)| {
        let own = ChunkCoord(chunks.at(index)).samples();
        for (chamber, part) in chambers.iter().map(|(chamber, reach)| (chamber, reach.overlap(own))) {
            if part.count() > 0 {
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

    /// In metres, and negative in air. `noise` is from -1 to 1.
    #[inline(always)]
    fn distance(&self, point: Vec3, noise: f32, voxel: f32) -> f32 {
        let [a, b, c] = &self.domes;
        let nearest = -greater(-a.distance(point), greater(-b.distance(point), -c.distance(point)));
        let floor = self.floor + UNEVENNESS * voxel * noise - point.y;
        greater(greater(nearest + self.roughness * noise, self.limit.distance(point)), floor)
    }

    /// Whether no noise can bring a wall near a line from `start` along x.
    #[inline(always)]
    fn misses(&self, start: Vec3, length: f32, voxel: f32) -> bool {
        let nearest = |dome: &Dome| start.with_x(dome.center.x.clamp(start.x, start.x + length));
        self.domes.iter().all(|dome| dome.distance(nearest(dome)) > self.roughness + BAND * voxel)
    }

    /// `part` lies in `chunk`.
    fn carve(&self, chunk: &mut Chunk, part: GridBox, noise: &Fbm, voxel: f32, spare: &mut Spare) {
        let (corner, chamber) = (part.min.x & !31, *self);
        let halves =
            GridBox { min: part.min.with_x(part.min.x & !15), max: part.max.with_x(part.max.x | 15) };
        dispatch!(simd::level(), simd => {
            let (noise, dense) = (noise.lattice(simd, halves, IVec3::ONE, spare), chunk.dense_mut());
            for row in halves.rows() {
                let mut steps = [[f32::MAX; 16]; 2];
                for first in (halves.min.x..halves.max.x).step_by(16).map(|x| row.with_x(x)) {
                    if !chamber.misses(first.as_vec3() * voxel, 15.0 * voxel, voxel) {
                        let (steps, noise) = (&mut steps[(first.x - corner) as usize / 16], &noise.from(first)[..16]);
                        for x in 0..16 {
                            let point = (first + IVec3::X * x as i32).as_vec3() * voxel;
                            steps[x] = chamber.distance(point, noise[x], voxel) * (STEPS_PER_VOXEL / voxel);
                        }
                    }
                }
                let new = encode_row(f32x16::from_slice(simd, &steps[0]), f32x16::from_slice(simd, &steps[1]));
                dense.set_row(row_of(row), dense.row(simd, row_of(row)).min(new));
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
}
