//! What edits have done to a sector's materials, packed.

use super::{Invalid, deflate, inflate, require, wire::ChunkStream};
use crate::{
    field::{CHUNK_SAMPLES, Field, Mask, ROWS},
    recipe::Materials,
    sector::{Paint, Sector},
};

/// The id of each sample of each painted chunk.
pub(super) fn pack_paint(sector: &Sector) -> Vec<ChunkStream> {
    let paint = (0..sector.field.chunks.len()).map(|index| (index, sector.traces.paint(index)));
    let painted = paint.filter(|(_, paint)| !paint.is_empty());
    painted
        .map(|(index, paint)| ChunkStream {
            index: index as u32,
            stream: deflate(paint.rows().as_flattened()),
        })
        .collect()
}

pub(super) fn unpack_paint(
    packed: &[ChunkStream],
    sector: &mut Sector,
    materials: &Materials,
) -> Result<(), Invalid> {
    for chunk in packed {
        let (index, ids) = chunk.open("a chunk's paint", sector, CHUNK_SAMPLES)?;
        require_paint(&ids, materials)?;
        let mut paint = Paint::default();
        paint.rows_mut().as_flattened_mut().copy_from_slice(&ids);
        paint.shrink();
        sector.traces.set_paint(index, paint);
    }
    Ok(())
}

/// Refuses ids that no edit could have laid.
pub(crate) fn require_paint(ids: &[u8], materials: &Materials) -> Result<(), Invalid> {
    let is_laid = |id: u8| usize::from(id) < materials.len() && id != materials.bedrock().0;
    let wrong = ids.iter().find(|&&id| id != Paint::NONE && !is_laid(id));
    wrong.map_or(Ok(()), |id| Err(Invalid::new("a painted material", id)))
}

/// For a sector with soil, a bit for each sample that is air in `reference` or was generated as air, but not both.
pub(super) fn pack_floors(sector: &Sector, reference: &Field) -> Vec<ChunkStream> {
    let chunks =
        sector.field.chunks.iter().zip(&reference.chunks).enumerate().filter(|_| sector.traces.has_soil);
    let changed = chunks.filter_map(|(index, (now, reference))| {
        let (first, reference) = (sector.traces.first_air(index, now), reference.dense().air());
        let bits =
            || first.iter().zip(reference).flat_map(|(a, b)| (a ^ b).to_le_bytes()).collect::<Vec<u8>>();
        (first != reference).then(|| ChunkStream { index: index as u32, stream: deflate(&bits()) })
    });
    changed.collect()
}

pub(super) fn unpack_floors(
    packed: &[ChunkStream],
    sector: &mut Sector,
    reference: &Field,
) -> Result<(), Invalid> {
    for (index, reference) in reference.chunks.iter().enumerate() {
        sector.traces.set_first_air(index, reference.dense().air(), &sector.field.chunks[index]);
    }
    for chunk in packed {
        let (index, bits) = chunk.open("a chunk's first floors", sector, 4 * ROWS)?;
        let (words, reference) = (bits.as_chunks().0, reference.chunks[index].dense().air());
        let first: Mask = std::array::from_fn(|row| reference[row] ^ u32::from_le_bytes(words[row]));
        sector.traces.set_first_air(index, &first, &sector.field.chunks[index]);
    }
    Ok(())
}

impl ChunkStream {
    /// The chunk's index, and its `length` bytes.
    fn open(&self, field: &str, sector: &Sector, length: usize) -> Result<(usize, Vec<u8>), Invalid> {
        let (index, bytes) = (self.index as usize, inflate(field, &self.stream, length)?);
        require(index < sector.field.chunks.len(), &format!("the index of {field}"), index)?;
        require(bytes.len() == length, &format!("the length of {field}"), bytes.len())?;
        Ok((index, bytes))
    }
}
