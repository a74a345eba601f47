//! Stalactites, stalagmites and columns.
//!
//! Each stands on a column of samples. The field can then hold a point far finer than a voxel, and
//! the stone is joined to its root however thin it grows.

mod clearance;
mod stone;

use caves_seed::Rng;
pub(super) use clearance::Clearance;
use fearless_simd::dispatch;
use glam::{FloatExt, IVec3, Vec3};
use noise::{NoiseFn, Perlin};
use stone::Stone;

use crate::{
    draft::Draft,
    field::{BAND, Field, SOLID, Voxels, offset_of, row_of, set_bits},
    recipe::Dripstone,
    simd,
    space::{CHUNK_SIZE, ChunkCoord, FACE_STEPS},
};

/// The size of a grove, in lengths of the longest stalactite.
const GROVE: f32 = 2.5;
/// The longest and the thickest stone, in voxels.
const LONGEST: f32 = 32.0;
const THICKEST: f32 = 5.0;

pub(crate) fn dripstone(draft: &mut Draft) {
    let by_biome = draft.by_biome(|own, level| own.dripstone.or(level.dripstone));
    let (field, grid) = (&draft.field, draft.field.grid);
    let voxel = grid.voxel_size;
    // Stones any closer would run together into a lump.
    let chance = |settings: &Dripstone| (settings.density * voxel * voxel).min(0.15);
    let present = by_biome.present().into_iter().filter_map(|(_, settings)| settings.as_ref());
    let Some(most) = present.map(chance).reduce(f32::max) else { return };
    let clearance = Clearance::new(draft, stone::FLARE * THICKEST * voxel);
    let groves = Perlin::new(draft.world_seed.derive("groves", []).0 as u32);
    let mut stones = Vec::new();
    for index in 0..field.chunks.len() {
        let chunk = field.coord(index);
        let place = chunk.0 + draft.coord.0 * grid.sector_chunks;
        let mut rng = draft.world_seed.derive("dripstone", place.to_array()).rng();
        let drips = drips(field, index, most, &mut rng);
        for (&drip, settings) in drips.iter().zip(by_biome.at(drips.iter().map(|&drip| grid.position(drip))))
        {
            // Drips were drawn as thickly as the thickest biome has them.
            let is_kept = |own: &Dripstone| chance(own) >= most || rng.chance(chance(own) / most);
            let Some(settings) = settings.filter(is_kept) else { continue };
            let at = ((grid.position(drip) + draft.origin()) / (GROVE * settings.length.1)).as_dvec3();
            let vigour = (0.55 + 1.3 * groves.get([at.x + 0.37, at.z + 0.71]) as f32).clamp(0.04, 1.0);
            if rng.chance(vigour) {
                let grown = grow(draft, &settings, drip, vigour, &mut rng).into_iter().flatten();
                stones.extend(
                    grown.filter(|stone| clearance.allows(stone) && stays_inside(draft, stone.bounds())),
                );
            }
        }
    }
    dispatch!(simd::level(), simd => {
        for stone in &stones {
            stone.draw(simd, &mut draft.field);
        }
    });
}

/// A random share of the chunk's air that has rock right above it. The sky has none.
fn drips(field: &Field, index: usize, chance: f32, rng: &mut Rng) -> Vec<IVec3> {
    let air = field.chunks[index].dense().air();
    let above = field.neighbor(index, IVec3::Y).map(|above| field.chunks[above].dense().air());
    let mut gap = || (-libm::logf(1.0 - rng.unit()) / chance.max(1e-9)) as usize;
    let (corner, mut skip, mut drips) = (field.coord(index).samples().min, gap(), Vec::new());
    for row in (0..air.len()).filter(|&row| air[row] != 0) {
        let over = if row % 32 < 31 { air[row + 1] } else { above.map_or(u32::MAX, |above| above[row - 31]) };
        for x in set_bits(air[row] & !over) {
            skip = skip.checked_sub(1).unwrap_or_else(|| {
                drips.push(corner + offset_of(row, x));
                gap()
            });
        }
    }
    drips
}

/// What hangs from the ceiling above `drip`, and what stands beneath.
fn grow(draft: &Draft, settings: &Dripstone, drip: IVec3, vigour: f32, rng: &mut Rng) -> [Option<Stone>; 2] {
    let (field, player, voxel) = (&draft.field, draft.player, draft.voxel_size);
    let foot = lowest_air(field, drip);
    let (Some(ceiling), floor) = (root(field, drip, 1), root(field, foot, -1)) else { return [None; 2] };
    // A river keeps its bed clear.
    let floor =
        floor.filter(|_| !draft.landmarks.iter().any(|it| it.is_under_water(field.grid.position(foot))));
    let gap = (drip.y - foot.y + 1) as f32 * voxel;
    let (short, long) = (settings.length.0.min(LONGEST * voxel), settings.length.1.min(LONGEST * voxel));
    let thickness = |length: f32| (settings.girth * length + 0.4 * voxel).min(THICKEST * voxel);
    // A passage is left as wide as it was: there must be room to walk round.
    let middle = field.grid.position(drip).with_y(ceiling.y - gap / 2.0);
    let has_room = |radius: f32| {
        let sides = [0, 1, 4, 5].map(|face| FACE_STEPS[face].as_vec3() * (radius + 3.0 * player.radius));
        sides.into_iter().filter(|&side| field.depth(middle + side) < 0.0).count() >= 3
    };
    let size = rng.unit();
    let length = short.lerp(long, size * size * vigour.sqrt()).min(0.55 * gap).min(gap - 1.2 * player.height);
    if length < voxel {
        return [None; 2];
    }
    if let Some(floor) = floor
        && rng.chance(settings.columns)
        && gap <= 3.0 * long
    {
        let radius = thickness(gap * rng.between(0.4, 0.7));
        if has_room(radius) {
            return [Some(Stone::column(ceiling, floor, radius, rng)), None];
        }
    }
    let height = (length * rng.between(0.5, 1.0)).min(gap - length - 1.5 * voxel);
    let radius = thickness(1.1 * height);
    let standing = floor.filter(|_| rng.chance(settings.stalagmites) && height > voxel && has_room(radius));
    [
        Some(Stone::stalactite(ceiling, length, thickness(length), rng)),
        standing.map(|floor| Stone::stalagmite(floor, height, radius, rng)),
    ]
}

/// The bottom of the run of air that holds `sample`, or of the sector.
fn lowest_air(field: &Field, mut sample: IVec3) -> IVec3 {
    while let Some(chunk) = field.chunk(ChunkCoord::of(sample - IVec3::Y)) {
        let air = chunk.dense().air();
        loop {
            if air[row_of(sample - IVec3::Y)] >> (sample.x & 31) & 1 == 0 {
                return sample;
            }
            sample.y -= 1;
            if sample.y % CHUNK_SIZE == 0 {
                break;
            }
        }
    }
    sample
}

/// Where the wall is, one step `up` or down from `air`, if it is thick and level enough to hold a stone.
fn root(field: &Field, air: IVec3, up: i32) -> Option<Vec3> {
    let value = |x, steps: i32, z| field.value(air + IVec3::new(x, up * steps, z));
    let holds = field.sample_box().contains(air + IVec3::Y * (up * stone::ROOT))
        && (2..=stone::ROOT + 1).all(|steps| value(0, steps, 0) >= SOLID)
        && [(2, 0), (-2, 0), (0, 2), (0, -2)].into_iter().all(|(x, z)| value(x, stone::ROOT, z) >= SOLID);
    let (near, far) = (f32::from(value(0, 0, 0)), f32::from(value(0, 1, 0)));
    holds.then(|| {
        (air.as_vec3() + Vec3::Y * (up as f32 * (127.5 - near) / (far - near))) * field.grid.voxel_size
    })
}

/// Whether a box keeps off the faces that a neighbour, which knows nothing of it, has the other side of.
pub(super) fn stays_inside(draft: &Draft, (min, max): (Vec3, Vec3)) -> bool {
    let bounds = &draft.bounds;
    (0..6).filter(|&face| bounds.neighbors[face]).all(|face| {
        let nearest = if face % 2 == 0 { min } else { max };
        bounds.inset(face, nearest[face / 2]) >= BAND * draft.voxel_size
    })
}
