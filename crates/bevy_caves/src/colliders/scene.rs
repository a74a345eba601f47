//! Where every cave and body is now. `GlobalTransform` cannot say: it is a frame old until it propagates.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    NeedsColliders,
    body::{Body, Groups, MARGIN},
    packing::Packing,
    tiles::Reach,
};
use crate::cave::Frame;

pub(super) struct Scene {
    pub caves: Vec<PlacedCave>,
    pub bodies: Vec<Body>,
    /// What has [`NeedsColliders`], and debris that is about to be a body, in world space.
    pub watchers: Vec<Reach>,
}

pub(super) struct PlacedCave {
    pub entity: Entity,
    pub frame: Frame,
    pub rock: Rock,
    /// Its physics world, in an engine that has several.
    pub context: Option<Entity>,
    /// The moving rigid body that the game has mounted it on.
    pub mount: Option<Entity>,
}

/// How a cave's rock treats bodies.
#[derive(Clone, Copy)]
pub(super) struct Rock {
    pub groups: Groups,
    /// In metres.
    pub skin: f32,
    pub has_fence: bool,
    /// Whether the engine can let a fast body through it.
    pub leaks: bool,
}

impl PlacedCave {
    /// Whether a body is in its physics context, and is not what it is mounted on.
    pub fn can_meet(&self, body: &Body) -> bool {
        body.context == self.context && self.mount != Some(body.entity)
    }

    /// A reach in world space, in the cave's frame.
    pub fn local_reach(&self, reach: Reach) -> Reach {
        Reach {
            center: self.frame.local(reach.center),
            radius: reach.radius / self.frame.scale,
            travel: self.frame.rotation.inverse() * reach.travel / self.frame.scale,
        }
    }
}

/// The parts of a scene that need no engine.
#[derive(SystemParam)]
pub(super) struct Surveyor<'w, 's> {
    watchers: Query<'w, 's, (Entity, &'static NeedsColliders)>,
    loosening: Query<'w, 's, (&'static Packing, &'static Transform)>,
    transforms: TransformHelper<'w, 's>,
}

impl Surveyor<'_, '_> {
    /// `None` for a cave that has no size.
    pub fn place(
        &self,
        entity: Entity,
        rock: Rock,
        context: Option<Entity>,
        mount: Option<Entity>,
    ) -> Option<PlacedCave> {
        let frame = Some(Frame::of(entity, &self.transforms)).filter(Frame::has_size)?;
        Some(PlacedCave { entity, frame, rock, context, mount })
    }

    pub fn scene(&self, caves: impl Iterator<Item = PlacedCave>, bodies: Vec<Body>) -> Scene {
        let watchers = self.watchers.iter().filter_map(|(entity, needs)| {
            let center = self.transforms.compute_global_transform(entity).ok()?.translation();
            (center.is_finite() && needs.radius >= 0.0).then_some(Reach::still(center, needs.radius))
        });
        let loosening = self.loosening.iter().flat_map(|(packing, place)| {
            let balls = packing.balls().iter();
            balls.map(|ball| Reach::still(*place * ball.center, ball.radius * place.scale.x + MARGIN))
        });
        Scene { caves: caves.collect(), bodies, watchers: watchers.chain(loosening).collect() }
    }
}
