//! The shortest way out of rock for a body. Positions are metres in the cave's frame.

use bevy::prelude::*;
use caves_core::{CaveWorld, GridBox};

/// How far behind a wall a point must be to count as buried, in voxels. A contact is never so deep.
const BURIED: f32 = 0.25;
/// How far round itself a buried body looks for room, in voxels.
const FURTHEST: f32 = 64.0;
/// How many times as far a body will rise as it will move any other way.
const RISE: f32 = 2.0;
/// The most places in open air that are tried, which bounds the time spent on a body that fits nowhere.
const TRIES: usize = 256;

/// Whether a point is too deep in rock for a contact to push it out.
pub(super) fn is_buried(world: &CaveWorld, point: Vec3) -> bool {
    let voxel = world.grid().voxel_size;
    world.is_solid(point) && world.distance_to_wall(point, voxel) < -BURIED * voxel
}

/// A body that overlaps rock.
pub(super) struct Stuck {
    pub center: Vec3,
    /// The radius of a ball that holds it.
    pub radius: f32,
    /// The unit direction against its gravity.
    pub up: Vec3,
    /// Whether it cannot stay where it is, however far away the nearest room may be.
    pub is_buried: bool,
    /// Whether it came from outside the cave, and so may go back there.
    pub is_from_outside: bool,
}

impl Stuck {
    /// Where its centre should go. `fits` says whether it is clear of rock with its centre at a point.
    pub fn way_out(&self, world: &CaveWorld, fits: impl Fn(Vec3) -> bool) -> Option<Vec3> {
        let voxel = world.grid().voxel_size;
        if !self.is_buried {
            return self.room_near(world, self.center, 2.0 * (self.radius + voxel), &fits);
        }
        let furthest = self.radius + FURTHEST * voxel;
        self.room_near(world, self.center, furthest, &fits).or_else(|| {
            let entrance = world.entrance()?;
            self.room_near(world, entrance, furthest, &fits).or(Some(entrance))
        })
    }

    fn room_near(
        &self,
        world: &CaveWorld,
        from: Vec3,
        furthest: f32,
        fits: &impl Fn(Vec3) -> bool,
    ) -> Option<Vec3> {
        let is_sealed_in = world.region_at(from).is_some_and(|region| !region.open);
        let is_allowed = |point: Vec3| {
            !world.is_solid(point)
                && world.region_at(point).map_or(self.is_from_outside, |region| region.open || is_sealed_in)
        };
        let turn = Quat::from_rotation_arc(Vec3::Y, self.up);
        let mut steps: Vec<IVec3> = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter().collect();
        steps.retain(|&step| step != IVec3::ZERO);
        steps.sort_by_key(|step| (-step.y, step.length_squared()));
        let heading =
            |step: IVec3| turn * step.as_vec3().normalize() * if step == IVec3::Y { RISE } else { 1.0 };

        // Shells are close together near the body, and spread out with distance.
        let gap = |distance: f32| (0.15 * distance).max(0.25 * world.grid().voxel_size);
        let shells = std::iter::successors(Some(0.0), |&inner| Some(inner + gap(inner)));
        let spans = shells.take_while(|&inner| inner < furthest).flat_map(|inner| {
            steps
                .iter()
                .map(move |&step| [inner, inner + gap(inner)].map(|along| from + heading(step) * along))
        });
        let [mut blocked, mut clear] =
            spans.filter(|&[_, outer]| is_allowed(outer)).take(TRIES).find(|&[_, outer]| fits(outer))?;
        for _ in 0..5 {
            let middle = blocked.midpoint(clear);
            *(if is_allowed(middle) && fits(middle) { &mut clear } else { &mut blocked }) = middle;
        }
        Some(clear)
    }
}
