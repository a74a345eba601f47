//! Paths that are found in tasks.

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{
    Medium,
    navigate::{Agent, Budget, NoPath, Path},
};

use crate::{
    cave::{Cave, CaveProgress, LoadedCave, StartAt, pool},
    changes::{CaveChanged, Change},
};

/// Asks for a path from where its entity is. [`PathFound`] brings the answer, and this is then removed.
/// Change it or remove it to drop the search.
///
/// The search runs off the frame, on the cave as it was when it began. It generates any sectors that it needs,
/// for itself alone, so neither end has to be loaded.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, opaque)]
#[require(Transform, Search)]
pub struct FindPath {
    /// The goal, in world space.
    pub to: Vec3,
    /// Who it is for. Its sizes are in the cave's own frame.
    pub agent: Agent,
    /// What it may go through. By default, all but lava.
    pub medium: Medium,
    /// The most places to visit.
    pub budget: Budget,
}

impl FindPath {
    /// For `agent`, to a point in world space.
    pub fn new(agent: Agent, to: Vec3) -> Self {
        Self { to, agent, medium: default(), budget: default() }
    }
}

/// The answer to a [`FindPath`].
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct PathFound {
    /// The entity that asked.
    pub entity: Entity,
    /// In world space.
    pub path: Result<Path, NoPath>,
}

/// The cave that is being searched, and the work.
#[derive(Component, Default)]
pub(super) struct Search(Option<(Entity, Task<Result<Path, NoPath>>)>);

pub(super) fn find(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    mut searches: Query<(Entity, Option<Ref<FindPath>>, &mut Search), Without<StartAt>>,
    caves: Query<(Entity, &LoadedCave)>,
    unready: Query<&CaveProgress, (With<Cave>, Without<LoadedCave>)>,
    transforms: TransformHelper,
) {
    let replaced: Vec<Entity> =
        changes.read().filter(|it| it.change == Change::Replaced).map(|it| it.cave).collect();
    for (entity, asked, mut search) in &mut searches {
        let Some(asked) = asked else {
            commands.entity(entity).try_remove::<Search>();
            continue;
        };
        search.0.take_if(|(cave, _)| asked.is_changed() || replaced.contains(cave) || !caves.contains(*cave));
        let path = if let Some((cave, task)) = &mut search.0 {
            check_ready(task).zip(caves.get(*cave).ok()).map(|(found, (_, cave))| cave.path_to_world(found))
        } else {
            let from = transforms.compute_global_transform(entity).unwrap_or_default().translation();
            search.0 = LoadedCave::holding(caves.iter(), from).map(|(id, cave)| {
                let (world, FindPath { to, agent, medium, budget }) = (cave.world.clone(), *asked);
                let (from, to) = (cave.to_cave(from), cave.to_cave(to));
                (id, pool().spawn(async move { world.find_far_path(medium, from, to, &agent, budget) }))
            });
            let may_come = unready.iter().any(|progress| progress.error.is_none());
            (search.0.is_none() && !may_come).then_some(Err(NoPath::NoStart))
        };
        if let Some(path) = path {
            commands.entity(entity).try_remove::<(FindPath, Search)>();
            commands.trigger(PathFound { entity, path });
        }
    }
}
