//! The events of edits, which fire in the order in which the edits were made.

use std::collections::VecDeque;

use bevy::prelude::*;
use caves_core::{Edit, Outcome, save::SequencedEdit};

use super::Caves;
use crate::{
    cave::{CaveDug, CaveEdited, CaveOpened, PropTaken, PropUnsupported, VeinMined},
    entities::FixtureId,
};

type Firing = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// The events that have yet to fire, oldest first. As plain commands, those of an edit that an observer
/// makes would overtake those of earlier edits, and a replica would find a gap.
#[derive(Resource, Default)]
pub(super) struct EditEvents {
    waiting: VecDeque<Firing>,
    is_firing: bool,
}

impl EditEvents {
    fn push(&mut self, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.waiting.push_back(Box::new(move |world| world.trigger(event)));
    }

    /// For an event that names a prop's entity only if that exists then. The game may have despawned it,
    /// perhaps in a command that is not applied yet.
    fn push_about<E: for<'a> Event<Trigger<'a>: Default>>(
        &mut self,
        prop: Option<Entity>,
        event: impl FnOnce(Option<Entity>) -> E + Send + Sync + 'static,
    ) {
        self.waiting.push_back(Box::new(move |world| {
            let prop = prop.filter(|&entity| world.get_entity(entity).is_ok());
            world.trigger(event(prop));
        }));
    }
}

/// What observers add is left to the call that is already running, so a chain reaction needs no stack.
fn fire(world: &mut World) {
    if std::mem::replace(&mut world.resource_mut::<EditEvents>().is_firing, true) {
        return;
    }
    while let Some(firing) = world.resource_mut::<EditEvents>().waiting.pop_front() {
        firing(world);
        world.flush();
    }
    world.resource_mut::<EditEvents>().is_firing = false;
}

impl Caves<'_, '_> {
    pub(super) fn announce(&mut self, entity: Entity, message: SequencedEdit, outcome: &Outcome) {
        let Ok((_, cave)) = self.loaded.get(entity) else { return };
        self.commands.queue(fire);
        self.edit_events.push(CaveEdited { entity, message });
        if let Edit::Dig(brush) | Edit::Fill(brush) = message.edit
            && outcome.removed_m3 != 0.0
        {
            let ((min, max), removed_m3) =
                (brush.shape.bounds(), cave.frame.volume_to_world(outcome.removed_m3));
            self.edit_events.push(CaveDug { entity, position: cave.to_world(min.midpoint(max)), removed_m3 });
        }
        for opened in &outcome.opened {
            let (breach, volume_m3) =
                (cave.to_world(opened.breach), cave.frame.volume_to_world(opened.volume_m3));
            self.edit_events.push(CaveOpened { entity, region: opened.region, breach, volume_m3 });
        }
        for mined in outcome.mined.iter().cloned() {
            let caves_core::Mined { vein, position, mineral, amount, integrity } = mined;
            self.edit_events.push(VeinMined {
                entity,
                vein,
                position: cave.to_world(position),
                mineral,
                amount,
                integrity,
            });
        }
        let entity_of = |prop| self.fixtures.get(entity).ok()?.get(FixtureId::Prop(prop));
        for &prop in &outcome.unsupported {
            let event = move |prop_entity| PropUnsupported { entity, prop, prop_entity };
            self.edit_events.push_about(entity_of(prop), event);
        }
        for &prop in &outcome.taken {
            let name = cave.prop_name(prop).unwrap_or_default().into();
            let position = cave.to_world(cave.prop(prop).map_or(Vec3::ZERO, |prop| prop.position));
            let event = move |prop_entity| PropTaken { entity, prop, name, position, prop_entity };
            self.edit_events.push_about(entity_of(prop), event);
        }
    }
}
