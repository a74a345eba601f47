//! The 6-connected bodies of air in a sector, or of any other [`Layer`]. Chunks are labelled alone and then
//! joined through their faces, so an edit relabels only the chunks it changed.
//!
//! A region may run through many sectors. What lies in one sector is a [`Part`] of it, and what lies in
//! one chunk is one or more pieces.

mod open_air;
mod pieces;

use std::{borrow::Cow, sync::Arc};

use glam::{IVec3, Vec3};
pub(crate) use open_air::OpenAir;
use pieces::{Pieces, contacts, join, number_sets};
use rayon::prelude::*;

use crate::{
    field::{Chunk, Field, Layer, Mask, ROWS, Voxels, offset_of, row_of},
    space::{ChunkCoord, FACE_STEPS},
};

/// How far players have got into a region. Where two meet, both take the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    /// It counts as rock to meshes and colliders.
    Sealed,
    /// It is drawn on this machine, because a player was put in it. Edits still take it for sealed, so
    /// they do the same everywhere.
    Entered,
    /// It is drawn on every machine.
    Open,
}

/// What lies of a region in one sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub samples: u32,
    pub access: Access,
    /// One of its samples, in the level's frame.
    pub first: IVec3,
    /// The sector's faces that it touches, a bit each in the order of `FACE_STEPS`.
    pub faces: u8,
}

/// The labels of a [`Layer`]. Every method must be given the layer they were made from.
#[derive(Clone, Default)]
pub(crate) struct Regions {
    pub parts: Vec<Part>,
    /// For each chunk. Clones share them, so the first edit after a snapshot copies little.
    pieces: Vec<Arc<Pieces>>,
    /// For each chunk, the pieces it shares with the next along x, y and z.
    contacts: Vec<Arc<[Vec<(u16, u16)>; 3]>>,
    /// Where each chunk's pieces start in `part_of`.
    first_piece: Vec<u32>,
    /// `u32::MAX` for a piece that was filled in.
    part_of: Vec<u32>,
}

impl Regions {
    /// Labels a whole layer. Every part starts sealed.
    pub fn label(layer: &impl Layer) -> Self {
        let chunks = || (0..layer.chunks().count()).into_par_iter();
        let pieces = chunks().map(|index| Arc::new(Pieces::label(layer.mask(index)))).collect();
        let mut regions = Self { pieces, ..Self::default() };
        let faces = |index| Arc::new([0, 1, 2].map(|axis| regions.contacts_after(layer, index, axis)));
        regions.contacts = chunks().map(faces).collect();
        regions.merge(layer);
        regions
    }

    /// Relabels the chunks whose air has `changed`, each given by its index and as it was before, in order.
    /// Old air keeps its access, and new air is open, wherever it is.
    pub fn update(&mut self, after: &Field, changed: &[(usize, &Chunk)]) {
        // The access of every piece, in the order that `merge` numbers them.
        let (mut access, mut left) = (Vec::with_capacity(self.part_of.len()), changed.iter().peekable());
        for index in 0..self.pieces.len() {
            if let Some((_, before)) = left.next_if(|(next, _)| *next == index) {
                let pieces = Pieces::label(after.mask(index));
                access.extend(self.access_of_new(&pieces, after.mask(index), before, index));
                self.pieces[index] = Arc::new(pieces);
            } else {
                access.extend(self.in_chunk(index).iter().map(|&part| self.access(part)));
            }
        }
        for &(index, _) in changed {
            for axis in 0..3 {
                for low in [Some(index), after.neighbor(index, -IVec3::AXES[axis])].into_iter().flatten() {
                    Arc::make_mut(&mut self.contacts[low])[axis] = self.contacts_after(after, low, axis);
                }
            }
        }
        self.merge(after);
        for (&part, &access) in self.part_of.iter().zip(&access) {
            self.parts
                .get_mut(part as usize)
                .into_iter()
                .for_each(|part| part.access = part.access.max(access));
        }
    }

    /// The access of each of `pieces`, which label the `air` that chunk `index` has in place of `before`.
    fn access_of_new(&self, pieces: &Pieces, air: &Mask, before: &Chunk, index: usize) -> Vec<Access> {
        let has = |access| self.in_chunk(index).iter().any(|&part| self.access(part) == access);
        if !has(Access::Sealed) && !has(Access::Entered) {
            return vec![Access::Open; pieces.list.len()];
        }
        let (mut access, old) = (vec![Access::Sealed; pieces.list.len()], before.dense().air());
        for least in has(Access::Entered).then_some(Access::Entered).into_iter().chain([Access::Open]) {
            let reached = OpenAir::new(self, before, index, least);
            for row in (0..ROWS).filter(|&row| air[row] != 0) {
                let samples = reached.row(row, air[row]) | air[row] & !old[row];
                for (_, piece) in pieces.in_row(air, row).filter(|(run, _)| run & samples != 0) {
                    access[usize::from(piece)] = least;
                }
            }
        }
        access
    }

    /// Turns the regions that `doomed` picks to rock. Every other is left sealed.
    pub fn fill(&mut self, field: &mut Field, doomed: impl Fn(&Part) -> bool + Sync) {
        let chunks = field.chunks.par_iter_mut().zip(&mut self.pieces).zip(&self.first_piece);
        chunks.for_each(|((chunk, pieces), &first)| {
            let regions = &self.part_of[first as usize..][..pieces.list.len()];
            let doomed: Vec<bool> =
                regions.iter().map(|&n| self.parts.get(n as usize).is_some_and(&doomed)).collect();
            if doomed.contains(&true) {
                let dense = chunk.dense_mut();
                for (row, run) in Arc::make_mut(pieces).erase(dense.air(), |piece| doomed[usize::from(piece)])
                {
                    dense.set(row, run, u8::MAX);
                }
            }
        });
        self.merge(field);
    }

    /// The share of the field's samples that are air, from 0 to 100.
    pub fn air_percent(&self, field: &Field) -> f32 {
        let air: u32 = self.parts.iter().map(|part| part.samples).sum();
        (100.0 * f64::from(air) / field.sample_box().count() as f64) as f32
    }

    /// The part that holds `sample`, if the layer has it.
    pub fn at(&self, layer: &impl Layer, sample: IVec3) -> Option<u32> {
        let index = layer.chunks().index(ChunkCoord::of(sample).0)?;
        Some(self.in_chunk(index)[usize::from(self.piece_at(layer, index, sample)?)])
    }

    /// The piece that holds `sample` of a chunk, if it is air.
    pub fn piece_at(&self, layer: &impl Layer, index: usize, sample: IVec3) -> Option<u16> {
        let (air, row, x) = (layer.mask(index), row_of(sample), (sample.x & 31) as u32);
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

    /// The part at `position`, in metres, if it is air.
    pub fn near(&self, field: &Field, position: Vec3) -> Option<u32> {
        self.at(field, field.air_sample(position)?)
    }

    /// The part of each piece of a chunk.
    pub fn in_chunk(&self, index: usize) -> &[u32] {
        &self.part_of[self.first_piece[index] as usize..][..self.pieces[index].list.len()]
    }

    pub fn access(&self, part: u32) -> Access {
        self.parts.get(part as usize).map_or(Access::Sealed, |part| part.access)
    }

    /// The samples of a chunk that lie in the parts that `is_wanted` picks.
    pub fn mask(&self, layer: &impl Layer, index: usize, is_wanted: impl Fn(u32) -> bool) -> Mask {
        let (air, parts) = (layer.mask(index), self.in_chunk(index));
        std::array::from_fn(|row| {
            let runs = self.pieces[index].in_row(air, row);
            runs.filter(|(_, piece)| is_wanted(parts[usize::from(*piece)])).map(|(run, _)| run).sum()
        })
    }

    /// The pairs of parts that meet where sector `high` follows sector `low` along `axis`.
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

    fn labelled<'a>(&'a self, layer: &'a impl Layer, index: usize) -> (&'a Pieces, &'a Mask) {
        (&self.pieces[index], layer.mask(index))
    }

    fn contacts_after(&self, layer: &impl Layer, index: usize, axis: usize) -> Vec<(u16, u16)> {
        let next = layer.chunks().index(layer.chunks().at(index) + IVec3::AXES[axis]);
        next.map_or_else(Vec::new, |next| {
            contacts(self.labelled(layer, index), self.labelled(layer, next), axis)
        })
    }

    /// Joins the pieces into parts, numbered in the order of their first samples' chunks.
    fn merge(&mut self, layer: &impl Layer) {
        let mut count = 0;
        self.first_piece.clear();
        for pieces in &self.pieces {
            self.first_piece.push(count);
            count += pieces.list.len() as u32;
        }
        let mut sets: Vec<u32> = (0..count).collect();
        let chunks = layer.chunks();
        let size = chunks.size().as_usizevec3();
        for (index, faces) in self.contacts.iter().enumerate() {
            for (pairs, step) in faces.iter().zip([1, size.x, size.x * size.y]) {
                for &(a, b) in pairs {
                    let node = |index: usize, piece| self.first_piece[index] as usize + usize::from(piece);
                    join(&mut sets, node(index, a), node(index + step, b));
                }
            }
        }
        let mut part_of_set = vec![u32::MAX; number_sets(&mut sets)];
        self.parts.clear();
        for ((coord, pieces), &first) in chunks.iter().zip(&self.pieces).zip(&self.first_piece) {
            let outer = (0..6).filter(|&face| !chunks.contains(coord + FACE_STEPS[face]));
            let outer: u8 = outer.map(|face| 1 << face).sum();
            for (piece, &set) in
                pieces.list.iter().zip(&sets[first as usize..]).filter(|(piece, _)| piece.samples > 0)
            {
                let region = &mut part_of_set[set as usize];
                if *region == u32::MAX {
                    *region = self.parts.len() as u32;
                    let offset = offset_of(usize::from(piece.first / 32), u32::from(piece.first % 32));
                    self.parts.push(Part {
                        samples: 0,
                        access: Access::Sealed,
                        first: ChunkCoord(coord).samples().min + offset,
                        faces: 0,
                    });
                }
                let part = &mut self.parts[*region as usize];
                part.samples += u32::from(piece.samples);
                part.faces |= piece.faces & outer;
            }
        }
        self.part_of = sets.into_iter().map(|set| part_of_set[set as usize]).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::Grid;
    use caves_seed::Seed;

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
            assert_eq!(regions.parts[region as usize].samples, size);
            assert_eq!(regions.at(field, regions.parts[region as usize].first), Some(region));
            found += 1;
        }
        assert_eq!(regions.parts.len(), found);
    }

    #[test]
    fn labels_agree_with_a_flood_fill_before_and_after_pockets_are_filled() {
        for share in [0.05, 0.3, 0.35, 0.7, 1.0] {
            let mut field = Field::solid(Grid { voxel_size: 1.0, sector_chunks: IVec3::splat(2) });
            let mut rng = Seed(9).rng();
            for chunk in &mut field.chunks {
                let dense = chunk.dense_mut();
                for (row, x) in (0..ROWS * 32).filter(|_| rng.chance(share)).map(|n| (n / 32, n % 32)) {
                    dense.set(row, 1 << x, 0);
                }
            }
            let mut regions = Regions::label(&field);
            assert_labels_are_right(&field, &regions);
            regions.fill(&mut field, |part| part.samples < 4);
            assert!(regions.parts.iter().all(|part| part.samples >= 4));
            assert_labels_are_right(&field, &regions);
        }
    }
}
