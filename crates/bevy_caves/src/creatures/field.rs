//! Keeping each shared field up to date, in tasks.

use bevy::{
    ecs::entity::EntityHashSet,
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{
    RecipeError,
    navigate::Agent,
    swarm::{FieldPlan, Heading, TargetField},
};

use super::Chase;
use crate::{
    cave::{Frame, LoadedCave, StartAt, pool},
    changes::{CaveChanged, Change},
};

/// How far a target moves before the field follows it, in voxels.
const SLACK: f32 = 0.25;

/// The way to some targets, for any number of creatures of one kind. Each of those has a [`Chase`] that
/// names this entity, or reads its [`FieldWays`].
///
/// It follows its targets and every edit, off the frame.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, opaque)]
#[require(FieldWays)]
pub struct SharedField {
    /// Who it is for, and how far it reaches. Its sizes are in the cave's own frame.
    pub plan: FieldPlan,
    /// Creatures make for the nearest of these, up to 64. Any that is despawned, or is nowhere, is left out.
    pub targets: Vec<Entity>,
    /// The cave that it is in. With none, it is the one that holds a target.
    pub cave: Option<Entity>,
    /// The least time between two updates, in seconds: 0.2 by default. There are none while nothing changes.
    pub interval: f32,
}

impl SharedField {
    /// One that leads `agent` to `target`.
    pub fn new(agent: Agent, target: Entity) -> Self {
        Self { plan: FieldPlan::new(agent), targets: vec![target], cave: None, interval: 0.2 }
    }
}

/// What a [`SharedField`] has found, as of its last update.
#[derive(Component, Default)]
pub struct FieldWays {
    pub(super) field: TargetField,
    /// The cave that it was made for, and where that is now.
    pub(super) cave: Option<(Entity, Frame)>,
    /// Counts the times that its cave became another.
    pub(super) caves_seen: u32,
    error: Option<RecipeError>,
    task: Option<Task<Result<TargetField, RecipeError>>>,
    /// What the latest update was begun with. The targets are in the cave's frame.
    asked: Option<(FieldPlan, Vec<Vec3>)>,
    is_stale: bool,
    /// The seconds until another update may begin.
    wait: f32,
}

impl FieldWays {
    /// The way for a body whose middle is at `position`, in world space. `None` before the first update, out
    /// of range, or if the body has no room or no footing near there.
    pub fn heading(&self, position: Vec3) -> Option<Heading> {
        self.read(position, TargetField::heading)
    }

    /// As [`heading`](Self::heading), with the direction in which to flee. The plan must allow for that, unless
    /// a [`Chase`] that flees follows the field.
    pub fn heading_away(&self, position: Vec3) -> Option<Heading> {
        self.read(position, TargetField::heading_away)
    }

    /// Whether it knows of every edit so far, and of where its targets are.
    pub fn is_current(&self) -> bool {
        self.asked.is_some() && self.task.is_none() && !self.is_stale
    }

    /// Why its plan is refused, if it is. That is logged too.
    pub fn error(&self) -> Option<&RecipeError> {
        self.error.as_ref()
    }

    fn read(&self, position: Vec3, read: fn(&TargetField, Vec3) -> Option<Heading>) -> Option<Heading> {
        let (_, frame) = self.cave?;
        let mut heading = read(&self.field, frame.local(position))?;
        (heading.direction, heading.up) = (frame.rotation * heading.direction, frame.rotation * heading.up);
        heading.distance *= frame.scale;
        heading.short_by = heading.short_by.map(|metres| metres * frame.scale);
        Some(heading)
    }

    fn finish(&mut self, entity: Entity) {
        let Some(result) = self.task.as_mut().and_then(check_ready) else { return };
        let error = result.as_ref().err().cloned();
        if let Some(error) = error.as_ref().filter(|&error| self.error.as_ref() != Some(error)) {
            warn!("the field {entity} is refused: {error}");
        }
        (self.field, self.error, self.task) = (result.unwrap_or_default(), error, None);
    }

    fn begin(&mut self, cave: &LoadedCave, plan: FieldPlan, targets: Vec<Vec3>) {
        let (world, mut field) = (cave.world.clone(), self.field.clone());
        (self.asked, self.is_stale) = (Some((plan, targets.clone())), false);
        self.task = Some(
            pool().spawn(async move { world.update_field(&mut field, &plan, &targets).map(|()| field) }),
        );
    }
}

pub(super) fn update(
    time: Res<Time>,
    mut changes: MessageReader<CaveChanged>,
    mut fields: Query<(Entity, Ref<SharedField>, &mut FieldWays)>,
    caves: Query<(Entity, Ref<LoadedCave>)>,
    chases: Query<&Chase>,
    unplaced: Query<(), With<StartAt>>,
    transforms: TransformHelper,
) {
    let replaced: EntityHashSet =
        changes.read().filter(|it| it.change == Change::Replaced).map(|it| it.cave).collect();
    let fled: EntityHashSet = chases.iter().filter(|chase| chase.flees).map(|chase| chase.field).collect();
    for (entity, shared, mut ways) in &mut fields {
        let targets = shared.targets.iter().filter(|&&target| !unplaced.contains(target));
        let targets = targets
            .filter_map(|&target| Some(transforms.compute_global_transform(target).ok()?.translation()));
        let targets: Vec<Vec3> = targets.filter(|target| target.is_finite()).collect();
        let holding = |&target: &Vec3| {
            LoadedCave::holding(caves.iter().map(|(entity, cave)| (entity, cave.into_inner())), target)
        };
        let last = ways.cave.map(|(cave, _)| cave);
        let home = shared.cave.or_else(|| Some(targets.iter().find_map(holding)?.0)).or(last);
        let home = home.and_then(|home| caves.get(home).ok()).filter(|(_, cave)| cave.frame.has_size());
        let id = home.as_ref().map(|&(cave, _)| cave);
        if id != last || id.is_some_and(|cave| replaced.contains(&cave)) {
            *ways = FieldWays { caves_seen: ways.caves_seen.wrapping_add(1), ..default() };
        }
        let Some((id, cave)) = home else { continue };
        ways.cave = Some((id, cave.frame));
        ways.finish(entity);

        let mut plan = shared.plan;
        plan.can_be_fled |= fled.contains(&entity);
        let targets: Vec<Vec3> = targets.into_iter().map(|target| cave.to_cave(target)).collect();
        let stayed = |(old, new): (&Vec3, &Vec3)| old.distance(*new) <= SLACK * cave.grid().voxel_size;
        let is_same = ways.asked.as_ref().is_some_and(|(asked, old)| {
            // A plan with a NaN in it never equals itself.
            let is_kept = *asked == plan || !shared.is_changed() && asked.can_be_fled == plan.can_be_fled;
            is_kept && old.len() == targets.len() && old.iter().zip(&targets).all(stayed)
        });
        ways.is_stale |= cave.is_changed() || !is_same;
        ways.wait -= time.delta_secs();
        if ways.is_stale && ways.task.is_none() && ways.wait <= 0.0 {
            // This takes NaN for 0.
            ways.wait = shared.interval.max(0.0);
            ways.begin(&cave, plan, targets);
        }
    }
}
