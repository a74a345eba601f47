//! The 6-connected bodies of air in a sector. Chunks are labelled alone and then joined through their
//! faces, so an edit relabels only the chunks it changed. It imports only the field.

mod open_air;
mod pieces;

use std::borrow::Cow;

use glam::{IVec3, Vec3};
pub(crate) use open_air::OpenAir;
use pieces::{Pieces, contacts, join, number_sets};
use rayon::prelude::*;

use crate::{
    ChunkCoord,
    coords::FACE_STEPS,
    field::{Field, Mask, ROWS, Voxels, offset_of, row_of, set_bits},
};

/// A region within one sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Body {
    pub samples: u32,
    pub open: bool,
    /// One of its samples, in the level's frame.
    pub first: IVec3,
    /// The sector's faces that it touches, a bit each in the order of `FACE_STEPS`.
    pub faces: u8,
}

/// The labels of a [`Field`]. Every method must be given the field they were made from.
#[derive(Clone, Default)]
pub(crate) struct Regions {
    pub list: Vec<Body>,
    pieces: Vec<Pieces>,
    /// For each chunk, the pieces it shares with the next along x, y and z.
    contacts: Vec<[Vec<(u16, u16)>; 3]>,
    /// Where each chunk's pieces start in `region_of`.
    first_piece: Vec<u32>,
    /// `u32::MAX` for a piece that was filled in.
    region_of: Vec<u32>,
}

impl Regions {
    /// Labels a whole field. Every region starts closed.
    pub fn label(field: &Field) -> Self {
        let pieces = field.chunks.par_iter().map(|chunk| Pieces::label(&chunk.dense().air)).collect();
        let mut regions = Self { pieces, ..Self::default() };
        let faces = |index| [0, 1, 2].map(|axis| regions.contacts_after(field, index, axis));
        regions.contacts = (0..field.chunks.len()).into_par_iter().map(faces).collect();
        regions.merge(field);
        regions
    }

    /// Relabels the chunks that changed, each given with the samples that are open if they are air.
    /// A region is open if any of it is.
    pub fn update(&mut self, field: &Field, changed: &[(usize, Box<Mask>)]) {
        let mut open: Vec<Vec<bool>> = (0..self.pieces.len())
            .map(|index| self.in_chunk(index).iter().map(|&region| self.is_open(region)).collect())
            .collect();
        for (index, open_air) in changed {
            let air = &field.chunks[*index].dense().air;
            let pieces = Pieces::label(air);
            open[*index] = vec![false; pieces.list.len()];
            for row in (0..ROWS).filter(|&row| air[row] & open_air[row] != 0) {
                for (run, piece) in pieces.in_row(air, row) {
                    open[*index][usize::from(piece)] |= run & open_air[row] != 0;
                }
            }
            self.pieces[*index] = pieces;
        }
        for (index, _) in changed {
            for axis in 0..3 {
                for low in [Some(*index), field.neighbor(*index, -IVec3::AXES[axis])].into_iter().flatten() {
                    self.contacts[low][axis] = self.contacts_after(field, low, axis);
                }
            }
        }
        self.merge(field);
        for (&region, _) in self.region_of.iter().zip(open.iter().flatten()).filter(|(_, open)| **open) {
            self.list[region as usize].open = true;
        }
    }

    /// Turns the regions that `doomed` picks to rock. Every region is left closed.
    pub fn fill(&mut self, field: &mut Field, doomed: impl Fn(&Body) -> bool + Sync) {
        let chunks = field.chunks.par_iter_mut().zip(&mut self.pieces).zip(&self.first_piece);
        chunks.for_each(|((chunk, pieces), &first)| {
            let regions = &self.region_of[first as usize..][..pieces.list.len()];
            let doomed: Vec<bool> =
                regions.iter().map(|&n| self.list.get(n as usize).is_some_and(&doomed)).collect();
            if doomed.contains(&true) {
                let dense = chunk.dense_mut();
                for (row, run) in pieces.erase(&dense.air, |piece| doomed[usize::from(piece)]) {
                    dense.air[row] &= !run;
                    set_bits(run).for_each(|x| dense.samples[row][x as usize] = u8::MAX);
                }
            }
        });
        self.merge(field);
    }

    /// The share of the field's samples that are air, from 0 to 100.
    pub fn air_percent(&self, field: &Field) -> f32 {
        let air: u32 = self.list.iter().map(|body| body.samples).sum();
        (100.0 * f64::from(air) / field.sample_box().count() as f64) as f32
    }

    /// The region that holds `sample`, if it is air.
    pub fn at(&self, field: &Field, sample: IVec3) -> Option<u32> {
        let index = field.chunk_box().index(ChunkCoord::of(sample).0)?;
        Some(self.in_chunk(index)[usize::from(self.piece_at(field, index, sample)?)])
    }

    /// The piece that holds `sample` of a chunk, if it is air.
    pub fn piece_at(&self, field: &Field, index: usize, sample: IVec3) -> Option<u16> {
        let (air, row, x) = (&field.chunks[index].dense().air, row_of(sample), (sample.x & 31) as u32);
        (air[row] >> x & 1 == 1).then(|| self.pieces[index].at(air, row, x))
    }

    /// The faces of its chunk that a piece touches, a bit each in the order of `FACE_STEPS`.
    pub fn faces_of(&self, index: usize, piece: u16) -> u8 {
        self.pieces[index].list[usize::from(piece)].faces
    }

    /// The pairs of pieces that meet where chunk `high` follows chunk `low` along `axis`, in one sector or two.
    pub fn touching<'a>(
        low: (&'a Self, &Field, usize),
        high: (&Self, &Field, usize),
        axis: usize,
    ) -> Cow<'a, [(u16, u16)]> {
        match std::ptr::eq(low.0, high.0) {
            true => Cow::Borrowed(&low.0.contacts[low.2][axis]),
            false => {
                Cow::Owned(contacts(low.0.labelled(low.1, low.2), high.0.labelled(high.1, high.2), axis))
            }
        }
    }

    /// The region at `position`, in metres, if it is air.
    pub fn near(&self, field: &Field, position: Vec3) -> Option<u32> {
        self.at(field, field.air_sample(position)?)
    }

    /// The region of each piece of a chunk.
    pub fn in_chunk(&self, index: usize) -> &[u32] {
        &self.region_of[self.first_piece[index] as usize..][..self.pieces[index].list.len()]
    }

    pub fn is_open(&self, region: u32) -> bool {
        self.list.get(region as usize).is_some_and(|body| body.open)
    }

    /// The samples of `region` in a chunk.
    pub fn mask(&self, field: &Field, index: usize, region: u32) -> Mask {
        let (air, regions) = (&field.chunks[index].dense().air, self.in_chunk(index));
        std::array::from_fn(|row| {
            let runs = self.pieces[index].in_row(air, row);
            runs.filter(|(_, piece)| regions[usize::from(*piece)] == region).map(|(run, _)| run).sum()
        })
    }

    /// The pairs of regions that meet where sector `high` follows sector `low` along `axis`.
    pub fn border(low: (&Self, &Field), high: (&Self, &Field), axis: usize) -> Vec<(u32, u32)> {
        let chunks = low.1.chunk_box();
        let mut face = chunks;
        face.min[axis] = face.max[axis];
        let mut pairs = Vec::new();
        for mut coord in face.iter() {
            let a = chunks.index(coord).expect("the face lies in the sector");
            coord[axis] = chunks.min[axis];
            let b = chunks.index(coord).expect("the face lies in the sector");
            let met = Self::touching((low.0, low.1, a), (high.0, high.1, b), axis);
            let (low, high) = (low.0.in_chunk(a), high.0.in_chunk(b));
            pairs.extend(met.iter().map(|&(a, b)| (low[usize::from(a)], high[usize::from(b)])));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    fn labelled<'a>(&'a self, field: &'a Field, index: usize) -> (&'a Pieces, &'a Mask) {
        (&self.pieces[index], &field.chunks[index].dense().air)
    }

    fn contacts_after(&self, field: &Field, index: usize, axis: usize) -> Vec<(u16, u16)> {
        let next = field.neighbor(index, IVec3::AXES[axis]);
        next.map_or_else(Vec::new, |next| {
            contacts(self.labelled(field, index), self.labelled(field, next), axis)
        })
    }

    /// Joins the pieces into regions, numbered in the order of their first samples' chunks.
    fn merge(&mut self, field: &Field) {
        let mut count = 0;
        self.first_piece.clear();
        for pieces in &self.pieces {
            self.first_piece.push(count);
            count += pieces.list.len() as u32;
        }
        let mut sets: Vec<u32> = (0..count).collect();
        let size = field.grid.sector_chunks.as_usizevec3();
        for (index, faces) in self.contacts.iter().enumerate() {
            for (pairs, step) in faces.iter().zip([1, size.x, size.x * size.y]) {
                for &(a, b) in pairs {
                    let node = |index: usize, piece| self.first_piece[index] as usize + usize::from(piece);
                    join(&mut sets, node(index, a), node(index + step, b));
                }
            }
        }
        let mut region_of_set = vec![u32::MAX; number_sets(&mut sets)];
        self.list.clear();
        let chunks = field.chunk_box();
        for ((coord, pieces), &first) in chunks.iter().zip(&self.pieces).zip(&self.first_piece) {
            let outer = (0..6).filter(|&face| !chunks.contains(coord + FACE_STEPS[face]));
            let outer: u8 = outer.map(|face| 1 << face).sum();
            for (piece, &set) in
                pieces.list.iter().zip(&sets[first as usize..]).filter(|(piece, _)| piece.samples > 0)
            {
                let region = &mut region_of_set[set as usize];
                if *region == u32::MAX {
                    *region = self.list.len() as u32;
                    let offset = offset_of(usize::from(piece.first / 32), u32::from(piece.first % 32));
                    self.list.push(Body {
                        samples: 0,
                        open: false,
                        first: ChunkCoord(coord).samples().min + offset,
                        faces: 0,
                    });
                }
                let body = &mut self.list[*region as usize];
                body.samples += u32::from(piece.samples);
                body.faces |= piece.faces & outer;
            }
        }
        self.region_of = sets.into_iter().map(|set| region_of_set[set as usize]).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Seed};

    /// Flood fill, a sample at a time.
    fn assert_labels_are_right(field: &Field, regions: &Regions) {
        let all = field.sample_box();
        let mut seen = vec![false; all.count()];
        let mut found = 0;
        for start in all.iter() {
            let mut visit =
                |at| field.value(at) < 128 && !std::mem::replace(&mut seen[all.index(at).unwrap()], true);
            if !visit(start) {
                continue;
            }
            let region = regions.at(field, start).unwrap();
            let (mut stack, mut size) = (vec![start], 0);
            while let Some(at) = stack.pop() {
                assert_eq!(regions.at(field, at), Some(region));
                size += 1;
                stack.extend(FACE_STEPS.map(|step| at + step).into_iter().filter(|&next| visit(next)));
            }
            assert_eq!(regions.list[region as usize].samples, size);
            assert_eq!(regions.at(field, regions.list[region as usize].first), Some(region));
            found += 1;
        }
        assert_eq!(regions.list.len(), found);
    }

    #[test]
    fn labels_agree_with_a_flood_fill_before_and_after_pockets_are_filled() {
        for share in [0.05, 0.3, 0.35, 0.7, 1.0] {
            let mut field = Field::solid(Grid { voxel_size: 1.0, sector_chunks: IVec3::splat(2) });
            let mut rng = Seed(9).rng();
            for chunk in &mut field.chunks {
                let dense = chunk.dense_mut();
                for (row, x) in (0..ROWS * 32).filter(|_| rng.chance(share)).map(|n| (n / 32, n % 32)) {
                    dense.samples[row][x] = 0;
                    dense.air[row] |= 1 << x;
                }
            }
            let mut regions = Regions::label(&field);
            assert_labels_are_right(&field, &regions);
            regions.fill(&mut field, |body| body.samples < 4);
            assert!(regions.list.iter().all(|body| body.samples >= 4));
            assert_labels_are_right(&field, &regions);
        }
    }
}
