//! Takes pieces of rock out of a field, and leaves no trace of them in the air round about.

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::{
    field::{BAND, Chunk, Field, SOLID, STEPS_PER_VOXEL, Voxels, distance_to_wall},
    space::{ChunkCoord, FACE_STEPS, GridBox},
};

/// How many steps along the axes a sample can be from rock that it knows of. Noise is only roughly a distance.
const HALO: usize = 5;

/// Turns `samples`, which are whole pieces, to air. It gives boxes round what it changed.
pub(super) fn clear(field: &mut Field, samples: &[IVec3]) -> Vec<GridBox> {
    samples.iter().for_each(|&sample| set(field, sample, 0));
    let (grid, mut boxes) = (field.grid, Vec::<GridBox>::new());
    // The outermost samples are a neighbour's business too, so they change only where rock has gone from them.
    let inner = field.sample_box().grown(-1);
    let is_on_face = samples.iter().any(|&sample| !inner.contains(sample));
    for sample in with_halo(field, samples).into_iter().filter(|&sample| is_on_face || inner.contains(sample))
    {
        // A sample beside the rock that stays decides where its wall is.
        if FACE_STEPS.iter().any(|&step| Alone(field).value(sample + step) >= SOLID) {
            continue;
        }
        let old = field.value(sample);
        set(field, sample, 0);
        let voxels = distance_to_wall(&Alone(field), grid, grid.position(sample), BAND * grid.voxel_size)
            / grid.voxel_size;
        let new = ((f32::from(SOLID) - voxels * STEPS_PER_VOXEL) as u8).min(SOLID - 1);
        set(field, sample, if old == 0 { new } else { new.min(old) });
        let point = GridBox { min: sample, max: sample };
        match boxes.iter_mut().rfind(|known| ChunkCoord::of(known.min) == ChunkCoord::of(sample)) {
            Some(known) => *known = known.union(point),
            None => boxes.push(point),
        }
    }
    boxes
}

/// `cleared`, and the air near them that feels some wall.
fn with_halo(field: &Field, cleared: &[IVec3]) -> Vec<IVec3> {
    let mut seen: FxHashSet<IVec3> = cleared.iter().copied().collect();
    let (mut found, mut done) = (cleared.to_vec(), 0);
    for _ in 0..HALO {
        for n in std::mem::replace(&mut done, found.len())..found.len() {
            for next in FACE_STEPS.map(|step| found[n] + step) {
                if (1..SOLID).contains(&field.value(next)) && seen.insert(next) {
                    found.push(next);
                }
            }
        }
    }
    found
}

pub(super) fn set(field: &mut Field, sample: IVec3, value: u8) {
    let index = field.chunk_box().index(ChunkCoord::of(sample).0).expect("the sample lies in the field");
    field.chunks[index].set(sample, value);
}

/// A field with air beyond its faces, so that they do not pass for walls.
struct Alone<'a>(&'a Field);

impl Voxels for Alone<'_> {
    fn voxel_size(&self) -> f32 {
        self.0.voxel_size()
    }

    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        self.0.chunk(coord).or(Some(&Chunk::Air))
    }
}
