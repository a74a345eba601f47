//! Fits new sectors to saved ones that another generator made.
//!
//! A fitted sector differs from the generator's only on the faces that it shares with those. And an
//! edit that reaches a face makes the sectors on both sides part of the save. So a saved sector's face
//! towards an unsaved one is always as some generator made it, and what is fitted to it does not
//! depend on the order of loading, or on how often the cave has been saved since.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use glam::{IVec3, Vec3};

use super::codec::Stored;
use crate::{
    draft::{Draft, End},
    field::{Field, Voxels, row_of},
    generate::{Generator, OutsideCave},
    sector::{Portal, Sector},
    space::{FACE_STEPS, GridBox, SectorCoord},
};

/// How many samples deep a face shapes the sector behind it.
const BLEND_DEPTH: i32 = 8;

/// How far a sample may differ from the face, `depth` samples in. It starts at the slope of a true
/// distance and steepens, so that a cavern which has no other half closes in a dome.
const fn slack(depth: i32) -> i32 {
    (64 + 4 * depth) * depth
}

/// What a sector shows its neighbour.
#[derive(Clone, PartialEq)]
struct Face {
    /// The outermost samples.
    samples: Vec<u8>,
    /// The path, in the cave's frame, and the radius of each portal.
    portals: Vec<([Vec3; 3], f32)>,
}

/// Some faces of a sector, in the order of `FACE_STEPS`.
type Rim = [Option<Face>; 6];

/// The faces that a sector shares with others.
fn rim(sector: &Sector) -> Rim {
    std::array::from_fn(|face| {
        let portals = sector.survey.portals.iter().filter(|portal| portal.toward == FACE_STEPS[face]);
        sector.bounds.neighbors[face].then(|| Face {
            samples: layer(&sector.field, face).iter().map(|sample| sector.field.value(sample)).collect(),
            portals: portals.map(|portal| (portal.path, portal.radius)).collect(),
        })
    })
}

/// The faces of `saved` that differ from those of the sector that the generator makes `today`.
fn misfits(saved: &Sector, today: &Sector) -> Box<Rim> {
    let mut faces = Box::new(rim(saved));
    faces
        .iter_mut()
        .zip(rim(today))
        .filter(|(saved, today)| **saved == *today)
        .for_each(|(saved, _)| *saved = None);
    faces
}

/// A saved sector, as its new neighbours need it.
pub(crate) struct Seam {
    /// Kept if `misfits` is yet to be found.
    saved: Option<Stored>,
    misfits: OnceLock<Box<Rim>>,
}

impl Seam {
    pub fn known(saved: &Sector, today: &Sector) -> Self {
        Self { saved: None, misfits: misfits(saved, today).into() }
    }

    /// So that loading is quick, the comparison waits until a neighbour is made.
    pub fn pending(saved: Stored) -> Self {
        Self { saved: Some(saved), misfits: OnceLock::new() }
    }
}

/// Where the sectors of a save border on those it left to the generator.
pub(crate) struct Seams {
    pub saved: BTreeMap<SectorCoord, Seam>,
}

impl Seams {
    /// The generator's sector, changed only if a saved neighbour would not meet it.
    pub async fn sector(&self, generator: &Generator, coord: SectorCoord) -> Result<Sector, OutsideCave> {
        let plain = generator.sector_by_stages(coord).await?;
        let misfits: Rim =
            std::array::from_fn(|face| self.misfit(generator, coord + FACE_STEPS[face], face ^ 1).cloned());
        if misfits.iter().all(Option::is_none) {
            return Ok(plain);
        }
        // Its own faces come last, so that they win along the edges.
        let own = rim(&plain).into_iter().enumerate().filter(|own| misfits[own.0].is_none());
        let faces = misfits.iter().cloned().enumerate().chain(own);
        let faces: Arc<[(usize, Face)]> = faces.filter_map(|(side, face)| Some((side, face?))).collect();
        let mold = |faces: Arc<[(usize, Face)]>, depth: i32| {
            move |draft: &mut Draft| faces.iter().for_each(|(side, face)| face.mold(draft, *side, depth))
        };
        let portals = move |draft: &mut Draft| {
            let misfits = misfits.iter().enumerate().filter_map(|(side, face)| Some((side, face.as_ref()?)));
            misfits.for_each(|(side, face)| face.move_portals(draft, side));
        };
        // Tunnels are bored after the blend, so that its rock cannot block them.
        let pipeline = (generator.pipeline().clone())
            .with_first(("saved portals", portals))
            .with_before_links(("saved caverns", mold(faces.clone(), BLEND_DEPTH)))
            .with(("saved faces", mold(faces, 1)));
        generator.clone().with_pipeline(pipeline).sector_by_stages(coord).await
    }

    /// A face of a saved sector, unless the generator still makes it so.
    fn misfit(&self, generator: &Generator, coord: SectorCoord, face: usize) -> Option<&Face> {
        let seam = self.saved.get(&coord)?;
        // Not `get_or_init`: while it generates, this thread may take up a job that asks the same.
        if seam.misfits.get().is_none() {
            let saved = seam.saved.as_ref()?.unpack(generator, coord).ok()?;
            let known = saved.base.clone().filter(|_| generator.pipeline().is_built_in());
            let today = known.or_else(|| generator.sector(coord).ok().map(Arc::new))?;
            seam.misfits.set(misfits(&saved, &today)).ok();
        }
        seam.misfits.get()?[face].as_ref()
    }
}

impl Face {
    /// Moves the draft's portals on `side` to where the neighbour has them.
    fn move_portals(&self, draft: &mut Draft, side: usize) {
        let (origin, (min, max)) = (draft.origin(), draft.bounds());
        let own = draft.portals.iter_mut().filter(|portal| portal.toward == FACE_STEPS[side]);
        for (portal, &([far, face, near], radius)) in own.zip(&self.portals) {
            portal.path = [(near - origin).clamp(min, max), (face - origin).clamp(min, max), far - origin];
            portal.radius = radius;
            let ends = draft.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
            for end in ends.filter(|end| end.face.is_some() && end.name == portal.name) {
                *end = End::from(&*portal);
            }
        }
        draft.bounds.holes = Portal::holes(&draft.portals, draft.field.grid, SectorCoord::default());
    }

    /// Brings `depth` layers on `side` of the draft within their [`slack`] of this face.
    fn mold(&self, draft: &mut Draft, side: usize, depth: i32) {
        let (field, axis) = (&mut draft.field, side / 2);
        let outermost = layer(field, side);
        let slab = outermost.union(outermost.moved(-FACE_STEPS[side] * (depth - 1)));
        let distances = match depth {
            1 => self.samples.iter().map(|&sample| sample.into()).collect(),
            _ => self.unclamped(outermost),
        };
        for coord in slab.chunks() {
            let index = field.chunk_box().index(coord.0).expect("the slab lies in the field");
            field.chunks[index].rewrite(|samples| {
                for at in slab.overlap(coord.samples()).iter() {
                    let mut foot = at;
                    foot[axis] = outermost.min[axis];
                    let target = distances[outermost.index(foot).expect("it lies on the face")];
                    let slack = slack((at - foot)[axis].abs());
                    let sample = &mut samples[row_of(at) * 32 + (at.x & 31) as usize];
                    *sample = i32::from(*sample).clamp(target - slack, target + slack).clamp(0, 255) as u8;
                }
            });
        }
    }

    /// The samples, with those that are clamped carried on by their distance from the rest.
    fn unclamped(&self, layer: GridBox) -> Vec<i32> {
        let far = slack(BLEND_DEPTH);
        let start = |&sample: &u8| match sample {
            0 => 255 - far,
            255 => far,
            _ => sample.into(),
        };
        let mut distances: Vec<i32> = self.samples.iter().map(start).collect();
        // A chamfer transform: one pass each way.
        for index in (0..distances.len()).chain((0..distances.len()).rev()) {
            let (at, sample) = (layer.at(index), self.samples[index]);
            for other in GridBox::sized(at - 1, IVec3::splat(3)).overlap(layer).iter() {
                let step = [0, 64, 91][(other - at).length_squared() as usize];
                let other = distances[layer.index(other).expect("it lies on the face")];
                match sample {
                    0 => distances[index] = distances[index].max(other - step).min(0),
                    255 => distances[index] = distances[index].min(other + step).max(255),
                    _ => break,
                }
            }
        }
        distances
    }
}

/// The outermost samples on a face.
fn layer(field: &Field, face: usize) -> GridBox {
    let (mut layer, axis) = (field.sample_box(), face / 2);
    let level = if face.is_multiple_of(2) { layer.min[axis] } else { layer.max[axis] };
    (layer.min[axis], layer.max[axis]) = (level, level);
    layer
}
