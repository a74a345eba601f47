//! What a game on Avian needs beside the rest of the plugin. Add Avian's `PhysicsPlugins`, and caves get colliders.

mod bodies;
mod buoyancy;
mod colliders;
mod debris;
mod moving;
mod walkers;

use avian3d::{collider_tree::update_moved_collider_aabbs, prelude::*};
use bevy::{
    ecs::{
        schedule::{ScheduleConfigs, ScheduleLabel},
        system::ScheduleSystem,
    },
    prelude::*,
};
pub(super) use moving::halt;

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

/// How a cave's colliders behave in Avian. Every [`Cave`] has one.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct CavePhysics {
    /// What the rock collides with.
    pub layers: CollisionLayers,
    /// Its grip.
    pub friction: Friction,
    /// Its bounce.
    pub restitution: Restitution,
    /// How far bodies stay off the rock, in metres.
    pub skin: f32,
    /// Whether a body on open terrain is stopped at the cave's sides. Turn it off where the game has
    /// ground of its own beyond them.
    pub fence: bool,
    /// What new [`Debris`](crate::Debris) collides with. Leave the player out if it is only for show.
    pub debris_layers: CollisionLayers,
    /// The density of new debris, in kilograms for each cubic metre of the world.
    pub debris_density: f32,
}

impl Default for CavePhysics {
    fn default() -> Self {
        Self {
            layers: default(),
            friction: Friction::new(0.8),
            restitution: default(),
            skin: 0.02,
            fence: true,
            debris_layers: default(),
            debris_density: 2600.0,
        }
    }
}

/// Marks a kinematic body that you move yourself, as with `MoveAndSlide`, so that it is kept in the cave as a
/// dynamic body is. A [`CaveWalker`] is one already.
///
/// Move its `Transform` in [`MoveCharacters`]. Set its `LinearVelocity` before that: there are colliders as far as
/// that will take it.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(RigidBody::Kinematic, CustomPositionIntegration)]
pub struct CaveCharacter;

/// Where to move a [`CaveCharacter`], in the schedule that Avian runs in. By then it is clear of the rock and has
/// colliders round it. A move at any other time is taken for a teleport.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MoveCharacters;

pub(super) fn build(app: &mut App) {
    app.register_required_components::<Cave, CavePhysics>()
        .init_resource::<colliders::HaveMoved>()
        .add_observer(colliders::wake_those_touching)
        .add_observer(debris::take_body_away)
        .add_observer(walkers::take_body_away);
}

/// Adds our systems round Avian's, in whichever schedule the game has put those. Gives false if in none.
///
/// Walkers move in every frame, so that a camera on one is smooth. All else moves in Avian's steps.
pub(super) fn join(schedules: &mut Schedules) -> bool {
    let Some(&label) = schedules_with(schedules, PhysicsSystems::StepSimulation.intern()).first() else {
        return false;
    };
    let drive = || walkers::drive.run_if(any_with_component::<CaveWalker>);
    let walk = || walkers::walk.run_if(any_with_component::<CaveWalker>);
    if label == PostUpdate.intern() {
        let before = (drive(), prepare::<true, true>(), walk()).chain();
        schedules.add_systems(label, before.in_set(BeforeTheStep).in_set(CaveSystems::Colliders));
        schedules.add_systems(label, finish::<true, true>().in_set(AfterTheStep));
    } else {
        // An edit made since the last step must be heard of before this one.
        schedules.add_systems(label, changes::publish.before(RoundTheStep));
        schedules.add_systems(
            label,
            (prepare::<true, false>().in_set(BeforeTheStep), finish::<true, false>().in_set(AfterTheStep)),
        );
        let frame = (drive(), prepare::<false, true>(), walk(), finish::<false, true>()).chain();
        schedules
            .add_systems(PostUpdate, frame.run_if(is_busy.pipe(has_work)).in_set(CaveSystems::Colliders));
    }
    let hand_over = moving::hand_over_characters.after(MoveCharacters).before(PhysicsSystems::Prepare);
    let buoy = buoyancy::buoy
        .run_if(any_with_component::<Buoyant>)
        .after(BeforeTheStep)
        .before(PhysicsSystems::Prepare);
    let make_bodies = debris::make_bodies.run_if(any_with_component::<AwaitsBody>);
    schedules
        .add_systems(label, (hand_over.in_set(RoundTheStep), buoy))
        .configure_sets(
            label,
            (BeforeTheStep, MoveCharacters)
                .chain()
                .after(PhysicsSystems::First)
                .before(PhysicsSystems::Prepare),
        )
        .configure_sets(label, AfterTheStep.after(PhysicsSystems::Writeback).before(PhysicsSystems::Last))
        .configure_sets(label, (BeforeTheStep, AfterTheStep).in_set(RoundTheStep))
        .configure_sets(label, RoundTheStep.run_if(is_busy.pipe(has_work)))
        .add_systems(PostUpdate, make_bodies.after(CaveSystems::Show).before(CaveSystems::Colliders));
    true
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct BeforeTheStep;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct AfterTheStep;

/// What comes before a move of all `BODIES` but walkers, of `WALKERS`, or of both.
fn prepare<const BODIES: bool, const WALKERS: bool>() -> ScheduleConfigs<ScheduleSystem> {
    let keep = tiles::follow_changes.pipe(bodies::survey::<BODIES, WALKERS>).pipe(keeping::before_step);
    (
        moving::adopt_positions.run_if(|| BODIES),
        keep.pipe(moving::stop_at_walls).pipe(moving::hand_over).pipe(colliders::update),
        update_moved_collider_aabbs::<Collider>.run_if(colliders::have_moved),
    )
        .chain()
}

/// What comes after it.
fn finish<const BODIES: bool, const WALKERS: bool>() -> ScheduleConfigs<ScheduleSystem> {
    let keep = bodies::survey::<BODIES, WALKERS>.pipe(keeping::after_step).pipe(moving::stop_at_walls);
    (colliders::undo_rounding.run_if(|| BODIES), keep.map(drop)).chain()
}

fn is_busy(changed: Query<(), (With<LoadedCave>, Changed<CavePhysics>)>, bodies: Query<&RigidBody>) -> bool {
    !changed.is_empty() || bodies.iter().any(|kind| !kind.is_static())
}
