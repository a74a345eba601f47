//! Where detail is wanted.

use bevy::prelude::*;
use caves_core::{CHUNK_SIZE, CaveWorld, FarEye, Grid, GridBox, SectorCoord};

use super::{CaveSettings, Frame, LoadedCave, MakeMeshes, Place, StartAt, is_endless};

/// Marks where caves should be loaded and shown. It needs no camera, and there may be any number.
///
/// An endless cave streams round its viewers. A bounded one loads its first level with none, and each
/// other level when one comes near.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
// Bevy 0.19 drops a light that shares its entity with a camera, as a headlamp does, unless it has layers.
#[cfg_attr(feature = "render", require(bevy::camera::visibility::RenderLayers))]
pub struct CaveViewer {
    /// How far it sees in metres. Up to 12 chunks, which is 192 m at 0.5 m voxels, it sees real chunks. With more,
    /// up to 128 chunks, they end at [`detail_radius`](CaveSettings::detail_radius), and the rest is coarser rock
    /// that is only drawn. In an app that draws nothing, it is cut to 12.
    pub radius: f32,
}

impl Default for CaveViewer {
    fn default() -> Self {
        Self { radius: 64.0 }
    }
}

/// The greatest radius at which all that is seen is real chunks, in metres in the cave's frame.
pub(crate) fn widest_near_view(world: &CaveWorld) -> f32 {
    (FarEye::MAX_NEAR_CHUNKS * CHUNK_SIZE) as f32 * world.grid().voxel_size
}

/// How far a viewer of this radius sees, if that takes a far view. Both are in the cave's frame.
pub(crate) fn far_radius(world: &CaveWorld, radius: f32) -> Option<f32> {
    // A bounded cave is shown whole, so only hills can lie beyond it.
    let has_more = || is_endless(world) || world.generator().recipe().levels[0].terrain.is_some();
    let most = (FarEye::MAX_RADIUS_CHUNKS * CHUNK_SIZE) as f32 * world.grid().voxel_size;
    (radius > widest_near_view(world) && has_more()).then(|| radius.min(most))
}

#[derive(Clone)]
struct Viewpoint {
    place: Place,
    /// In the cave's frame.
    radius: f32,
}

/// Every viewer as one cave sees it. One that is about to move counts as already there.
#[derive(Component, Clone, Default)]
pub(crate) struct Viewers {
    viewpoints: Vec<Viewpoint>,
    /// In the cave's frame. `None` if nothing would draw a far view.
    detail_radius: Option<f32>,
    /// Those with `StartAt`. One that is not listed yet may have come with a change that is not seen yet.
    pub starting: Vec<Entity>,
}

/// A ball in a cave's frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Eye {
    pub position: Vec3,
    pub radius: f32,
}

impl Eye {
    /// Whether each of the `old` eyes sees as far as a `new` one, and is within its `step` of it, in metres.
    pub fn have_stayed(old: &[Self], new: &[Self], step: impl Fn(&Self) -> f32) -> bool {
        let stayed =
            |(a, b): (&Self, &Self)| a.radius == b.radius && a.position.distance(b.position) <= step(a);
        old.len() == new.len() && old.iter().zip(new).all(stayed)
    }

    /// How far outside the ball a box of samples lies, in chunks. Negative if they meet.
    pub fn gap(&self, grid: Grid, samples: GridBox) -> f32 {
        let nearest = self.position.clamp(grid.position(samples.min), grid.position(samples.max + 1));
        (nearest.distance(self.position) - self.radius) / (CHUNK_SIZE as f32 * grid.voxel_size)
    }
}

impl Viewers {
    /// Never empty: with no viewer, the cave is seen from its start.
    pub fn eyes(&self, world: &CaveWorld) -> Vec<Eye> {
        let near = self.far_eyes(world).map(|eye| Eye { position: eye.position, radius: eye.near });
        let mut eyes: Vec<Eye> = near.collect();
        if eyes.is_empty() {
            // Not the entrance, which takes a search for a floor, in every frame of a server.
            let start = world.sector(SectorCoord::default()).and_then(|first| first.survey().start);
            eyes.push(Eye { position: start.unwrap_or_default(), radius: 0.0 });
        }
        eyes
    }

    /// Every viewer, whether or not it sees beyond its real chunks.
    pub fn far_eyes(&self, world: &CaveWorld) -> impl Iterator<Item = FarEye> {
        self.viewpoints.iter().filter_map(|&Viewpoint { ref place, radius }| {
            let far = self.detail_radius.and(far_radius(world, radius));
            let near = self.detail_radius.filter(|_| far.is_some() && is_endless(world)).unwrap_or(radius);
            Some(FarEye {
                position: place.find(world).filter(|at| at.is_finite())?,
                near: near.max(0.0).min(widest_near_view(world)),
                far: far.unwrap_or(0.0),
            })
        })
    }

    /// Whether any does.
    #[cfg(feature = "render")]
    pub fn see_far(&self, world: &CaveWorld) -> bool {
        self.viewpoints.iter().any(|viewpoint| far_radius(world, viewpoint.radius).is_some())
    }
}

/// Finds where each cave is in the world, and where its viewers are in it.
pub(crate) fn locate(
    mut caves: Query<(Entity, &mut Viewers, Option<&mut LoadedCave>)>,
    viewers: Query<(Entity, AnyOf<(&CaveViewer, &StartAt)>)>,
    transforms: TransformHelper,
    settings: Res<CaveSettings>,
    make_meshes: Option<Res<MakeMeshes>>,
) {
    for (cave, mut found, loaded) in &mut caves {
        let frame = Frame::of(cave, &transforms);
        if let Some(loaded) = loaded {
            loaded.map_unchanged(|loaded| &mut loaded.frame).set_if_neq(frame);
        }
        found.detail_radius = make_meshes.as_ref().map(|_| settings.detail_radius / frame.scale);
        found.viewpoints.clear();
        found.starting.clear();
        for (entity, (viewer, start)) in &viewers {
            let radius = viewer.map_or(0.0, |viewer| viewer.radius) / frame.scale;
            if let Some(start) = start.filter(|start| start.is_for(cave)) {
                found.viewpoints.push(Viewpoint { place: start.place.clone(), radius });
                found.starting.push(entity);
            } else if viewer.is_some()
                && let Ok(global) = transforms.compute_global_transform(entity)
            {
                let place = Place::Point(frame.local(global.translation()));
                found.viewpoints.push(Viewpoint { place, radius });
            }
        }
    }
}
