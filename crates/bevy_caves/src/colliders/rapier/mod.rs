//! Tiles and bodies in `bevy_rapier3d`.

mod bodies;
mod buoyancy;
mod colliders;
mod debris;
mod stand_ins;
mod stopping;
mod walkers;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*, transform::systems::mark_dirty_trees};
use bevy_rapier3d::{plugin::systems::update_character_controls, prelude::*};
pub(super) use stopping::halt;

use super::{
    Buoyant, CaveWalker, keeping,
    stepping::{RoundTheStep, has_work, schedules_with},
    tiles,
};
use crate::{
    cave::{Cave, CaveSystems, LoadedCave},
    changes,
    entities::AwaitsBody,
};

/// How a cave's colliders behave in rapier. Every [`Cave`] has one.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct CavePhysics {
    /// What the rock collides with.
    pub groups: CollisionGroups,
    /// Its grip.
    pub friction: Friction,
    /// Its bounce.
    pub restitution: Restitution,
    /// How far bodies stay off the rock, in metres. With none, rapier takes each triangle that a fast
    /// ball rolls onto for an impact, and the ball stutters.
    pub skin: f32,
    /// Whether a body on open terrain is stopped at the cave's sides. Turn it off where the game has
    /// ground of its own beyond them.
    pub fence: bool,
    /// What new [`Debris`](crate::Debris) collides with. Leave the player out if it is only for show.
    pub debris_groups: CollisionGroups,
    /// The density of new debris, in kilograms for each cubic metre of the world.
    pub debris_density: f32,
}

impl Default for CavePhysics {
    fn default() -> Self {
        let friction = Friction::coefficient(0.8);
        Self {
            groups: default(),
            friction,
            restitution: default(),
            skin: 0.02,
            fence: true,
            debris_groups: default(),
            debris_density: 2600.0,
        }
    }
}

pub(super) fn build(app: &mut App) {
    app.register_required_components::<Cave, CavePhysics>()
        .register_required_components::<Buoyant, Velocity>()
        .add_observer(stand_ins::withdraw)
        .add_observer(debris::take_body_away)
        .add_observer(walkers::take_body_away);
}

/// Adds our systems round rapier's, in whichever schedule the game has put those. Gives false if in none.
pub(super) fn join(schedules: &mut Schedules) -> bool {
    let stepping = schedules_with(schedules, update_character_controls.into_system_set().intern());
    if stepping.is_empty() {
        return false;
    }
    let prepare = || {
        let keep = tiles::follow_changes.pipe(bodies::survey).pipe(keeping::before_step);
        keep.pipe(stopping::stop_at_walls).pipe(colliders::update)
    };
    for &label in &stepping {
        let drive = walkers::drive.run_if(any_with_component::<CaveWalker>);
        let before_step =
            (drive, prepare().pipe(stand_ins::aim_controllers)).chain().before(PhysicsSet::SyncBackend);
        let keep = bodies::survey.pipe(stand_ins::note_places).pipe(keeping::after_step);
        let after_step = (
            keep.pipe(stopping::stop_at_walls).map(drop),
            walkers::feel_ground.run_if(any_with_component::<CaveWalker>),
        );
        let before_step = if label == PostUpdate.intern() {
            before_step.in_set(CaveSystems::Colliders)
        } else {
            // An edit made since the last step must be heard of before this one.
            schedules.add_systems(label, changes::publish.before(RoundTheStep));
            before_step
        };
        let systems = (
            before_step,
            // Rapier propagates transforms without this. It would miss the move of any root that has
            // children, such as a cave, and write a body's old position back.
            mark_dirty_trees.after(update_character_controls).before(RapierTransformPropagateSet),
            stand_ins::hand_over.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation),
            after_step.after(PhysicsSet::Writeback).before(TransformSystems::Propagate),
        );
        schedules
            .add_systems(label, systems.in_set(RoundTheStep))
            .add_systems(
                label,
                buoyancy::buoy.run_if(any_with_component::<Buoyant>).before(PhysicsSet::SyncBackend),
            )
            .configure_sets(label, RoundTheStep.run_if(is_busy.pipe(has_work)));
    }
    let make_bodies = debris::make_bodies.run_if(any_with_component::<AwaitsBody>);
    schedules.add_systems(PostUpdate, make_bodies.after(CaveSystems::Show).before(CaveSystems::Colliders));
    if !stepping.contains(&PostUpdate.intern()) {
        // A frame may have no step of its own, and casts should still meet the rock that is drawn.
        let prepare = prepare().map(drop).run_if(is_busy.pipe(has_work));
        schedules.add_systems(PostUpdate, prepare.in_set(CaveSystems::Colliders));
    }
    true
}

fn is_busy(
    changed: Query<(), (With<LoadedCave>, Or<(Changed<CavePhysics>, Changed<RapierContextEntityLink>)>)>,
    bodies: Query<&RigidBody>,
    characters: Query<(), With<KinematicCharacterController>>,
) -> bool {
    !changed.is_empty() || !characters.is_empty() || bodies.iter().any(|kind| *kind != RigidBody::Fixed)
}
