//! Heaps of blocks on the floors of caverns.

use std::f32::consts::{PI, TAU};

use caves_seed::Rng;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::dripstone::{Clearance, stays_inside};
use crate::{
    draft::Draft,
    field::{Stroke, Voxels},
    navigate::Column,
    sector::wall_points,
    space::{RoundedBox, Shape},
};

/// The narrowest and the widest of a heap's largest block, in voxels. A smaller one would be a mere lump.
const WIDTHS: (f32, f32) = (3.0, 12.0);
/// The rise over the run of the steepest floor that holds a block.
const STEEPEST: f32 = 0.6;

pub(crate) fn fallen_blocks(draft: &mut Draft) {
    let Some(settings) = draft.biome(|biome| biome.fallen_blocks) else { return };
    let (field, voxel) = (&draft.field, draft.voxel_size);
    let clearance = Clearance::new(draft, WIDTHS.1 * voxel);
    let mut blocks = Vec::new();
    for index in 0..field.chunks.len() {
        let place = field.coord(index).0 + draft.coord.0 * field.grid.sector_chunks;
        let mut rng = draft.world_seed.derive("fallen blocks", place.to_array()).rng();
        for point in wall_points(field, index, settings.density, &mut rng) {
            let width = settings.size.0.lerp(settings.size.1, rng.unit() * rng.unit());
            let size = width.clamp(WIDTHS.0 * voxel, WIDTHS.1 * voxel) / 2.0;
            let above = point.position + Vec3::Y * size;
            if has_room(draft, above, size) {
                let heap = (0..rng.within(1..=4)).map_while(|number| {
                    let aside = Vec2::from(libm::sincosf(rng.unit() * TAU)).extend(0.0).xzy();
                    let (aside, share) = if number == 0 { (Vec3::ZERO, 1.0) } else { (aside, 0.65) };
                    lying(draft, &clearance, above + aside * 1.5 * size, share * size, &mut rng)
                });
                blocks.extend(heap);
            }
        }
    }
    for block in blocks {
        draft.field.sculpt(Stroke::FILL, draft.field.reach(block.bounds()), block.distances());
    }
}

/// The half size and the rotation of a block that is about `size` metres from its middle to its sides.
pub(super) fn tumbled(size: f32, voxel: f32, rng: &mut Rng) -> (Vec3, Vec3) {
    let shape = Vec3::new(rng.between(1.0, 1.5), rng.between(0.45, 0.8), rng.between(0.7, 1.1));
    let rotation = Vec3::new(rng.between(-0.4, 0.4), rng.between(-PI, PI) / 2.0, rng.between(-0.4, 0.4));
    ((size * shape).max(Vec3::splat(voxel)), rotation)
}

/// Whether the player could still pass over a heap at `middle`, and on most sides of it.
fn has_room(draft: &Draft, middle: Vec3, size: f32) -> bool {
    let is_air = |step: Vec3| draft.field.depth(middle + step) < 0.0;
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    let aside = 2.5 * size + 2.0 * draft.player.radius;
    [0.0, 0.5, 1.0].into_iter().all(|share| is_air(Vec3::Y * share * (size + draft.player.height)))
        && sides.into_iter().filter(|&side| is_air(side * aside)).count() >= 3
}

/// A block on the floor under `above`, unless it would be in the way.
fn lying(draft: &Draft, clearance: &Clearance, above: Vec3, size: f32, rng: &mut Rng) -> Option<RoundedBox> {
    let (half_size, rotation) = tumbled(size, draft.voxel_size, rng);
    let floor = Column::new(&draft.field, above).floor(3.0 * size, 0.0).filter(|it| it.grade < STEEPEST)?;
    // Sunk deep enough that it leaves no gap beneath.
    let center = above.with_y(floor.height + 0.3 * half_size.y);
    let block = Shape::Box { center, half_size, rotation }.rounded_box();
    let (min, max) = block.bounds();
    let is_clear = stays_inside(draft, (min, max))
        && clearance.allows_cylinder(center, half_size.length(), max.y - center.y)
        && !draft.landmarks.iter().any(|landmark| landmark.is_under_water(center));
    is_clear.then_some(block)
}
