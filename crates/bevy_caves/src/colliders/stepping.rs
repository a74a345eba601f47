//! Finding the app's physics engine, and when there is work to do round its steps.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, InternedSystemSet},
    prelude::*,
};

use super::{CaveWalker, NeedsColliders, building::Simulated, residents::Sightings, tiles};
use crate::{
    cave::{LoadedCave, keep_while_loaded},
    entities::{AwaitsBody, MakeBodies},
};

pub(crate) fn build(app: &mut App) {
    keep_while_loaded::<tiles::Tiles>(app);
    keep_while_loaded::<Simulated>(app);
    app.init_resource::<tiles::ChangesRead>()
        .init_resource::<Sightings>()
        .add_systems(PreStartup, join_physics);
    #[cfg(feature = "rapier")]
    super::rapier::build(app);
    #[cfg(feature = "avian")]
    super::avian::build(app);
}

/// Adds our systems round those of the first engine that the app has. With no engine there are none.
fn join_physics(mut commands: Commands, mut schedules: ResMut<Schedules>) {
    let engines: &[fn(&mut Schedules) -> bool] = &[
        #[cfg(feature = "rapier")]
        super::rapier::join,
        #[cfg(feature = "avian")]
        super::avian::join,
    ];
    if engines.iter().any(|join| join(&mut schedules)) {
        commands.insert_resource(MakeBodies);
    }
}

/// The schedules that the game has put an engine's `step` in.
pub(super) fn schedules_with(schedules: &Schedules, step: InternedSystemSet) -> Vec<InternedScheduleLabel> {
    let stepping = schedules.iter().filter(|(_, schedule)| schedule.graph().system_sets.contains(step));
    stepping.map(|(_, schedule)| schedule.label()).collect()
}

/// Settles a body that has just been teleported. A dynamic one loses the speed that it gathered while it
/// waited with no cave under it.
pub(crate) fn halt(commands: &mut Commands, entity: Entity) {
    #[cfg(feature = "rapier")]
    commands.run_system_cached_with(super::rapier::halt, entity);
    #[cfg(feature = "avian")]
    commands.run_system_cached_with(super::avian::halt, entity);
}

/// Our systems before and after a step.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RoundTheStep;

/// Whether there is a cave, and something in the app moves or has changed lately. After that, tiles
/// need a while to lapse.
pub(super) fn has_work(
    In(engine_is_busy): In<bool>,
    caves: Query<Ref<LoadedCave>>,
    others: Query<(), Or<(With<CaveWalker>, With<NeedsColliders>, With<AwaitsBody>)>>,
    mut quiet_for: Local<u32>,
) -> bool {
    let is_busy = engine_is_busy || !others.is_empty() || caves.iter().any(|cave| cave.is_changed());
    *quiet_for = if is_busy { 0 } else { quiet_for.saturating_add(1) };
    !caves.is_empty() && *quiet_for <= tiles::LINGER + 1
}
