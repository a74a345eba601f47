//! Waisted pillars that hold up a floor. Each lies on a line of samples, so it is joined however thin it is.

use glam::{IVec3, Vec3};

use super::Rock;
use crate::{
    draft::Draft,
    field::{BAND, SOLID, Voxels},
    space::{FACE_STEPS, GridBox},
    stages::dripstone::Clearance,
};

/// What a voxel of length counts for, towards each face. A pillar beneath looks best.
const AVERSION: [i32; 6] = [6, 6, 1, 12, 6, 6];
/// The least distance between two struts, in voxels.
const SPACING: i32 = 16;
/// The radius at the waist and the greatest at an end, in voxels.
const WAIST: f32 = 1.0;
const FOOT: f32 = 3.0;

#[derive(Clone, Copy)]
struct Strut {
    /// On the piece that hangs.
    from: IVec3,
    face: usize,
    /// The steps from there to rock that is held.
    length: i32,
}

/// Joins what it can of the `hanging` samples to pieces that are `held`, and gives a box round each strut.
pub(super) fn raise(draft: &mut Draft, rock: &Rock, held: &[bool], hanging: &[IVec3]) -> Vec<GridBox> {
    let lines = hanging.iter().flat_map(|&from| (0..6).map(move |face| (from, face)));
    let mut offers: Vec<Strut> = lines
        .filter_map(|(from, face)| {
            let at = |steps: i32| from + FACE_STEPS[face] * steps;
            let length = (1..).find(|&steps| draft.field.value(at(steps)) >= SOLID)?;
            held[rock.piece_at(at(length))?].then_some(Strut { from, face, length })
        })
        .collect();
    offers.sort_by_key(|strut| strut.length * AVERSION[strut.face]);

    let (clearance, mut struts) = (Clearance::new(draft, FOOT * draft.voxel_size), Vec::<Strut>::new());
    for offer in offers {
        let piece = rock.piece_at(offer.from);
        let mut fellows = struts.iter().filter(|strut| rock.piece_at(strut.from) == piece);
        let is_wanted = fellows.all(|strut| {
            strut.face == offer.face && strut.from.distance_squared(offer.from) >= SPACING * SPACING
        });
        if is_wanted && offer.is_out_of_the_way(draft, &clearance) {
            struts.push(offer);
        }
    }
    struts.into_iter().map(|strut| strut.draw(draft)).collect()
}

impl Strut {
    /// In voxels, `along` voxels from its start.
    fn radius(self, along: f32) -> f32 {
        let out = (2.0 * along / self.length as f32 - 1.0).abs().min(1.0);
        let girth = (0.2 * self.length as f32).min(FOOT - WAIST);
        WAIST + girth * (0.3 + 0.7 * out * out)
    }

    fn is_out_of_the_way(self, draft: &Draft, clearance: &Clearance) -> bool {
        let (bounds, voxel) = (&draft.bounds, draft.voxel_size);
        (0..=self.length).all(|along| {
            let at = draft.field.grid.position(self.from + FACE_STEPS[self.face] * along);
            let radius = self.radius(along as f32) * voxel;
            let half =
                (Vec3::splat(radius) * (1.0 - FACE_STEPS[self.face].abs().as_vec3())).max(Vec3::splat(voxel));
            let is_off = |face: usize| bounds.inset(face, at[face / 2]) >= half[face / 2] + BAND * voxel;
            // Its ends are in rock, and the rest must be free to become so.
            (along == 0 || along == self.length || !draft.is_kept(at))
                && clearance.allows_cylinder(at, radius, half.y)
                && (0..6).filter(|&face| bounds.neighbors[face]).all(is_off)
        })
    }

    fn draw(self, draft: &mut Draft) -> GridBox {
        let (voxel, heading) = (draft.voxel_size, FACE_STEPS[self.face].as_vec3());
        let (start, length) = (draft.field.grid.position(self.from), self.length as f32);
        let end = start + heading * (length * voxel);
        let corners = (start.min(end) - FOOT * voxel, start.max(end) + FOOT * voxel);
        draft.fill_with(corners, |point| {
            let offset = (point - start) / voxel;
            let along = offset.dot(heading);
            // Its ends are blunt, so that neither comes up through a floor.
            let past = 2.0 * (along - along.clamp(0.0, length));
            let aside = offset.distance(heading * along);
            ((aside * aside + past * past * FOOT).sqrt() - self.radius(along)) * voxel
        });
        draft.field.reach(corners)
    }
}
