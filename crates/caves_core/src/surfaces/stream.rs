//! Liquid on its way from a hole or a spring to where it gathers.

use std::f32::consts::{PI, TAU};

use glam::{IVec3, Vec3};

use super::LiquidMesh;
use crate::{edit::cubic_metres, liquid::TICKS_PER_SECOND, recipe::LiquidId, sector::Route, store::Store};

/// How fast a stream of water is drawn to run, in metres a second. With its rate, that gives its girth.
const SPEED: f32 = 5.0;
/// Vertices round a stream.
const SIDES: u32 = 8;

/// Liquid that ran through dry air in the last tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stream {
    /// What it is of.
    pub liquid: LiquidId,
    /// Its source, and then each place where it lands or goes over an edge. In metres.
    pub course: Vec<Vec3>,
    /// How much it carries.
    pub m3_per_second: f32,
    /// How wide it is drawn, in metres from its middle.
    pub radius: f32,
    /// How fast it is drawn to run, in metres a second.
    pub speed: f32,
}

pub(crate) fn streams(store: &Store) -> impl Iterator<Item = Stream> {
    let (grid, liquids) = (store.grid, &store.liquids);
    let spills = liquids.passed.iter().filter(|it| !it.outlet.is_shared_face);
    let spills = spills.map(|it| (it.liquid, Some(it.outlet.middle), &it.outlet.stream.course, it.units));
    let springs = liquids.springs.iter().filter(|spring| spring.is_running);
    let springs = springs.filter_map(|it| Some((it.liquid, None, &it.stream.as_ref()?.0.course, it.rate)));
    spills.chain(springs).map(move |(liquid, mouth, course, units): (_, _, &Vec<IVec3>, _)| {
        let m3_per_second = cubic_metres(grid, units * i64::from(TICKS_PER_SECOND)) as f32;
        let speed = SPEED * store.generator.liquids()[usize::from(liquid.0)].flow.sqrt();
        // It ends a sample further down, inside whatever it lands in.
        let end = course.last().map(|end| end - IVec3::Y);
        let samples = course.iter().copied().chain(end).map(|sample| sample.as_vec3());
        let mut course: Vec<Vec3> = mouth.into_iter().chain(samples).map(|at| at * grid.voxel_size).collect();
        course.dedup();
        let radius =
            (m3_per_second / (PI * speed)).sqrt().clamp(0.1 * grid.voxel_size, 4.0 * grid.voxel_size);
        Stream { liquid, course, m3_per_second, radius, speed }
    })
}

impl Stream {
    /// A tube along its course.
    pub fn mesh(&self) -> LiquidMesh {
        let mut mesh = LiquidMesh::at(self.course.first().copied().unwrap_or_default());
        let line: Vec<Vec3> = self.course.iter().map(|point| point - mesh.origin).collect();
        let line = rounded(&line, (0.7 * self.radius).max(0.2));
        let mut side = Vec3::X;
        for (ring, &center) in line.iter().enumerate() {
            let along = (line[(ring + 1).min(line.len() - 1)] - line[ring.saturating_sub(1)])
                .normalize_or(Vec3::NEG_Y);
            // A stream that runs along a floor lies flat on it.
            let level = Vec3::Y.cross(along).try_normalize().filter(|_| along.y.abs() < 0.9);
            let next = level
                .unwrap_or(side.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector()));
            side = if next.dot(side) < 0.0 { -next } else { next };
            let (across, flat) = (along.cross(side), 1.0 - 0.45 * (1.0 - along.y.abs()));
            for corner in 0..SIDES {
                let (sin, cos) = libm::sincosf(corner as f32 * TAU / SIDES as f32);
                let out = side * cos / flat + across * sin * flat;
                let normal = (side * cos * flat + across * sin / flat).normalize();
                let own = mesh.push(center + out * self.radius, normal, self.radius, along * self.speed);
                if ring > 0 {
                    let next = own - corner + (corner + 1) % SIDES;
                    mesh.quad([own - SIDES, next - SIDES, next, own]);
                }
            }
        }
        mesh
    }
}

/// Points along a line, about `gap` metres apart, with its bends made wider than that.
fn rounded(line: &[Vec3], gap: f32) -> Vec<Vec3> {
    let mut points: Vec<Vec3> = Route::steps(line, gap).collect();
    points.dedup_by(|next, last| next.distance(*last) < gap / 2.0);
    for _ in 0..5 {
        let eased: Vec<Vec3> =
            points.windows(3).map(|three| (three[0] + three[2]) / 4.0 + three[1] / 2.0).collect();
        points.iter_mut().skip(1).zip(eased).for_each(|(point, eased)| *point = eased);
    }
    points
}
