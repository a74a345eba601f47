//! Tiles and bodies in `bevy_rapier3d`.

mod bodies;
mod buoyancy;
mod colliders;
mod debris;
mod keeping;
mod scene;
mod stand_ins;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*, transform::systems::mark_dirty_trees};
use bevy_rapier3d::{plugin::systems::update_character_controls, prelude::*};
pub use buoyancy::Buoyant;
pub(crate) use keeping::halt;

use super::{NeedsColliders, residents::Sightings, tiles};
use crate::{
    cave::{Cave, CaveSystems, LoadedCave, keep_while_loaded},
    changes,
    entities::{AwaitsBody, MakeBodies},
};

/// How a cave's colliders behave. Every [`Cave`] has one.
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

pub(crate) fn build(app: &mut App) {
    keep_while_loaded::<tiles::Tiles>(app);
    keep_while_loaded::<stand_ins::Simulated>(app);
    app.register_required_components::<Cave, CavePhysics>()
        .init_resource::<tiles::ChangesRead>()
        .init_resource::<Sightings>()
        .add_systems(PreStartup, join_physics)
        .add_observer(stand_ins::withdraw)
        .add_observer(debris::take_body_away);
}

/// Adds our systems round rapier's, in whichever schedule the game has put those. With no rapier in
/// the app there are none.
fn join_physics(mut commands: Commands, mut schedules: ResMut<Schedules>) {
    let has_rapier = |schedule: &Schedule| {
        schedule.graph().system_sets.contains(update_character_controls.into_system_set())
    };
    let stepping: Vec<_> =
        schedules.iter().filter(|found| has_rapier(found.1)).map(|found| found.1.label()).collect();
    let prepare =
        || tiles::follow_changes.pipe(scene::survey).pipe(keeping::before_step).pipe(colliders::update);
    for &label in &stepping {
        let before_step = prepare().pipe(stand_ins::aim_controllers).before(PhysicsSet::SyncBackend);
        let after_step = scene::survey.pipe(stand_ins::note_places).pipe(keeping::after_step);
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
            .configure_sets(label, RoundTheStep.run_if(has_work));
    }
    if stepping.is_empty() {
        return;
    }
    commands.insert_resource(MakeBodies);
    let make_bodies = debris::make_bodies.run_if(any_with_component::<AwaitsBody>);
    schedules.add_systems(PostUpdate, make_bodies.after(CaveSystems::Show).before(CaveSystems::Colliders));
    if !stepping.contains(&PostUpdate.intern()) {
        // A frame may have no step of its own, and casts should still meet the rock that is drawn.
        schedules
            .add_systems(PostUpdate, prepare().map(drop).run_if(has_work).in_set(CaveSystems::Colliders));
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct RoundTheStep;

/// Whether there is a cave, and something in the app moves or has changed lately. After that, tiles
/// need a while to lapse.
fn has_work(
    caves: Query<(), With<LoadedCave>>,
    changed: Query<
        (),
        (With<LoadedCave>, Or<(Changed<LoadedCave>, Changed<CavePhysics>, Changed<RapierContextEntityLink>)>),
    >,
    bodies: Query<&RigidBody>,
    others: Query<(), Or<(With<KinematicCharacterController>, With<NeedsColliders>, With<AwaitsBody>)>>,
    mut quiet_for: Local<u32>,
) -> bool {
    let is_busy =
        !changed.is_empty() || !others.is_empty() || bodies.iter().any(|kind| *kind != RigidBody::Fixed);
    *quiet_for = if is_busy { 0 } else { quiet_for.saturating_add(1) };
    !caves.is_empty() && *quiet_for <= tiles::LINGER + 1
}
