//! Floors, read from an upright line through the field.

use glam::{FloatExt, IVec3, Vec3};

use crate::{
    field::{Chunk, Voxels, decode, row_of, set_bits},
    space::{ChunkCoord, GridBox, split},
};

/// How many heights of a column are read at once: a body's worth, which vector instructions blend together.
const WINDOW: usize = 8;
/// How many of them are below the point.
const WINDOW_BELOW: i32 = 2;

/// The rise over the run of a slope in degrees.
pub(crate) fn grade_of(degrees: f32) -> f32 {
    libm::tanf(degrees.to_radians())
}

/// Whether rock that faces this way rises more steeply than `grade`, or overhangs.
#[inline(always)]
pub(super) fn is_steeper(facing: Vec3, grade: f32) -> bool {
    facing.y <= 0.0 || facing.x * facing.x + facing.z * facing.z > (grade * facing.y).powi(2)
}

/// The cells of a box, at most 31 wide and in one chunk, whose middles may have a floor: those with rock at
/// a lower corner and air at an upper one.
pub(super) fn floor_cells(voxels: &impl Voxels, cells: GridBox) -> Vec<IVec3> {
    let air = |start: IVec3| {
        let row =
            |at: IVec3| voxels.chunk(ChunkCoord::of(at)).unwrap_or(&Chunk::Rock).dense().air()[row_of(at)];
        ((u64::from(row(start + IVec3::X * 32)) << 32 | u64::from(row(start))) >> (start.x & 31)) as u32
    };
    let (mut found, span) = (Vec::new(), (1 << cells.size().x) - 1);
    for start in cells.rows() {
        let upper = air(start + IVec3::Y) | air(start + IVec3::Y + IVec3::Z);
        if upper != 0 {
            let lower = !(air(start) & air(start + IVec3::Z));
            let both = (upper | upper >> 1) & (lower | lower >> 1) & span;
            found.extend(set_bits(both).map(|x| start + IVec3::X * x as i32));
        }
    }
    found
}

/// Where rock gives way to air above it.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    /// In the field's units.
    pub height: f32,
    /// Its rise over its run, in its steepest direction.
    pub grade: f32,
}

/// The upright line through a point.
pub(crate) struct Column<'a, V> {
    voxels: &'a V,
    cell: IVec3,
    within: Vec3,
    /// The four samples round the line at each of [`WINDOW`] heights, a byte each.
    samples: [u32; WINDOW],
    /// The depth in voxels at those heights.
    depths: [f32; WINDOW],
}

impl<'a, V: Voxels> Column<'a, V> {
    #[inline(always)]
    pub fn new(voxels: &'a V, point: Vec3) -> Self {
        let (cell, within) = split(point / voxels.voxel_size());
        let samples: [u32; WINDOW] = layers(voxels, cell - IVec3::Y * WINDOW_BELOW);
        let mut depths = [0.0; WINDOW];
        for (depth, &four) in depths.iter_mut().zip(&samples) {
            *depth = blend(four, within);
        }
        Self { voxels, cell, within, samples, depths }
    }

    /// The floor under the point, no more than `below` down; or if it is in rock, the one over it, no
    /// more than `above` up.
    #[inline(always)]
    pub fn floor(&self, below: f32, above: f32) -> Option<Floor> {
        let voxel = self.voxels.voxel_size();
        let start = self.cell.y as f32 + self.within.y;
        let (lowest, highest) = (start - below / voxel, start + above / voxel);
        let mut y = self.cell.y;
        let (mut low, mut high) = (self.layer(y), self.layer(y + 1));
        let rising = f32::lerp(low.0, high.0, self.within.y) >= 0.0;
        while low.0 < 0.0 || high.0 >= 0.0 {
            if rising && ((y + 1) as f32) < highest {
                y += 1;
                (low, high) = (high, self.layer(y + 1));
            } else if !rising && y as f32 > lowest {
                y -= 1;
                (low, high) = (self.layer(y), low);
            } else {
                return None;
            }
        }
        let share = low.0 / (low.0 - high.0);
        let (lower, upper) = (unpack(low.1), unpack(high.1));
        let [a, b, c, d] = std::array::from_fn(|n| f32::lerp(lower[n], upper[n], share));
        let (east, south) = (f32::lerp(b - a, d - c, self.within.z), f32::lerp(c - a, d - b, self.within.x));
        let across = (east * east + south * south).sqrt() * (decode(1.0) - decode(0.0));
        let height = y as f32 + share;
        (lowest..=highest)
            .contains(&height)
            .then_some(Floor { height: height * voxel, grade: across / (low.0 - high.0) })
    }

    /// The depth in rock at a height. Both are in voxels.
    #[inline(always)]
    pub fn depth_at(&self, height: f32) -> f32 {
        let (cell, within) = split(Vec3::X * height);
        f32::lerp(self.layer(cell.x).0, self.layer(cell.x + 1).0, within.x)
    }

    /// The greatest depth in rock between two heights. All are in voxels.
    #[inline(always)]
    pub fn deepest(&self, bottom: f32, top: f32) -> f32 {
        let (ends, within) = split(Vec3::new(bottom, top, 0.0));
        let (mut low, mut high) = (self.layer(ends.x).0, self.layer(ends.x + 1).0);
        let mut deepest = f32::lerp(low, high, within.x);
        for y in ends.x + 1..ends.y + 1 {
            (low, high) = (high, self.layer(y + 1).0);
            deepest = deepest.max(low);
        }
        deepest.max(f32::lerp(low, high, within.y))
    }

    /// The depth in voxels at the height of a sample, and the four samples round the line there.
    #[inline(always)]
    fn layer(&self, y: i32) -> (f32, u32) {
        let index = (y - self.cell.y + WINDOW_BELOW) as usize;
        if index < WINDOW { (self.depths[index], self.samples[index]) } else { self.far_layer(y) }
    }

    #[inline(never)]
    fn far_layer(&self, y: i32) -> (f32, u32) {
        let [four] = layers(self.voxels, self.cell.with_y(y));
        (blend(four, self.within), four)
    }
}

/// The four lowest corners of `first` and of the cells over it, a byte each.
#[inline(always)]
fn layers<const N: usize>(voxels: &impl Voxels, first: IVec3) -> [u32; N] {
    let mut layers = [0; N];
    if is_in_one_chunk(first, N) {
        read_layers(voxels, first, &mut layers);
    } else {
        read_across_chunks(voxels, first, &mut layers);
    }
    layers
}

#[inline(always)]
fn is_in_one_chunk(first: IVec3, count: usize) -> bool {
    first.x & 31 != 31 && first.z & 31 != 31 && (first.y & 31) as usize + count <= 32
}

#[inline(always)]
fn read_layers(voxels: &impl Voxels, first: IVec3, layers: &mut [u32]) {
    let bytes = voxels.chunk(ChunkCoord::of(first)).unwrap_or(&Chunk::Rock).dense().bytes();
    let bytes = &bytes[row_of(first) * 32 + (first.x & 31) as usize..][..1024 + 32 * (layers.len() - 1) + 2];
    let pair = |at: usize| u32::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    for (n, four) in layers.iter_mut().enumerate() {
        *four = pair(32 * n) | pair(32 * n + 1024) << 16;
    }
}

#[inline(never)]
fn read_across_chunks(voxels: &impl Voxels, first: IVec3, layers: &mut [u32]) {
    let (lower, upper) = layers.split_at_mut((32 - (first.y & 31) as usize).min(layers.len()));
    for (first, layers) in [(first + IVec3::Y * lower.len() as i32, upper), (first, lower)] {
        if layers.is_empty() {
            continue;
        } else if is_in_one_chunk(first, layers.len()) {
            read_layers(voxels, first, layers);
            continue;
        }
        for (byte, step) in [IVec3::ZERO, IVec3::X, IVec3::Z, IVec3::new(1, 0, 1)].into_iter().enumerate() {
            let at = first + step;
            let rows = voxels.chunk(ChunkCoord::of(at)).unwrap_or(&Chunk::Rock).dense().samples();
            for (four, row) in layers.iter_mut().zip(&rows[row_of(at)..]) {
                *four |= u32::from(row[(at.x & 31) as usize]) << (8 * byte);
            }
        }
    }
}

#[inline(always)]
fn unpack(four: u32) -> [f32; 4] {
    let byte = |shift: u32| (four >> shift & 255) as i32 as f32;
    [byte(0), byte(8), byte(16), byte(24)]
}

/// The depth in voxels among four samples of one height.
#[inline(always)]
fn blend(four: u32, within: Vec3) -> f32 {
    let [a, b, c, d] = unpack(four);
    decode(f32::lerp(f32::lerp(a, b, within.x), f32::lerp(c, d, within.x), within.z))
}
