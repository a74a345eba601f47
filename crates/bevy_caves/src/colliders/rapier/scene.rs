//! Where every cave and body is now. `GlobalTransform` cannot say: it is a frame old until it propagates.

use bevy::prelude::*;

use super::{
    CavePhysics,
    bodies::{Bodies, Body, MARGIN},
};
use crate::{
    cave::{Frame, LoadedCave},
    colliders::{NeedsColliders, packing::Packing, tiles::Reach},
};

pub(super) struct Scene {
    pub caves: Vec<PlacedCave>,
    pub bodies: Vec<Body>,
    /// What has [`NeedsColliders`], and debris that is about to be a body, in world space.
    pub watchers: Vec<Reach>,
}

pub(super) struct PlacedCave {
    pub entity: Entity,
    pub frame: Frame,
    pub physics: CavePhysics,
    pub context: Entity,
    /// The moving rigid body that the game has mounted it on.
    pub mount: Option<Entity>,
}

impl PlacedCave {
    /// Whether a body is in its physics context, and is not what it is mounted on.
    pub fn can_meet(&self, body: &Body) -> bool {
        body.context == Some(self.context) && self.mount != Some(body.entity)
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

pub(super) fn survey(
    bodies: Bodies,
    caves: Query<(Entity, &CavePhysics), With<LoadedCave>>,
    watchers: Query<(Entity, &NeedsColliders)>,
    loosening: Query<(&Packing, &Transform)>,
    transforms: TransformHelper,
) -> Scene {
    let caves = caves.iter().filter_map(|(entity, &physics)| {
        let frame = Some(Frame::of(entity, &transforms)).filter(|frame| frame.has_size())?;
        Some(PlacedCave {
            entity,
            frame,
            physics,
            context: bodies.context_of(entity)?,
            mount: bodies.mover_of(entity),
        })
    });
    let watchers = watchers.iter().filter_map(|(entity, needs)| {
        let center = transforms.compute_global_transform(entity).ok()?.translation();
        (center.is_finite() && needs.radius >= 0.0).then_some(Reach::still(center, needs.radius))
    });
    let loosening = loosening.iter().flat_map(|(packing, place)| {
        packing
            .balls()
            .iter()
            .map(|ball| Reach::still(*place * ball.center, ball.radius * place.scale.x + MARGIN))
    });
    Scene { caves: caves.collect(), bodies: bodies.all(), watchers: watchers.chain(loosening).collect() }
}
