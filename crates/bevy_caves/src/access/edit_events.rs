//! The events of edits, which fire in the order in which the edits were made.

use std::{collections::VecDeque, sync::Arc};

use bevy::prelude::*;
use caves_core::{Author, Brush, Edit, Outcome, save::SequencedEdit};

use super::Caves;
use crate::{
    cave::{
        CaveDug, CaveEdited, CaveOpened, CavePainted, CaveStruck, CaveUndone, CaveUnlocked, LiquidBreached,
        LoadedCave, PropTaken, PropUnsupported, RockFell, VeinMined,
    },
    entities::{Cause, Fall, FixtureEntities, FixtureId},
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
            let prop = if_spawned(world, prop);
            world.trigger(event(prop));
        }));
    }

    /// Shows the debris of `fall`, and fires `events`, which are about its pieces in the same order.
    fn push_fall(&mut self, fall: Fall, events: Vec<RockFell>) {
        self.waiting.push_back(Box::new(move |world| {
            for (debris, event) in fall.show(world).into_iter().zip(events) {
                let debris = if_spawned(world, debris);
                world.trigger(RockFell { debris, ..event });
                world.flush();
            }
        }));
    }
}

fn if_spawned(world: &World, entity: Option<Entity>) -> Option<Entity> {
    entity.filter(|&entity| world.get_entity(entity).is_ok())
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

/// An edit that has just changed a cave.
struct Done<'a> {
    entity: Entity,
    cave: &'a LoadedCave,
    author: Author,
    edit: Edit,
    outcome: &'a Outcome,
}

impl Done<'_> {
    fn brush(&self) -> Option<Brush> {
        Some(self.cave.brush_to_world(self.edit.brush()?))
    }

    fn position(&self) -> Option<Vec3> {
        let local = match self.edit {
            Edit::Mine { vein, .. } => self.cave.vein(vein)?.position,
            Edit::Take { prop } => self.cave.prop(prop)?.position,
            Edit::Unlock { key } => self.cave.mission()?.locks.get(usize::from(key.0))?.position,
            other => {
                let (min, max) = other.brush()?.shape.bounds();
                min.midpoint(max)
            }
        };
        Some(self.cave.to_world(local))
    }

    fn tell_of_strike(&self, events: &mut EditEvents, is_prediction: bool) {
        let &Self { entity, cave, author, edit, outcome } = self;
        if let Some(position) = self.position() {
            let removed = cave.amounts(&outcome.removed);
            events.push(CaveStruck { entity, author, edit, position, removed, is_prediction });
        }
    }

    fn tell_of_rock(&self, events: &mut EditEvents) {
        let &Self { entity, cave, author, edit, outcome } = self;
        let Some((brush, position)) = self.brush().zip(self.position()) else { return };
        let (removed, added) = (cave.amounts(&outcome.removed), cave.amounts(&outcome.added));
        if outcome.removed_m3 != 0.0 || removed.total() + added.total() > 0.0 {
            let removed_m3 = cave.frame.volume_to_world(outcome.removed_m3);
            events.push(CaveDug { entity, author, brush, position, removed_m3, removed, added });
        }
        if let Edit::Paint { material, .. } = edit
            && outcome.painted_m3 > 0.0
        {
            let material = cave.materials()[material].name.clone();
            let painted_m3 = cave.frame.volume_to_world(outcome.painted_m3);
            events.push(CavePainted { entity, author, brush, material, painted_m3 });
        }
    }

    fn tell_of_undo(&self, events: &mut EditEvents, author: Author) {
        let &Self { entity, cave, author: made_by, edit, outcome } = self;
        let (removed, added) = (cave.amounts(&outcome.removed), cave.amounts(&outcome.added));
        events.push(CaveUndone { entity, author, edit, made_by, brush: self.brush(), removed, added });
    }

    fn tell_of_gate(&self, events: &mut EditEvents) {
        let &Self { entity, cave, author, outcome, .. } = self;
        if let (Some(key), Some(plan), Some(position)) = (outcome.unlocked, cave.mission(), self.position()) {
            events.push(CaveUnlocked {
                entity,
                author,
                key: plan.keys[usize::from(key.0)].name.clone(),
                position,
            });
        }
    }

    fn tell_of_breaches(&self, events: &mut EditEvents) {
        let &Self { entity, cave, author, outcome, .. } = self;
        for opened in &outcome.opened {
            let (breach, volume_m3) =
                (cave.to_world(opened.breach), cave.frame.volume_to_world(opened.volume_m3));
            events.push(CaveOpened { entity, author, region: opened.region, breach, volume_m3 });
        }
    }

    fn tell_of_leaks(&self, events: &mut EditEvents, author: Author) {
        let &Self { entity, cave, outcome, .. } = self;
        for breach in &outcome.breaches {
            let liquid = cave.liquids()[usize::from(breach.liquid.0)].name.clone();
            let (position, depth) = (cave.to_world(breach.position), breach.depth * cave.frame.scale);
            events.push(LiquidBreached { entity, author, liquid, position, depth });
        }
    }

    fn tell_of_fixtures(&self, events: &mut EditEvents, fixtures: &mut FixtureEntities) {
        let &Self { entity, cave, author, outcome, .. } = self;
        for mined in outcome.mined.iter().cloned() {
            let caves_core::Mined { vein, position, mineral, amount, integrity } = mined;
            let position = cave.to_world(position);
            events.push(VeinMined { entity, author, vein, position, mineral, amount, integrity });
        }
        for &prop in &outcome.unsupported {
            let event = move |prop_entity| PropUnsupported { entity, prop, prop_entity };
            events.push_about(fixtures.hand_out(FixtureId::Prop(prop)), event);
        }
        for &prop in &outcome.taken {
            let name = cave.prop_name(prop).unwrap_or_default().into();
            let position = cave.to_world(cave.prop(prop).map_or(Vec3::ZERO, |prop| prop.position));
            let event = move |prop_entity| PropTaken { entity, author, prop, name, position, prop_entity };
            events.push_about(fixtures.hand_out(FixtureId::Prop(prop)), event);
        }
    }

    fn fall(&self, cause: Cause) -> Fall {
        Fall {
            pieces: self.outcome.fallen.iter().cloned().map(Arc::new).collect(),
            reverts: self.outcome.reverts,
            ..Fall::of_nothing(self.entity, self.cave, cause)
        }
    }

    fn tell_of_fall(&self, events: &mut EditEvents) {
        let &Self { entity, cave, author, .. } = self;
        let fall = self.fall(Cause::Edit { number: cave.edit_count() - 1 });
        let fell = fall.pieces.iter().map(|piece| RockFell {
            entity,
            author,
            piece: piece.clone(),
            transform: cave.frame.place(piece.center),
            volume_m3: cave.frame.volume_to_world(piece.volume_m3),
            materials: cave.amounts(&piece.materials),
            debris: None,
        });
        let fell = fell.collect();
        events.push_fall(fall, fell);
    }
}

impl Caves<'_, '_> {
    /// For an edit that counts. `subject` is what it took back or made again, if it is an undo or a redo.
    pub(super) fn announce(
        &mut self,
        entity: Entity,
        message: SequencedEdit,
        subject: Option<(Edit, Author)>,
        outcome: &Outcome,
    ) {
        let Ok((_, cave)) = self.loaded.get(entity) else { return };
        let (edit, author) = subject.unwrap_or((message.edit, message.author));
        let (done, events) = (Done { entity, cave, author, edit, outcome }, &mut *self.edit_events);
        self.commands.queue(fire);
        events.push(CaveEdited { entity, message });
        if message.edit == Edit::Undo {
            done.tell_of_undo(events, message.author);
        } else {
            if !outcome.was_predicted {
                done.tell_of_strike(events, false);
            }
            done.tell_of_rock(events);
            done.tell_of_breaches(events);
            done.tell_of_gate(events);
            // A cave has none until the commands that follow its arrival are applied.
            let mut fixtures = self.fixtures.get_mut(entity).ok();
            done.tell_of_fixtures(events, fixtures.as_deref_mut().unwrap_or(&mut default()));
        }
        done.tell_of_leaks(events, message.author);
        done.tell_of_fall(events);
    }

    pub(super) fn announce_prediction(&mut self, entity: Entity, edit: Edit, outcome: &Outcome) {
        let Ok((_, cave)) = self.loaded.get(entity) else { return };
        let author = *self.author;
        let done = Done { entity, cave, author, edit, outcome };
        self.commands.queue(fire);
        done.tell_of_strike(&mut self.edit_events, true);
        self.edit_events.push_fall(done.fall(Cause::Prediction { edit, author }), Vec::new());
    }

    pub(super) fn announce_retraction(&mut self, entity: Entity) {
        let Ok((_, cave)) = self.loaded.get(entity) else { return };
        self.commands.queue(fire);
        self.edit_events.push_fall(Fall::of_nothing(entity, cave, Cause::Retraction), Vec::new());
    }
}
