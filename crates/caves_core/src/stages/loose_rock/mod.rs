//! Clears away rock that hangs in the air, and props up what must stay.

mod clearing;
mod struts;

use glam::{IVec3, Vec3};

use crate::{
    draft::Draft,
    field::{Layer, Masks, offset_of, set_bits},
    recipe::Extent,
    regions::Regions,
    sector::{Route, Unmet},
    space::{ChunkCoord, GridBox},
};

/// The top, among the faces.
const TOP: usize = 3;
/// How many pieces may rest one on another.
const TIERS: usize = 4;

/// Runs before dripstone, so that none grows on rock that is to go. What later stages leave loose is
/// for [`settle`].
pub(crate) fn loose_rock(draft: &mut Draft) {
    if !draft.read(|recipe, coord| recipe.level_of(coord).has_features()) {
        return;
    }
    let rock = Rock::label(draft);
    // Rock on a face may be held up from beyond it.
    let mut loose: Vec<bool> = rock.pieces.parts.iter().map(|piece| piece.faces == 0).collect();
    if !loose.contains(&true) {
        return;
    }
    if draft.walkable {
        // A walkway stays, whatever holds it up.
        let middles = draft.routes.iter().flat_map(|route| route.every(draft.voxel_size));
        rock.under(draft, middles).for_each(|piece| loose[piece] = false);
    }
    rock.kept(draft, |piece| loose[piece]).into_iter().for_each(|piece| loose[piece] = false);
    let samples = rock.samples(|piece| loose[piece]);
    if draft.biome(|biome| biome.rock_falls) {
        clearing::clear(&mut draft.field, &samples);
    } else {
        samples.into_iter().for_each(|sample| clearing::set(&mut draft.field, sample, 0));
    }
}

/// Leaves no rock that is not held up within this sector, and gives boxes round what it changed. A walkway or a
/// room gets struts, and fails the attempt if there is no room for one.
pub(super) fn settle(draft: &mut Draft) -> Vec<GridBox> {
    let mut changed = Vec::new();
    for tier in 0.. {
        let rock = Rock::label(draft);
        let held = rock.held(draft);
        if !held.contains(&false) {
            break;
        }
        let mut needed = vec![false; held.len()];
        rock.under(draft, walked(draft)).for_each(|piece| needed[piece] = !held[piece]);
        rock.kept(draft, |piece| !held[piece]).into_iter().for_each(|piece| needed[piece] = true);
        let doomed = rock.samples(|piece| !held[piece] && !needed[piece]);
        changed.extend(clearing::clear(&mut draft.field, &doomed));
        if !needed.contains(&true) {
            break;
        }
        let hanging = rock.samples(|piece| needed[piece]);
        let struts = if tier < TIERS { struts::raise(draft, &rock, &held, &hanging) } else { Vec::new() };
        if struts.is_empty() {
            let at = draft.field.grid.position(hanging[0]) + draft.origin();
            let reason = format!(
                "rock that must stay hangs in the air at {at:.1}, with no room for a pillar: carve less round it, or join it to its room"
            );
            let unmet = Unmet::Custom { check: "rock_falls".into(), reason };
            if !draft.unmet.contains(&unmet) {
                draft.unmet.push(unmet);
            }
            changed.extend(clearing::clear(&mut draft.field, &hanging));
            break;
        }
        changed.extend(struts);
    }
    changed
}

/// The middle of the player, all along the ways that have floors.
fn walked<'a>(draft: &'a Draft) -> impl Iterator<Item = Vec3> + 'a {
    let routes = draft.routes.iter().filter(|_| draft.walkable).map(|route| &route.points[..]);
    let portals = draft.portals.iter().filter(|portal| draft.is_walkway(portal));
    routes.chain(portals.map(|portal| &portal.path[..])).flat_map(|way| Route::steps(way, draft.voxel_size))
}

/// A sector's rock, in 6-connected pieces.
struct Rock {
    masks: Masks,
    pieces: Regions,
}

impl Rock {
    fn label(draft: &Draft) -> Self {
        let masks = Masks::rock(&draft.field);
        Self { pieces: Regions::label(&masks), masks }
    }

    fn piece_at(&self, sample: IVec3) -> Option<usize> {
        self.pieces.at(&self.masks, sample).map(|piece| piece as usize)
    }

    /// The pieces that a player stands on whose middle is at each of `middles`.
    fn under(&self, draft: &Draft, middles: impl Iterator<Item = Vec3>) -> impl Iterator<Item = usize> {
        let (sole, grid) = (draft.player.height / 2.0, draft.field.grid);
        middles.filter_map(move |point| self.piece_at(grid.cell(point - Vec3::Y * (sole + grid.voxel_size))))
    }

    /// Whether each piece reaches a side of the cave or protected rock.
    fn held(&self, draft: &Draft) -> Vec<bool> {
        // What lies beyond a face is unknown. A bounded cave does not count on it, and an endless one must.
        let is_endless = draft.read(|recipe, _| recipe.extent == Extent::Endless);
        let bounds = &draft.bounds;
        let holds = |&face: &usize| match bounds.neighbors[face] {
            true => is_endless,
            false => face != TOP || bounds.sky.is_none(),
        };
        let faces: u8 = (0..6).filter(holds).map(|face| 1 << face).sum();
        let mut held: Vec<bool> = self.pieces.parts.iter().map(|piece| piece.faces & faces != 0).collect();
        let is_protected = |point| bounds.distance(point) < 0.0 && !draft.is_kept(point);
        self.reaching(draft, |piece| !held[piece], is_protected)
            .into_iter()
            .for_each(|piece| held[piece] = true);
        held
    }

    /// The pieces that `is_wanted` picks and that lie partly in a room or a kept shape.
    fn kept(&self, draft: &Draft, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        match draft.bounds.kept.is_empty() {
            true => Vec::new(),
            false => self.reaching(draft, is_wanted, |point| draft.is_kept(point)),
        }
    }

    /// The pieces that `is_wanted` picks and that have a sample whose position `is_inside`.
    fn reaching(
        &self,
        draft: &Draft,
        is_wanted: impl Fn(usize) -> bool,
        is_inside: impl Fn(Vec3) -> bool,
    ) -> Vec<usize> {
        let inside = self
            .samples(is_wanted)
            .into_iter()
            .filter(|&sample| is_inside(draft.field.grid.position(sample)));
        let mut pieces: Vec<usize> = inside.filter_map(|sample| self.piece_at(sample)).collect();
        pieces.dedup();
        pieces
    }

    /// The samples of the pieces that `is_wanted` picks.
    fn samples(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<IVec3> {
        let (is_wanted, mut samples) = (|piece: u32| is_wanted(piece as usize), Vec::new());
        for (index, chunk) in self.masks.chunks().iter().enumerate() {
            if self.pieces.in_chunk(index).iter().any(|&piece| is_wanted(piece)) {
                let corner = ChunkCoord(chunk).samples().min;
                for (row, bits) in self.pieces.mask(&self.masks, index, is_wanted).into_iter().enumerate() {
                    samples.extend(set_bits(bits).map(|x| corner + offset_of(row, x)));
                }
            }
        }
        samples
    }
}
