//! The materials that edits have laid over the geology.

use glam::IVec3;

use super::layers::Layers;
use crate::{
    field::SOLID,
    recipe::MaterialId,
    sector::Sector,
    space::{ChunkCoord, FACE_STEPS, GridBox},
};

/// Lays a sector's paint over what was read at `samples`, which are in the level's frame.
pub(super) fn overlay(sector: &Sector, samples: &[IVec3], layers: &mut Layers) {
    if sector.traces.is_unpainted() {
        return;
    }
    let voxel = sector.field.grid.voxel_size;
    for (number, &sample) in samples.iter().enumerate() {
        let paint = sector.traces.paint(index_of(sector, sample).expect("the sample lies in the sector"));
        let is_inside_chunk = ((sample + 1) & 31).min_element() > 1;
        if paint.is_empty() && is_inside_chunk {
            continue;
        }
        let own = paint.get(sample);
        let is_on_border =
            FACE_STEPS.into_iter().any(|step| is_painted(sector, sample + step, own) == Some(false));
        layers.repaint(
            number,
            own,
            if is_on_border { margin(sector, sample, own) * voxel } else { f32::MAX },
        );
    }
}

fn index_of(sector: &Sector, sample: IVec3) -> Option<usize> {
    sector.field.chunk_box().index(ChunkCoord::of(sample).0)
}

/// Whether a sample has this paint. `None` unless it is rock of this sector.
fn is_painted(sector: &Sector, sample: IVec3, paint: Option<MaterialId>) -> Option<bool> {
    let index = index_of(sector, sample).filter(|&index| sector.field.chunks[index].get(sample) >= SOLID)?;
    Some(sector.traces.paint(index).get(sample) == paint)
}

/// In voxels. Paint has no finer border than its samples, so this is judged by how many round about agree.
fn margin(sector: &Sector, sample: IVec3, own: Option<MaterialId>) -> f32 {
    let (mut alike, mut all) = (0, 0);
    for step in GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter() {
        if let Some(is_alike) = is_painted(sector, sample + step, own) {
            let weight = 8 >> step.length_squared();
            (alike, all) = (alike + weight * i32::from(is_alike), all + weight);
        }
    }
    (2.0 * alike as f32 / all as f32 - 1.0).max(0.1)
}
