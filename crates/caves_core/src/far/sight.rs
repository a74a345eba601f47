//! Which caves can be seen, by rays through the outlines of known sectors.

use std::collections::BTreeSet;

use glam::{IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{
    census::{Census, Reader},
    outline::Space,
    request::{Effort, Eye, least_gap},
};
use crate::{
    space::{CHUNK_SIZE, ChunkCoord, FACE_STEPS, GridBox, SectorCoord, split},
    store::Store,
};

/// The most chunks of caves that are drawn. The nearest are kept.
const MOST_SIGHTED: usize = 4096;
/// Rays along each side of each face of a cube round the eye, as they set out.
const FIRST_RAYS: i32 = 16;
/// A ray becomes four when it is this far from the next.
const SPACING: f32 = 6.0;
const STRIDE: f32 = 2.0;
/// A ray sights every chunk this near to it, so that what passes between two is drawn too.
const MARGIN: i32 = 4;
/// How far an eye moves before a chunk that it no longer sees is dropped.
const MEMORY: f32 = 2.0 * CHUNK_SIZE as f32;
/// A ray over the hills goes on only if it falls more steeply than this, as into a pit.
const STEEP: f32 = -0.5;

/// The chunks of caves that are in sight, or lately were, each with the place it was seen from.
#[derive(Default)]
pub(super) struct Sight(FxHashMap<ChunkCoord, Vec3>);

impl Sight {
    pub fn chunks(&self) -> impl Iterator<Item = ChunkCoord> {
        self.0.keys().copied()
    }

    /// Casts rays, and takes in what they meet, nearest first. It says whether the next look would add nothing.
    /// `hills` is the lowest layer of chunks that the ground may reach.
    pub fn look(
        &mut self,
        store: &Store,
        census: &mut Census,
        eyes: &[Eye],
        hills: i32,
        effort: &mut Effort,
    ) -> bool {
        let (mut seen, exists) = (FxHashMap::default(), store.generator.sectors());
        let mut outlines = Reader::new(census, store);
        eyes.iter().filter(|eye| eye.sees_far()).for_each(|eye| cast(&mut outlines, eye, hills, &mut seen));
        let remembered = self.0.len();
        let is_recent =
            |from: Vec3| eyes.iter().any(|eye| eye.sees_far() && eye.position.distance(from) < MEMORY);
        self.0.retain(|chunk, from| seen.contains_key(chunk) || is_recent(*from));
        let mut all: Vec<_> =
            self.0.iter().filter(|(chunk, _)| !seen.contains_key(*chunk)).chain(&seen).collect();
        all.retain(|(chunk, _)| exists.contains(store.grid.sector_of(**chunk).0));
        all.sort_by_cached_key(|&(&chunk, _)| {
            (least_gap(eyes, GridBox::sized(chunk.0, IVec3::ONE)).to_bits(), chunk)
        });

        let (mut sighted, mut admitted) = (FxHashMap::default(), BTreeSet::<SectorCoord>::new());
        // The sector of a chunk that was dropped is forgotten by the next census.
        let mut is_complete = self.0.len() == remembered;
        for (&chunk, &from) in all.into_iter().take(MOST_SIGHTED) {
            if !self.0.contains_key(&chunk) {
                if !effort.is_left() {
                    is_complete = false;
                    continue;
                }
                effort.spend(Effort::CAVE_CHUNK);
                let sector = store.grid.sector_of(chunk);
                if !census.knows(sector) && admitted.insert(sector) {
                    effort.spend(store.grid.chunks_of(sector).count() * Effort::GENERATED_CHUNK);
                    census.admit(store, sector);
                }
            }
            sighted.insert(chunk, from);
        }
        self.0 = sighted;
        is_complete && admitted.is_empty()
    }
}

/// A ray through a square on a face of the cube round an eye, whose own faces run from -1 to 1.
#[derive(Clone, Copy)]
struct Ray {
    face: usize,
    middle: Vec2,
    width: f32,
    travelled: f32,
}

impl Ray {
    fn direction(&self) -> Vec3 {
        let across = |turn: usize| Vec3::AXES[(self.face / 2 + turn) % 3];
        (FACE_STEPS[self.face].as_vec3() + across(1) * self.middle.x + across(2) * self.middle.y).normalize()
    }

    /// The rays through its square, `count` to a side.
    fn divided(self, count: i32) -> impl Iterator<Item = Self> {
        let width = self.width / count as f32;
        (0..count * count).map(move |n| {
            let place = Vec2::new((n % count) as f32, (n / count) as f32) + 0.5;
            Self { middle: self.middle - self.width / 2.0 + place * width, width, ..self }
        })
    }
}

fn cast(outlines: &mut Reader, eye: &Eye, hills: i32, seen: &mut FxHashMap<ChunkCoord, Vec3>) {
    // One above the cave looks from its top.
    let origin = eye.position.with_y(eye.position.y.min(-1.0)) + 1.0;
    let faces = (0..6).map(|face| Ray { face, middle: Vec2::ZERO, width: 2.0, travelled: 0.0 });
    let mut rays: Vec<Ray> = faces.flat_map(|face| face.divided(FIRST_RAYS)).collect();
    let mut latest = None;
    while let Some(mut ray) = rays.pop() {
        let direction = ray.direction();
        while ray.travelled < eye.far {
            if ray.travelled * ray.width > SPACING {
                rays.extend(ray.divided(2));
                break;
            }
            ray.travelled += STRIDE;
            let sample = split(origin + direction * ray.travelled).0;
            match outlines.at(sample) {
                None | Some(Space::Rock) => break,
                // The hills are drawn anyway, and what is beneath them must not be generated for it.
                Some(Space::Sunlight) if ChunkCoord::of(sample).0.y >= hills => {
                    if direction.y > STEEP {
                        break;
                    }
                }
                Some(_) => {
                    let near = GridBox::sized(sample, IVec3::ONE).grown(MARGIN);
                    let ends = Some([near.min, near.max].map(ChunkCoord::of));
                    if std::mem::replace(&mut latest, ends) != ends {
                        seen.extend(near.chunks().map(|chunk| (chunk, eye.position)));
                    }
                }
            }
        }
    }
}
