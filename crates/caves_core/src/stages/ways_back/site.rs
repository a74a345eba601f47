//! What a mend must keep away from: protected and kept rock, open faces, other parts' air, and lanes.
//! Lengths are in voxels.

use glam::{IVec3, Vec3};

use super::{gully, lanes::Lanes, measures::Measures, places::Places};
use crate::{
    draft::Draft,
    field::{BAND, Layer, Mask, bit_span, row_of},
    recipe::{Bounds, nearest},
    regions::Regions,
    space::{ChunkCoord, GridBox, RoundedBox},
    stages::regions::is_pocket,
};

const BOTTOM: usize = 2;
const TOP: usize = 3;
const SIDES: [usize; 4] = [0, 1, 4, 5];

/// What is written is clipped to a kept shape with this to spare, so that rounding takes none of it back.
const KEPT_MARGIN: f32 = 0.1;

/// How far off a kept shape makes a difference.
fn sight(measures: &Measures) -> f32 {
    12.0 + measures.half_width
}

pub(super) struct Site {
    pub measures: Measures,
    pub lanes: Lanes,
    /// With nothing kept, since a level may have hundreds of rooms.
    bounds: Bounds,
    /// For each chunk, the kept shapes that are near it.
    kept: Vec<Vec<RoundedBox>>,
    voxel_size: f32,
    chunks: GridBox,
    /// For each chunk, the air of each part that it holds.
    air: Vec<Vec<PartAir>>,
}

struct PartAir {
    part: u32,
    mask: Box<Mask>,
}

impl Site {
    pub fn new(draft: &Draft, regions: &Regions, measures: Measures) -> Self {
        let field = &draft.field;
        let air = (0..field.chunks.len()).map(|index| {
            let mut parts = regions.in_chunk(index).to_vec();
            parts.retain(|&part| !is_pocket(draft.bounds.neighbors, &regions.parts[part as usize]));
            parts.sort_unstable();
            parts.dedup();
            // Pockets are to be filled, so it does no harm to take them for the air beside them.
            let mask = |part| {
                if parts.len() == 1 { *field.mask(index) } else { regions.mask(field, index, |n| n == part) }
            };
            parts.iter().map(|&part| PartAir { part, mask: Box::new(mask(part)) }).collect()
        });
        let mut bounds = draft.bounds.clone();
        let mut kept = vec![Vec::new(); field.chunks.len()];
        for solid in std::mem::take(&mut bounds.kept) {
            for chunk in field.reach(solid.bounds()).grown(sight(&measures) as i32 + 1).chunks() {
                field.chunk_box().index(chunk.0).into_iter().for_each(|index| kept[index].push(solid));
            }
        }
        Self {
            measures,
            lanes: Lanes::new(draft, measures),
            bounds,
            kept,
            voxel_size: draft.voxel_size,
            chunks: field.chunk_box(),
            air: air.collect(),
        }
    }

    fn air_of(&self, chunk: ChunkCoord) -> &[PartAir] {
        self.chunks.index(chunk.0).map_or(&[], |index| &self.air[index])
    }

    /// The part that has a sample of the cell at `point`, or has claimed it.
    pub fn part_at(&self, point: Vec3) -> Option<u32> {
        let sample = point.floor().as_ivec3() + IVec3::Y;
        let has_it = |air: &&PartAir| air.mask[row_of(sample)] >> (sample.x & 31) & 1 == 1;
        self.air_of(ChunkCoord::of(sample)).iter().find(has_it).map(|air| air.part)
    }

    /// Whether any of `samples` is air of a part other than `part`.
    pub fn is_foreign(&self, samples: GridBox, part: u32) -> bool {
        samples.chunks().any(|chunk| {
            let inside = samples.overlap(chunk.samples());
            let span = bit_span((inside.min.x & 31) as u32, (inside.max.x & 31) as u32);
            let mut others = self.air_of(chunk).iter().filter(|air| air.part != part);
            others.any(|air| inside.rows().any(|start| air.mask[row_of(start)] & span != 0))
        })
    }

    /// Notes that `part` has new air at `sample`, so that the ways of other parts keep off it.
    pub fn claim(&mut self, sample: IVec3, part: u32) {
        let Some(index) = self.chunks.index(ChunkCoord::of(sample).0) else { return };
        let known = &mut self.air[index];
        let number = known.iter().position(|air| air.part == part).unwrap_or_else(|| {
            known.push(PartAir { part, mask: Box::new([0; _]) });
            known.len() - 1
        });
        known[number].mask[row_of(sample)] |= 1 << (sample.x & 31);
    }

    /// How far from `point` the rock may be changed, or less if that is far. The neighbour must still fit
    /// an open face.
    pub fn room(&self, point: Vec3) -> f32 {
        let kept =
            self.chunks.index(ChunkCoord::of(point.as_ivec3()).0).map_or(&[][..], |index| &self.kept[index]);
        let (bounds, point) = (&self.bounds, point * self.voxel_size);
        let to_kept = (nearest(kept, point) / self.voxel_size - KEPT_MARGIN).min(sight(&self.measures));
        let faces = (0..6).map(|face| {
            let wall = if bounds.has_wall(face) { bounds.walls[face] } else { BAND * self.voxel_size };
            bounds.inset(face, point[face / 2]) - wall
        });
        to_kept.min(faces.fold(bounds.shape_distance(point), f32::min) / self.voxel_size)
    }

    /// How far it is on the map from `point` to where the rock must fit a neighbour's.
    pub fn room_to_open_sides(&self, point: Vec3) -> f32 {
        let open = SIDES.into_iter().filter(|&face| self.bounds.is_shared(face));
        open.map(|face| self.inset(face, point) - BAND).fold(f32::MAX, f32::min)
    }

    fn inset(&self, face: usize, point: Vec3) -> f32 {
        self.bounds.inset(face, point[face / 2] * self.voxel_size) / self.voxel_size
    }

    pub fn has_open_face(&self) -> bool {
        self.bounds.neighbors.contains(&true)
    }

    /// Whether the player may go on from `place` into a neighbour. Near an open face that is taken on trust,
    /// since nothing can be built there.
    pub fn is_way_out(&self, places: &Places, place: u32) -> bool {
        let (foot, margin) = (places.foot(place), 2.0 * self.measures.half_width);
        let below = if self.bounds.is_shared(BOTTOM) { margin } else { 1.0 };
        self.room_to_open_sides(foot) < margin
            || self.bounds.neighbors[BOTTOM] && self.inset(BOTTOM, foot) < below
            || self.bounds.is_shared(TOP) && self.inset(TOP, foot) < margin + self.measures.headroom
    }

    /// Whether the player may come to `place` from a neighbour, or go on into one.
    pub fn is_near_open_face(&self, places: &Places, place: u32) -> bool {
        let crown = places.all[place as usize].top + self.measures.player.height;
        self.is_way_out(places, place) || self.bounds.neighbors[TOP] && crown > -1.0
    }

    /// Whether a way of `part` can have its floor at `floor`, lanes aside.
    pub fn allows(&self, floor: Vec3, part: u32, squeezes: bool) -> bool {
        let Measures { half_width, headroom, player, .. } = self.measures;
        let has_room = self.room(floor + Vec3::Y * half_width) >= half_width - 0.15
            && self.room(floor + Vec3::Y * player.height) >= (headroom - player.height).max(0.7 * half_width);
        // A way keeps to the surface or beneath the cover, so that it makes no new mouth.
        let is_covered = self.bounds.sky.as_ref().is_none_or(|sky| {
            let crown = (floor + Vec3::Y * headroom) * self.voxel_size;
            sky.distance(crown) > 0.0 || sky.room(crown) > half_width * self.voxel_size
        });
        has_room && is_covered && !self.is_foreign(self.envelope(floor, squeezes), part)
    }

    /// The samples that must not be another part's, if there is to be room for all of a way at `floor`, or
    /// for just the middle of one that `squeezes` by.
    fn envelope(&self, floor: Vec3, squeezes: bool) -> GridBox {
        let (aside, below, above) = match squeezes {
            true => (self.measures.half_width + 0.5, 0.5, self.measures.headroom + 0.5),
            false => (gully::widest(&self.measures) + 1.0, 2.0, gully::tallest(&self.measures) + 2.0),
        };
        GridBox {
            min: (floor - Vec3::new(aside, below, aside)).ceil().as_ivec3(),
            max: (floor + Vec3::new(aside, above, aside)).floor().as_ivec3(),
        }
    }
}
