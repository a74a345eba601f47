//! Carves beds for lakes in the caverns' floors, with shores gentle enough to walk out by.

use std::f32::consts::TAU;

use caves_seed::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::rules::Rules;
use crate::{
    draft::{Draft, LakeBed},
    field::Voxels,
    navigate::grade_of,
    recipe::Lakes,
    space::{GridBox, direction},
};

/// How many places are tried for each bed.
const TRIES: usize = 160;
/// How far the outline strays from a circle, as a share of the radius.
const WOBBLE: f32 = 0.16;
/// How far the shore runs on above the water, as a share of the radius.
const SHORE: f32 = 0.2;
/// The thickness of the rock that must hold it, in voxels.
const LINING: f32 = 2.0;

/// A bowl under a dome. Lengths are metres.
#[derive(Clone, Copy)]
struct Bowl {
    /// The middle of its surface.
    center: Vec3,
    radius: f32,
    depth: f32,
    headroom: f32,
    /// The directions of the outline's two and three lobes.
    lobes: [Vec2; 2],
}

pub(crate) fn lake_beds(draft: &mut Draft) {
    let rules = Rules::of(draft);
    if rules.list.iter().all(|rule| rule.lakes.beds == 0) {
        return;
    }
    let ways: Vec<Vec3> = draft.routes.iter().flat_map(|route| route.every(3.0 * draft.voxel_size)).collect();
    let places: Vec<Vec3> =
        ways.into_iter().chain(draft.anchors.iter().map(|anchor| anchor.position)).collect();
    let (mut rng, mut made) = (draft.seed().derive("lake beds", []).rng(), Vec::<Bowl>::new());
    for (number, rule) in rules.list.iter().enumerate() {
        for _ in 0..rule.lakes.beds {
            let tries = (0..TRIES).filter_map(|_| Bowl::near(draft, &rule.lakes, &places, &mut rng));
            let free = tries.filter(|(bowl, _)| {
                !places.iter().any(|&at| bowl.undermines(at, draft.player.height))
                    && made.iter().all(|it| !it.meets(bowl))
                    && rules.holds(rule, bowl.center)
            });
            let costs = free.map(|(bowl, viewer)| (bowl.cost(draft, viewer), bowl));
            let Some((_, bowl)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            bowl.carve(draft);
            let (grid, surface) = (draft.field.grid, bowl.center + draft.voxel_size / 2.0);
            let out = Vec3::new(0.3, 0.0, 0.3) * bowl.radius;
            let core = GridBox {
                min: grid.cell(surface - out - Vec3::Y * bowl.depth),
                max: grid.cell(surface + out),
            };
            draft.lake_beds.push(LakeBed { rule: number, core });
            made.push(bowl);
        }
    }
}

impl Bowl {
    /// A bowl at about the height of the floor under one of `places`, and off to its side. It gives that place too.
    fn near(draft: &Draft, lakes: &Lakes, places: &[Vec3], rng: &mut Rng) -> Option<(Self, Vec3)> {
        let (size, voxel) = (draft.field.grid.sector_size(), draft.voxel_size);
        let radius = lakes.bed_radius.min(size.xz().min_element() / 4.0).clamp(2.0 * voxel, 64.0 * voxel);
        let viewer = *places.get(rng.below(places.len()))?;
        let aside = direction(rng.between(0.0, TAU)) * radius * rng.between(1.3, 2.2);
        let floor = (0..64)
            .map(|down| viewer.y - down as f32 * voxel)
            .find(|&y| draft.depth(viewer.with_y(y)) > 0.0)?;
        let level = ((floor / voxel).floor() - rng.below(4) as f32) * voxel;
        let center = Vec3::new(viewer.x + aside.x, level, viewer.z + aside.y);
        // Its sides are steepest at the shore, at twice its depth over its radius.
        let depth = lakes.deepest.min(0.28 * radius * grade_of(draft.player.max_slope));
        let lobes = [(); 2].map(|()| direction(rng.between(0.0, TAU)));
        let bowl = Self { center, radius, depth, headroom: draft.player.height + 0.25 * radius, lobes };
        let is_in_range = (lakes.depth.0..=lakes.depth.1).contains(&((depth - level) / size.y));
        // The next sector knows nothing of it, so it must keep off the face between.
        let (min, max) = bowl.corners(voxel);
        let inset = |face: usize| draft.bounds.inset(face, [min, max][face % 2][face / 2]);
        let is_inside = (0..6).all(|face| !draft.bounds.neighbors[face] || inset(face) > 2.0 * voxel);
        (is_in_range && is_inside && depth >= 2.0 * voxel && draft.room(center - Vec3::Y * depth / 2.0) > 0.0)
            .then_some((bowl, viewer))
    }

    /// The lowest and highest corners of all that it changes.
    fn corners(&self, voxel: f32) -> (Vec3, Vec3) {
        let out = Vec3::new(1.0, 0.0, 1.0) * self.radius * (1.0 + SHORE) * (1.0 + WOBBLE);
        (
            self.center - out - Vec3::Y * (self.depth + LINING * voxel),
            self.center + out + Vec3::Y * self.headroom,
        )
    }

    /// How far out `position` lies: 1 at the water's edge.
    fn reach(&self, position: Vec3) -> f32 {
        let (way, distance) = (position - self.center).xz().normalize_and_length();
        let twice = way.rotate(way);
        let swell = 0.6 * twice.dot(self.lobes[0]) + 0.4 * twice.rotate(way).dot(self.lobes[1]);
        distance / (self.radius * (1.0 + WOBBLE * swell))
    }

    /// How far `position`, which is this far out, lies above the bed.
    fn over_bed(&self, position: Vec3, reach: f32) -> f32 {
        position.y - self.center.y - self.depth * (reach * reach - 1.0)
    }

    /// Whether it would cut the floor from under a player at `position`, or drown or wall in one beneath it.
    fn undermines(&self, position: Vec3, height: f32) -> bool {
        let rise = position.y - self.center.y;
        (-self.depth - 2.0 * height..self.headroom + height).contains(&rise)
            && self.reach(position) < 1.1 + SHORE
    }

    fn meets(&self, other: &Self) -> bool {
        let gap = self.center - other.center;
        gap.xz().length() < (self.radius + other.radius) * (1.0 + WOBBLE + SHORE)
            && gap.y.abs() < self.headroom.max(other.headroom) + 2.0 * self.depth.max(other.depth)
    }

    /// How much has to be built or dug for it to hold water, lie in the open, and be seen from `viewer`.
    fn cost(&self, draft: &Draft, viewer: Vec3) -> f32 {
        let (voxel, mut cost) = (draft.voxel_size, 0.0);
        for (spoke, reach) in (0..12).flat_map(|spoke| [0.4, 0.8, 1.1].map(|reach| (spoke, reach))) {
            let out = direction(spoke as f32 * TAU / 12.0) * self.radius * reach;
            let at = self.center + Vec3::new(out.x, 0.0, out.y);
            let bed = at + Vec3::Y * self.depth * (reach * reach - 1.0f32).min(0.0);
            cost += 2.0 * f32::from(draft.depth(bed - Vec3::Y * voxel) < 0.0);
            cost += 4.0 * f32::from(draft.room(bed) < 0.0);
            cost += f32::from(draft.depth(at + Vec3::Y * self.headroom * 0.7) > 0.0);
        }
        let sight =
            (1..8).map(|step| viewer.lerp(self.center + Vec3::Y * self.headroom / 2.0, step as f32 / 12.0));
        cost + 6.0 * sight.filter(|&at| draft.field.depth(at) > 0.0).count() as f32
    }

    fn carve(&self, draft: &mut Draft) {
        let (voxel, outermost) = (draft.voxel_size, 1.0 + SHORE);
        let (min, max) = self.corners(voxel);
        draft.fill_with((min, max.with_y(self.center.y + voxel)), |at| {
            let reach = self.reach(at);
            let beneath = -self.over_bed(at, reach.min(1.0)) - LINING * voxel;
            beneath.max(at.y - self.center.y - 0.6 * voxel).max((reach - outermost) * self.radius)
        });
        draft.carve_with((min, max), |at| {
            let reach = self.reach(at);
            let dome = self.headroom * (1.0 - 0.6 * reach * reach / (outermost * outermost));
            (-self.over_bed(at, reach))
                .max(at.y - self.center.y - dome)
                .max((reach - outermost) * self.radius)
        });
    }
}
