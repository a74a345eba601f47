//! Picking up a mission's keys, and opening its gates with them.

use bevy::prelude::*;
use caves_core::{EditError, KeyId};

use super::Caves;
use crate::cave::StartAt;

/// Its entity takes each key of a mission that it comes to, and opens each gate whose key has been taken.
///
/// [`PropTaken`](crate::PropTaken) and [`CaveUnlocked`](crate::CaveUnlocked) follow. Both are edits, so saves hold
/// them, and a key that one carrier took serves them all. In a networked game, only the server should have carriers.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, ShutGate)]
pub struct KeyCarrier {
    /// How near to a key it must come, in metres: 2 by default.
    pub key_reach: f32,
    /// How near to the middle of a gate: 5 by default.
    pub gate_reach: f32,
}

impl Default for KeyCarrier {
    fn default() -> Self {
        Self { key_reach: 2.0, gate_reach: 5.0 }
    }
}

/// A [`KeyCarrier`] has come to a gate whose key has not been taken. It fires again after it has gone away.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct KeyNeeded {
    /// The carrier.
    pub entity: Entity,
    /// The name of the key.
    pub key: String,
}

/// The gate that a carrier has been told of, and its cave.
#[derive(Component, Default)]
pub(super) struct ShutGate(Option<(Entity, KeyId)>);

pub(super) fn carry(
    mut caves: Caves,
    mut carriers: Query<(Entity, &KeyCarrier, &mut ShutGate), Without<StartAt>>,
    transforms: TransformHelper,
) {
    for (entity, carrier, mut shut_gate) in &mut carriers {
        let Ok(at) = transforms.compute_global_transform(entity).map(|place| place.translation()) else {
            continue;
        };
        let told_of = shut_gate.0.take();
        let report = |done: Result<bool, EditError>| _ = done.inspect_err(|error| warn!("{entity}: {error}"));
        let Some((home, cave)) = caves.at(at).filter(|&(home, _)| !caves.is_generating(home)) else {
            continue;
        };
        let Some(plan) = cave.mission() else { continue };
        let is_within = |place: Vec3, reach: f32| cave.to_world(place).distance(at) < reach;
        let mut pairs = plan.keys.iter().zip(&plan.locks);
        let found = pairs
            .clone()
            .find(|(key, lock)| is_within(key.position, carrier.key_reach) && !cave.is_key_taken(lock.key));
        let gate = pairs.find(|(_, lock)| {
            is_within(lock.position, carrier.gate_reach) && cave.is_unlocked(lock.key) == Some(false)
        });
        if let Some(prop) = found.and_then(|(_, lock)| cave.key_prop(lock.key)) {
            report(caves.take(home, prop));
        } else if let Some((key, id)) = gate.map(|(key, lock)| (key.name.clone(), lock.key)) {
            if cave.is_key_taken(id) {
                report(caves.unlock(home, &key));
                continue;
            }
            shut_gate.0 = Some((home, id));
            if shut_gate.0 != told_of {
                caves.commands.trigger(KeyNeeded { entity, key });
            }
        }
    }
}
