//! A game's own lamps. Only those that come or go are looked at, so the rest cost a frame nothing.

use std::sync::Arc;

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use caves_core::Lamp;

use super::CaveLight;
use crate::cave::LoadedCave;

/// A lamp that lights the rock of any cave with a [`CaveLight`]. There may be any number.
///
/// It shines from where its entity is when it is inserted, or when the cave is ready, and from then on moves
/// only with the cave. To move or change it, insert it again. One in rock gives no light until it is dug out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct CaveLamp {
    /// That of a flame by default.
    pub color: Color,
    /// Its [glow](caves_core::Light::glow) right beside it, against its colour: 2 by default.
    pub brightness: f32,
    /// Where its light ends, in metres: 12 by default. No more than 48 voxels count.
    pub range: f32,
}

impl Default for CaveLamp {
    fn default() -> Self {
        Self { color: Color::srgb(1.0, 0.75, 0.45), brightness: 2.0, range: 12.0 }
    }
}

/// The lamps that have been inserted or removed since they were last placed.
#[derive(Resource, Default)]
pub(super) struct ChangedLamps(EntityHashSet);

/// Every lamp, in one cave's frame. `None` while its light is off.
#[derive(Component, Default)]
pub(crate) struct PlacedLamps(pub(super) Option<Arc<EntityHashMap<Lamp>>>);

pub(super) fn note<E: EntityEvent>(
    event: On<E, CaveLamp>,
    mut changed: ResMut<ChangedLamps>,
    caves: Query<&PlacedLamps>,
) {
    // A cave that is lit later reads them all.
    if caves.iter().any(|placed| placed.0.is_some()) {
        changed.0.insert(event.event_target());
    }
}

pub(super) fn place(
    mut changed: ResMut<ChangedLamps>,
    mut caves: Query<(&LoadedCave, Option<&CaveLight>, &mut PlacedLamps)>,
    lamps: Query<(Entity, &CaveLamp)>,
    transforms: TransformHelper,
) {
    let changed = std::mem::take(&mut changed.0);
    for (cave, settings, mut placed) in &mut caves {
        let in_cave = |(entity, lamp): (Entity, &CaveLamp)| {
            let position = transforms.compute_global_transform(entity).ok()?.translation();
            let placed = Lamp {
                position: cave.to_cave(position),
                color: lamp.color.to_linear().to_vec3() * lamp.brightness,
                range: lamp.range / cave.frame.scale,
            };
            if !placed.is_valid() {
                warn!("{entity} gives no light: {lamp:?} at {position} must be finite and positive");
            }
            Some((entity, placed))
        };
        if !CaveLight::is_on(settings) || !cave.frame.has_size() {
            if placed.0.is_some() {
                placed.0 = None;
            }
        } else if placed.0.is_none() {
            placed.0 = Some(Arc::new(lamps.iter().filter_map(in_cave).collect()));
        } else if !changed.is_empty() {
            let placed = Arc::make_mut(placed.0.get_or_insert_default());
            changed.iter().for_each(|entity| _ = placed.remove(entity));
            placed.extend(lamps.iter_many(&changed).filter_map(in_cave));
        }
    }
}
