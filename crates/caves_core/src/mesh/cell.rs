//! The triangles of one cell, for queries that must agree with what is drawn. Positions are in voxels from
//! the cell's lowest corner.

use std::sync::LazyLock;

use glam::{IVec3, Vec3};

use super::{
    cases::{self, Edge},
    vertices::wall_share,
};
use crate::{
    field::{SOLID, Voxels},
    space::{GridBox, split},
};

/// How far outside a triangle a line may pass and still cross it, as a share of its size. Without it,
/// rounding would let a line slip between two triangles.
const OVERLAP: f32 = 1e-4;

static TRIANGLES: LazyLock<[Vec<[Edge; 3]>; 256]> =
    LazyLock::new(|| std::array::from_fn(|case| cases::triangles(case as u8)));

/// Whether `position`, in metres, is behind the triangles.
pub(crate) fn is_rock(voxels: &impl Voxels, position: Vec3) -> bool {
    let (cell, within) = split(position / voxels.voxel_size());
    Cell::read(voxels, cell).is_rock_at(within)
}

/// Whether a triangle comes within `reach` of `position`, both in metres. It suits a reach under a voxel.
pub(crate) fn has_wall_within(voxels: &impl Voxels, position: Vec3, reach: f32) -> bool {
    let (point, reach) = (position / voxels.voxel_size(), reach / voxels.voxel_size());
    GridBox { min: split(point - reach).0, max: split(point + reach).0 }.iter().any(|cell| {
        let within = point - cell.as_vec3();
        Cell::read(voxels, cell)
            .triangles()
            .any(|triangle| triangle.nearest(within).distance(within) <= reach)
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    corners: [u8; 8],
    /// A bit for each corner that is air.
    case: u8,
}

impl Cell {
    #[inline(always)]
    pub fn read(voxels: &impl Voxels, cell: IVec3) -> Self {
        let corners = voxels.corners(cell);
        let case = corners.iter().rev().fold(0, |case, &sample| case << 1 | u8::from(sample < SOLID));
        Self { corners, case }
    }

    #[inline(always)]
    pub fn is_all_rock(self) -> bool {
        self.case == 0
    }

    #[inline(always)]
    pub fn triangles(self) -> impl Iterator<Item = Triangle> {
        let vertex = move |(low, high): Edge| {
            let sample = |corner: u8| i32::from(self.corners[usize::from(corner & 7)]);
            corner(low) + corner(low ^ high) * wall_share(sample(low), sample(high))
        };
        TRIANGLES[usize::from(self.case)]
            .iter()
            .map(move |&[a, b, c]| Triangle([vertex(a), vertex(b), vertex(c)]))
    }

    /// Whether its samples rise nowhere more steeply than `grade`, which is quicker to tell than whether
    /// its triangles do.
    #[inline(always)]
    pub fn is_gentler_than(self, grade: f32) -> bool {
        let [a, b, c, d, e, f, g, h] = self.corners.map(i32::from);
        let most = |changes: [i32; 4]| changes.map(i32::abs).into_iter().fold(0, i32::max);
        let (east, south) = (most([b - a, d - c, f - e, h - g]), most([e - a, f - b, g - c, h - d]));
        let up = (a - c).min(b - d).min(e - g).min(f - h);
        up > 0 && (east * east + south * south) as f32 <= (grade * up as f32).powi(2)
    }

    /// Whether a point of it is behind its triangles.
    pub fn is_rock_at(self, point: Vec3) -> bool {
        if self.case == 0 || self.case == u8::MAX {
            return self.case == 0;
        }
        // On one of the cell's edges or faces, the line below would run through vertices.
        let inset = Vec3::new(2e-4, 3e-4, 4e-4);
        let point = point.clamp(inset, 1.0 - inset);
        let nearest = point.cmpge(Vec3::splat(0.5)).bitmask() as u8;
        let line = corner(nearest) - point;
        let crossings = self.triangles().filter_map(|triangle| {
            let share = triangle.crossing(point, line).filter(|&share| share >= 0.0)?;
            Some((share, triangle.facing().dot(line) > 0.0))
        });
        let first = crossings.min_by(|a, b| a.0.total_cmp(&b.0));
        first.map_or(self.case >> nearest & 1 == 0, |(_, is_leaving_rock)| is_leaving_rock)
    }
}

#[inline(always)]
fn corner(number: u8) -> Vec3 {
    Vec3::new(f32::from(number & 1), f32::from(number >> 1 & 1), f32::from(number >> 2 & 1))
}

/// Wound anticlockwise, seen from the air.
#[derive(Clone, Copy)]
pub(crate) struct Triangle([Vec3; 3]);

impl Triangle {
    /// Towards the air, and as long as twice its area.
    #[inline(always)]
    pub fn facing(self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    /// How many times `direction` from `origin` a line crosses it, by Möller and Trumbore's method.
    #[inline(always)]
    pub fn crossing(self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let [a, b, c] = self.0;
        let (facing, turn) = (self.facing(), (origin - a).cross(direction));
        let scale = -1.0 / facing.dot(direction);
        let (u, v) = ((c - a).dot(turn) * scale, -(b - a).dot(turn) * scale);
        (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP).then(|| (origin - a).dot(facing) * scale)
    }

    /// Its nearest point to `point`.
    pub fn nearest(self, point: Vec3) -> Vec3 {
        let (facing, [a, b, c]) = (self.facing(), self.0);
        let passed = [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter(|&(from, to)| (to - from).cross(point - from).dot(facing) < 0.0);
        let on_sides = passed.map(|(from, to)| {
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
        });
        let on_side = on_sides.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        on_side.unwrap_or_else(|| point - (point - a).project_onto(facing))
    }
}
