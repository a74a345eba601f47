//! Questions about a cave that need no physics engine.

use std::collections::BTreeSet;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{CaveWorld, opening::Part};
use crate::{
    SectorCoord,
    field::{BAND, Chunk, Voxels, bit_span, decode, row_of, set_bits},
};

/// The furthest that [`CaveWorld::distance_to_wall`] looks, in voxels.
const MAX_WALL_SEARCH: f32 = 128.0;

/// Names a region by one of its samples. It holds until the region is reshaped, or more of it is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegionId(pub IVec3);

/// A 6-connected body of air, over all the sectors that are loaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// Equal for two points exactly if air joins them.
    pub id: RegionId,
    /// Whether it is drawn, with colliders and veins. A closed region is sealed in the rock.
    pub open: bool,
    /// In cubic metres.
    pub volume_m3: f32,
}

/// Where a ray met rock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// In metres.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
}

impl CaveWorld {
    /// Whether `position` is in rock. The air of a sealed cave is not, nor is space outside the cave.
    pub fn is_solid(&self, position: Vec3) -> bool {
        let (min, max) = self.corners_of_cave();
        position.clamp(min, max) == position && self.depth(position) >= 0.0
    }

    /// The lowest and highest samples that the cave has, in metres.
    fn corners_of_cave(&self) -> (Vec3, Vec3) {
        let (sectors, samples) =
            (self.generator.sectors(), |sector| self.grid.samples_of(SectorCoord(sector)));
        (self.grid.position(samples(sectors.min).min), self.grid.position(samples(sectors.max).max))
    }

    /// Whether `position` is in rock that cannot be dug.
    pub fn is_protected(&self, position: Vec3) -> bool {
        let sector = self.sector(self.grid.sector_at(position));
        sector.is_some_and(|sector| sector.bounds.distance(position - sector.origin()) <= 0.0)
    }

    /// The region at `position`, unless it is in rock.
    pub fn region_at(&self, position: Vec3) -> Option<Region> {
        Some(self.describe(&self.whole_region(self.part_at(self.air_sample(position)?)?)))
    }

    pub(super) fn describe(&self, parts: &BTreeSet<Part>) -> Region {
        let first = *parts.first().expect("a region has a part");
        let samples: u64 = parts.iter().map(|&part| u64::from(self.body(part).samples)).sum();
        let voxel = self.grid.voxel_size;
        Region {
            id: RegionId(self.body(first).first + self.sectors[&first.0].offset()),
            open: self.body(first).open,
            volume_m3: samples as f32 * voxel * voxel * voxel,
        }
    }

    /// The first rock along a ray within `max_distance` metres. A ray that starts in rock hits at once.
    /// Space outside the cave is empty.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<Hit> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite() && max_distance >= 0.0)?;
        let depth_at = |distance: f32| self.depth(origin + direction * distance);
        let (enter, leave) = self.span_inside(origin, direction)?;
        let max_distance = Some(max_distance.min(leave)).filter(|&end| enter <= end)?;
        let (mut clear, mut distance) = (enter, enter);
        loop {
            let depth = depth_at(distance);
            if depth >= 0.0 {
                break;
            } else if distance >= max_distance {
                return None;
            }
            // Samples are only roughly distances, so steps fall short of them.
            (clear, distance) = (
                distance,
                (distance + (-0.7 * depth).max(0.2 * self.grid.voxel_size))
                    .max(distance.next_up())
                    .min(max_distance),
            );
        }
        for _ in 0..10 {
            let middle = clear.midpoint(distance);
            *(if depth_at(middle) >= 0.0 { &mut distance } else { &mut clear }) = middle;
        }
        let position = origin + direction * distance;
        Some(Hit { position, normal: self.normal(position).normalize_or(-direction), distance })
    }

    /// The distances between which a ray is among the cave's samples.
    fn span_inside(&self, origin: Vec3, direction: Vec3) -> Option<(f32, f32)> {
        let ((min, max), inset) = (self.corners_of_cave(), 0.02 * self.grid.voxel_size);
        let (min, max) = (min + inset, max - inset);
        (0..3).try_fold((0.0, f32::MAX), |(enter, leave): (f32, f32), axis| {
            if direction[axis] == 0.0 {
                return (min[axis]..=max[axis]).contains(&origin[axis]).then_some((enter, leave));
            }
            let [a, b] = [min, max].map(|corner| (corner[axis] - origin[axis]) / direction[axis]);
            Some((enter.max(a.min(b)), leave.min(a.max(b))))
        })
    }

    /// The distance to the nearest wall in metres, negative in rock. It looks no further than `limit`,
    /// or 128 voxels, and gives that if it finds none.
    pub fn distance_to_wall(&self, position: Vec3, limit: f32) -> f32 {
        let voxel = self.grid.voxel_size;
        let limit = limit.max(0.0).min(MAX_WALL_SEARCH * voxel);
        let depth = self.depth(position);
        // Even near a wall the sample cannot be trusted: it may remember one that has been dug through.
        let (mut reach, mut distance) = (voxel, f32::MAX);
        while distance > reach && reach < limit.max(BAND * voxel) {
            reach *= 2.0;
            distance = self.nearest_other_side(position, reach.min(limit) + voxel, depth < 0.0);
        }
        if depth.abs() < voxel && distance - depth.abs() < 0.5 * voxel {
            distance = depth.abs();
        }
        distance.max(0.0).min(limit).copysign(-depth)
    }

    fn nearest_other_side(&self, position: Vec3, reach: f32, from_air: bool) -> f32 {
        let samples = self.grid.samples_around(position - reach, position + reach);
        let (mut nearest, mut best) = (f32::MAX, f32::MAX);
        for coord in samples.chunks() {
            let dense = self.chunk(coord).unwrap_or(&Chunk::Rock).dense();
            let part = samples.overlap(coord.samples());
            let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
            for start in part.rows() {
                let row = row_of(start);
                let other_side = (if from_air { !dense.air[row] } else { dense.air[row] }) & span;
                if other_side == 0
                    || self.grid.position(start).with_x(position.x).distance(position)
                        > nearest + self.grid.voxel_size
                {
                    continue;
                }
                for x in set_bits(other_side) {
                    let gap = self.grid.position(start.with_x((start.x & !31) + x as i32)).distance(position);
                    let beyond_wall = decode(dense.samples[row][x as usize].into()).abs();
                    nearest = nearest.min(gap);
                    // A sample's own depth says how far short of it the wall lies, if it is next to the wall.
                    best = best
                        .min(gap - if beyond_wall <= 1.0 { beyond_wall * self.grid.voxel_size } else { 0.0 });
                }
            }
        }
        best
    }
}
