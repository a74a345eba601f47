//! Heaps of rubble: the bank under a way, and the sediment that fills a small pit. Lengths are in voxels.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{measures::Measures, site::Site};
use crate::{
    field::{BAND, Field, Voxels},
    navigate::Column,
};

/// The grade of a heap's underside, where it juts from a wall or spans a drop.
const UNDERCUT: f32 = 1.1;
/// The tallest bank, in heights of the player. Over a longer drop, a way is a ledge or a bridge.
const TALLEST_BANK: f32 = 2.4;

/// A cone of scree. Its skirt is meant to lie in the floor, and where it does not, it tapers back beneath.
#[derive(Clone, Copy)]
pub(super) struct Heap {
    pub summit: Vec3,
    /// The radius of its level top.
    pub flat: f32,
    /// The radius of its skirt.
    pub reach: f32,
    /// The height of its lowest point.
    pub bottom: f32,
}

/// The heights between which a column is rock. Beside a heap `under` is the higher, by more the further it is.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub top: f32,
    pub under: f32,
}

impl Layer {
    /// How deep in it a height lies, where its top is `upright`: the cosine of its slope.
    #[inline(always)]
    pub fn depth(&self, y: f32, upright: f32) -> f32 {
        ((self.top - y) * upright).min((y - self.under) * 0.67)
    }
}

/// A heap under each of the `floors` of a way. They stand a little proud, and the gully levels them.
pub(super) fn bank(field: &Field, site: &Site, floors: &[Vec3]) -> Vec<Heap> {
    let Measures { half_width, repose, player, .. } = site.measures;
    let (voxel, tallest) = (field.voxel_size(), TALLEST_BANK * player.height);
    let drop_at = |point: Vec3| match field.depth(point * voxel) < 0.0 {
        true => Column::new(field, point * voxel)
            .floor(tallest * voxel, 0.0)
            .map(|floor| point.y - floor.height / voxel),
        false => Some(0.0),
    };
    let heaps = floors.iter().enumerate().map(|(n, &floor)| {
        let along = floors[(n + 1).min(floors.len() - 1)] - floors[n.saturating_sub(1)];
        let (heading, run) = along.xz().normalize_and_length();
        let grade = along.y / run.max(1e-3);
        let proud = half_width * (repose * repose - grade * grade).max(0.1 * repose * repose).sqrt();
        let side = heading.perp().extend(0.0).xzy() * (half_width + 1.0);
        let drops = [floor, floor + side, floor - side].map(drop_at);
        let drop = drops.into_iter().flatten().fold(0.0, f32::max);
        let skirt = if drops.contains(&None) { 0.0 } else { (proud + drop) / repose + 2.0 };
        let reach = skirt.min(site.room_to_open_sides(floor)).max(half_width + 1.2);
        let toe = floor.y + proud - repose * reach;
        Heap {
            summit: floor + Vec3::Y * proud,
            flat: 0.0,
            reach,
            bottom: (toe - 1.0).min(floor.y - 1.5 * half_width),
        }
    });
    heaps.collect()
}

/// Replaces `layers` with what `heaps` put in the column at `point`. `lumps` roughens their flanks.
pub(super) fn layers(
    heaps: &[Heap],
    point: Vec2,
    repose: f32,
    lumps: impl Fn() -> f32,
    layers: &mut Vec<Layer>,
) {
    layers.clear();
    let (mut last_summit, mut lump) = (f32::MAX, None);
    for heap in heaps {
        let squared = heap.summit.xz().distance_squared(point);
        if squared > (heap.reach + BAND) * (heap.reach + BAND) {
            continue;
        }
        let (aside, lump) = (squared.sqrt(), *lump.get_or_insert_with(&lumps));
        let toe = heap.summit.y - repose * (heap.reach - heap.flat);
        let down = (aside - heap.flat).max(0.0);
        let top = heap.summit.y - repose * down + lump * (0.3 * down).min(1.0);
        let under = (toe - UNDERCUT * (heap.reach - aside)).max(heap.bottom.min(toe)) + 2.0 * lump;
        // Heaps that follow each other are one mass. The turns of a spiral are not.
        match layers.last_mut().filter(|_| (heap.summit.y - last_summit).abs() < 3.0) {
            Some(layer) => *layer = Layer { top: layer.top.max(top), under: layer.under.min(under) },
            None => layers.push(Layer { top, under }),
        }
        last_summit = heap.summit.y;
    }
}
