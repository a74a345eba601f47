//! The room that routes, anchors, portals and finished ways need. Lengths are in voxels.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::measures::{BED, Measures};
use crate::{draft::Draft, field::BAND, navigate::Column, sector::Route};

/// Columns along the side of a bucket.
const BUCKET: f32 = 8.0;
/// How far beyond its radius scree keeps from a lane, at the most.
const SLUMP: f32 = 1.5;

/// A straight stretch of air that no rock may be added to.
#[derive(Clone, Copy)]
struct Lane {
    /// The ends of its floor.
    ends: [Vec3; 2],
    radius: f32,
    height: f32,
    /// Whether it is walked on, so that the rock beneath must stay too.
    has_bed: bool,
}

/// A lane as one column sees it.
#[derive(Clone, Copy)]
pub(super) struct Passing {
    /// From its middle.
    pub aside: f32,
    pub floor: f32,
    pub radius: f32,
    pub height: f32,
    pub has_bed: bool,
}

impl Passing {
    /// The distance from a height of the column to the lane's air. Negative inside.
    #[inline(always)]
    pub fn air_distance(&self, y: f32) -> f32 {
        // It is shaped as scree would slump round it: wider with height, under a vault.
        let (above, spring) = (y - self.floor, (self.height - self.radius).max(0.0));
        let bank = 0.85 * (self.aside - self.radius) - 0.53 * above;
        let vault = Vec2::new(self.aside, (above - spring).max(0.0)).length() - self.radius - SLUMP;
        bank.max(vault).max(-above)
    }

    /// The distance from a height of the column to the lane's bed. Negative inside.
    #[inline(always)]
    pub fn bed_distance(&self, y: f32) -> f32 {
        let distance = (self.aside - self.radius).max(y - self.floor).max(self.floor - BED - y);
        if self.has_bed { distance } else { f32::MAX }
    }
}

#[derive(Clone)]
pub(super) struct Lanes {
    count: IVec2,
    buckets: Vec<Vec<Lane>>,
    measures: Measures,
}

impl Lanes {
    pub fn new(draft: &Draft, measures: Measures) -> Self {
        let count = draft.field.sample_box().size().xz() / BUCKET as i32;
        let buckets = vec![Vec::new(); count.element_product() as usize];
        let mut lanes = Self { count, buckets, measures };
        let (voxel, player) = (draft.voxel_size, measures.player);
        let mut add_line = |middles: &[Vec3], is_walked: bool, radius: f32| {
            let drop =
                if is_walked { draft.gauge.rise / voxel } else { radius.max(player.height / 2.0 + 0.5) };
            let floors = Route::steps(middles, 4.0 * voxel).map(|middle| middle / voxel - Vec3::Y * drop);
            let height = if is_walked { measures.headroom } else { 2.0 * drop };
            for leg in floors.collect::<Vec<_>>().windows(2) {
                lanes.add(Lane { ends: [leg[0], leg[1]], radius, height, has_bed: is_walked });
            }
        };
        draft.routes.iter().for_each(|route| add_line(&route.points, draft.walkable, player.radius + 1.0));
        for portal in &draft.portals {
            let is_walked = draft.is_walkway(portal);
            add_line(
                &portal.path,
                is_walked,
                if is_walked { player.radius + 1.0 } else { portal.radius / voxel },
            );
        }
        for anchor in &draft.anchors {
            let floor = Column::new(&draft.field, anchor.position).floor(anchor.radius, 0.0);
            let floor = floor.map_or(anchor.position.y - anchor.radius, |floor| floor.height);
            let (radius, height) =
                (anchor.radius / voxel, (anchor.position.y + anchor.radius - floor) / voxel);
            lanes.add(Lane {
                ends: [anchor.position.with_y(floor) / voxel; 2],
                radius,
                height,
                has_bed: false,
            });
        }
        lanes
    }

    pub fn add_way(&mut self, floors: &[Vec3]) {
        let (radius, height) = (self.measures.player.radius + 0.8, self.measures.headroom);
        floors
            .windows(2)
            .for_each(|leg| self.add(Lane { ends: [leg[0], leg[1]], radius, height, has_bed: true }));
    }

    fn add(&mut self, lane: Lane) {
        let ([a, b], reach) = (lane.ends.map(Vec3::xz), lane.radius + self.margin());
        let (min, max) = (self.bucket(a.min(b) - reach), self.bucket(a.max(b) + reach));
        for z in min.y..=max.y {
            (min.x..=max.x).for_each(|x| self.buckets[(z * self.count.x + x) as usize].push(lane));
        }
    }

    /// How far beyond its radius a lane is seen from.
    fn margin(&self) -> f32 {
        (SLUMP + BAND).max(self.measures.half_width)
    }

    fn bucket(&self, point: Vec2) -> IVec2 {
        (point / BUCKET).as_ivec2().clamp(IVec2::ZERO, self.count - 1)
    }

    /// Whether a way with its floor at `floor` misses every lane, or meets it level. It uses `passing` to work in.
    pub fn allow(&self, floor: Vec3, passing: &mut Vec<Passing>) -> bool {
        let Measures { headroom, grade, player, .. } = self.measures;
        self.near(floor.xz(), passing);
        passing.iter().all(|lane| {
            let (over, slack) = (floor.y - lane.floor, 0.35 + 0.8 * grade * lane.aside);
            lane.aside > lane.radius + player.radius + 0.8
                || over >= lane.height + BED + 0.5
                || over <= slack && (!lane.has_bed || over >= -slack || over <= -headroom - BED)
        })
    }

    /// Replaces `found` with the lanes near the column at `point`. Of the stretches of one, it has the nearest.
    pub fn near(&self, point: Vec2, found: &mut Vec<Passing>) {
        found.clear();
        let bucket = self.bucket(point);
        for &Lane { ends: [start, end], radius, height, has_bed } in
            &self.buckets[(bucket.y * self.count.x + bucket.x) as usize]
        {
            let run = (end - start).xz();
            let nearest = start
                .lerp(end, ((point - start.xz()).dot(run) / run.length_squared().max(1e-6)).clamp(0.0, 1.0));
            let new =
                Passing { aside: nearest.xz().distance(point), floor: nearest.y, radius, height, has_bed };
            if new.aside > radius + self.margin() {
                continue;
            }
            // One that is not walked may be upright, so each of its stretches counts.
            let is_same = |old: &&mut Passing| {
                has_bed && old.has_bed && old.radius == radius && (old.floor - new.floor).abs() < height
            };
            match found.iter_mut().find(is_same) {
                Some(old) if new.aside < old.aside => *old = new,
                Some(_) => {}
                None => found.push(new),
            }
        }
    }
}
