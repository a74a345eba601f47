//! The connected bodies of air within one chunk, found by union-find over runs of air bits.

use fearless_simd::dispatch;

use crate::{
    field::{CHUNK_SAMPLES, Chunk, Mask, ROWS, set_bits},
    simd,
};

/// Rows that share one entry of the run index. Larger is smaller, and slower to look up.
const GROUP: usize = 4;

/// One 6-connected body of air within a chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    /// Zero once it has been filled in.
    pub samples: u16,
    /// Its first sample, as `row * 32 + x`.
    pub first: u16,
    /// The chunk's faces that it touches, a bit each in the order of `FACE_STEPS`.
    pub faces: u8,
}

impl Piece {
    /// Counts in some `bits` of a row that lies on `faces` of the chunk.
    #[inline(always)]
    fn add(&mut self, bits: u32, faces: u8) {
        self.samples += bits.count_ones() as u16;
        self.faces |= faces | (bits & 1) as u8 | (bits >> 31 << 1) as u8;
    }
}

/// The labels of a chunk. They mean something only beside the air mask they were made from.
#[derive(Clone, Default)]
pub(super) struct Pieces {
    pub list: Vec<Piece>,
    /// The piece of each run, in order. Empty unless there are several pieces.
    of_run: Vec<u16>,
    /// How many runs come before each group of rows.
    runs_before: Vec<u16>,
}

/// The first bit of each run of `row`.
#[inline(always)]
fn starts(row: u32) -> u32 {
    row & !(row << 1)
}

/// The runs of `row`, each as a mask.
#[inline(always)]
fn runs(mut row: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            // Adding the lowest bit carries through the lowest run and clears it.
            let rest = row & row.wrapping_add(row & row.wrapping_neg());
            let run = row ^ rest;
            row = rest;
            (run != 0).then_some(run)
        },
    )
}

/// Whether each run of `row` has one of `bits`.
#[inline(always)]
fn each_run_has(row: u32, bits: u32) -> bool {
    // Adding its first bit carries out of a run that is left whole.
    (u64::from(row & !bits) + u64::from(starts(row))) & !u64::from(row) == 0
}

/// Which run of `row`, counted from zero, holds bit `x`.
#[inline(always)]
fn run_at(row: u32, x: u32) -> usize {
    (starts(row) << (31 - x)).count_ones() as usize - 1
}

/// The root of `node`. Parents are never greater than their children.
#[inline(always)]
pub(super) fn root(parents: &mut [u32], mut node: usize) -> usize {
    while parents[node] as usize != node {
        parents[node] = parents[parents[node] as usize];
        node = parents[node] as usize;
    }
    node
}

#[inline(always)]
pub(super) fn join(parents: &mut [u32], a: usize, b: usize) {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b)] = a.min(b) as u32;
}

/// Replaces each parent by the number of its set, counting sets in order of their first nodes.
#[inline(always)]
pub(super) fn number_sets(parents: &mut [u32]) -> usize {
    let mut count = 0;
    for node in 0..parents.len() {
        let parent = parents[node] as usize;
        parents[node] = if parent == node { count } else { parents[parent] };
        count += u32::from(parent == node);
    }
    count as usize
}

impl Pieces {
    pub fn label(air: &Mask) -> Self {
        if air == Chunk::Rock.dense().air() {
            Self::default()
        } else if air == Chunk::Air.dense().air() {
            let whole = Piece { samples: CHUNK_SAMPLES as u16, first: 0, faces: 0b11_1111 };
            Self { list: vec![whole], ..Self::default() }
        } else {
            dispatch!(simd::level(), _ => Self::label_runs(air))
        }
    }

    /// `air` must have a bit set.
    #[inline(always)]
    fn label_runs(air: &Mask) -> Self {
        let (mut before, mut occupied) = ([0u16; ROWS], [0u16; ROWS]);
        let (mut run_count, mut row_count) = (0, 0);
        for (row, &bits) in air.iter().enumerate() {
            before[row] = run_count;
            run_count += starts(bits).count_ones() as u16;
            occupied[row_count % ROWS] = row as u16;
            row_count += usize::from(bits != 0);
        }

        // Most runs lie on exactly one earlier piece, so they copy its label and join nothing.
        let mut labels = vec![0u16; usize::from(run_count)];
        let (mut parents, mut parts) = (Vec::new(), Vec::<Piece>::new());
        // The runs that are known to have label zero. A row that touches no others is taken all at once.
        let (mut in_first, mut whole_rows) = ([0u32; ROWS], Piece::default());
        for &row in &occupied[..row_count] {
            let row = usize::from(row) % ROWS;
            let (y, z) = (row % 32, row / 32);
            let (below, behind) = (row.wrapping_sub(1) % ROWS, row.wrapping_sub(32) % ROWS);
            let earlier =
                [(below, if y > 0 { air[below] } else { 0 }), (behind, if z > 0 { air[behind] } else { 0 })];
            let faces = u8::from(y == 0) << 2
                | u8::from(y == 31) << 3
                | u8::from(z == 0) << 4
                | u8::from(z == 31) << 5;
            let (bits, [(_, under), (_, back)]) = (air[row], earlier);
            let others = under & !in_first[below] | back & !in_first[behind];
            if bits & others == 0 && each_run_has(bits, under | back) {
                in_first[row] = bits;
                whole_rows.add(bits, faces);
                continue;
            }
            for (n, run) in runs(bits).enumerate() {
                let label_at = |(row, bits): (usize, u32), x| {
                    usize::from(labels[usize::from(before[row]) + run_at(bits, x)])
                };
                let touched = [starts(earlier[0].1 & run), starts(earlier[1].1 & run)];
                let label = if touched[0] | touched[1] == 0 {
                    parents.push(parts.len() as u32);
                    parts.push(Piece {
                        first: (row * 32) as u16 + run.trailing_zeros() as u16,
                        ..Piece::default()
                    });
                    parts.len() - 1
                } else {
                    let (one, other) = (usize::from(touched[0] == 0), usize::from(touched[1] != 0));
                    let label = label_at(earlier[one], touched[one].trailing_zeros());
                    let simple =
                        touched.iter().fold(0, |extra, bits| extra | bits & bits.wrapping_sub(1)) == 0;
                    if !simple
                        || parents[label]
                            != parents[label_at(earlier[other], touched[other].trailing_zeros())]
                    {
                        for side in 0..2 {
                            for x in set_bits(touched[side]) {
                                join(&mut parents, label, label_at(earlier[side], x));
                            }
                        }
                    }
                    root(&mut parents, label)
                };
                labels[usize::from(before[row]) + n] = label as u16;
                parts[label].add(run, faces);
                in_first[row] |= if label == 0 { run } else { 0 };
            }
        }
        parts[0].samples += whole_rows.samples;
        parts[0].faces |= whole_rows.faces;

        let mut list = vec![Piece::default(); number_sets(&mut parents)];
        for (part, &piece) in parts.iter().zip(&parents).rev() {
            let piece = &mut list[piece as usize];
            *piece = Piece {
                samples: piece.samples + part.samples,
                first: part.first,
                faces: piece.faces | part.faces,
            };
        }
        if list.len() <= 1 {
            return Self { list, ..Self::default() };
        }
        labels.iter_mut().for_each(|label| *label = parents[usize::from(*label)] as u16);
        Self { list, of_run: labels, runs_before: before.into_iter().step_by(GROUP).collect() }
    }

    #[inline(always)]
    fn first_run(&self, air: &Mask, row: usize) -> usize {
        let group = &air[row - row % GROUP..row];
        usize::from(self.runs_before[row / GROUP])
            + group.iter().map(|&bits| starts(bits).count_ones() as usize).sum::<usize>()
    }

    /// The piece that holds a sample of air.
    #[inline(always)]
    pub fn at(&self, air: &Mask, row: usize, x: u32) -> u16 {
        if self.of_run.is_empty() { 0 } else { self.of_run[self.first_run(air, row) + run_at(air[row], x)] }
    }

    /// Each run of a row, with its piece.
    #[inline(always)]
    pub fn in_row(&self, air: &Mask, row: usize) -> impl Iterator<Item = (u32, u16)> {
        let labels = if self.of_run.is_empty() { &[] } else { &self.of_run[self.first_run(air, row)..] };
        runs(air[row]).enumerate().map(move |(n, run)| (run, labels.get(n).copied().unwrap_or(0)))
    }

    /// Drops the pieces that `doomed` picks, and gives their samples. The caller must clear those from `air`.
    pub fn erase(&mut self, air: &Mask, doomed: impl Fn(u16) -> bool) -> Vec<(usize, u32)> {
        let first_row = (0..)
            .zip(&self.list)
            .find(|(n, _)| doomed(*n))
            .map_or(ROWS, |(_, piece)| usize::from(piece.first / 32));
        let mut left = 0;
        for (_, piece) in (0..).zip(&mut self.list).filter(|(n, _)| doomed(*n)) {
            left += u32::from(std::mem::take(&mut piece.samples));
        }
        let mut erased = Vec::new();
        dispatch!(simd::level(), _ => {
            for row in first_row..ROWS {
                for (run, _) in self.in_row(air, row).filter(|(_, piece)| doomed(*piece)) {
                    left -= run.count_ones();
                    erased.push((row, run));
                }
                if left == 0 {
                    break;
                }
            }
        });
        self.of_run.retain(|&piece| !doomed(piece));
        for (group, before) in self.runs_before.iter_mut().enumerate() {
            *before -= erased.partition_point(|&(row, _)| row < group * GROUP) as u16;
        }
        erased
    }
}

/// The pairs of pieces that meet where chunk `high` follows chunk `low` along `axis`.
pub(super) fn contacts(low: (&Pieces, &Mask), high: (&Pieces, &Mask), axis: usize) -> Vec<(u16, u16)> {
    let reaches = |pieces: &Pieces, face: usize| pieces.list.iter().any(|piece| piece.faces >> face & 1 == 1);
    if !reaches(low.0, axis * 2 + 1) || !reaches(high.0, axis * 2) {
        return Vec::new();
    }
    let mut pairs = Vec::new();
    dispatch!(simd::level(), _ => {
        // A line of the face at a time. Air that carries on from the last line joins nothing new.
        let mut last = 0;
        for line in 0..32 {
            let (low_row, high_row) = if axis == 1 { (line * 32 + 31, line * 32) } else { (31 * 32 + line, line) };
            let both = match axis {
                0 => (0..32).fold(0, |both, y| both | (low.1[line * 32 + y] >> 31 & high.1[line * 32 + y]) << y),
                _ => low.1[low_row] & high.1[high_row],
            };
            for n in runs(both).filter(|run| run & last == 0).map(u32::trailing_zeros) {
                let across = line * 32 + n as usize;
                pairs.push(match axis {
                    0 => (low.0.at(low.1, across, 31), high.0.at(high.1, across, 0)),
                    _ => (low.0.at(low.1, low_row, n), high.0.at(high.1, high_row, n)),
                });
            }
            last = both;
        }
    });
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
