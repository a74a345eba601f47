//! How debris and dust grow old, and go.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    CaveDebris, Debris, DebrisMotion, Dust, KeepDebris,
    dust::MOST_PUFFS,
    motion::{AwaitsBody, Guided},
};
use crate::cave::{Frame, LoadedCave};

/// How long a piece takes to shrink away, in seconds.
const CRUMBLE_SECONDS: f32 = 0.6;

/// On debris that is shrinking away. It is no longer a body.
#[derive(Component)]
pub(crate) struct Crumbling {
    /// How much of its size it has left, from 1 to 0.
    size: f32,
}

impl Crumbling {
    pub fn begin(commands: &mut Commands, debris: Entity) {
        commands.entity(debris).try_insert_if_new(Self { size: 1.0 });
    }
}

pub(crate) fn age_debris(
    mut commands: Commands,
    time: Res<Time>,
    mut pieces: Query<(Entity, &mut Debris, &mut Transform, Option<&mut Crumbling>)>,
    mut puffs: Query<(Entity, &mut Dust)>,
) {
    for (entity, mut debris, mut transform, crumbling) in &mut pieces {
        debris.bypass_change_detection().age += time.delta_secs();
        let Some(mut crumbling) = crumbling else { continue };
        let size = crumbling.size - time.delta_secs() / CRUMBLE_SECONDS;
        if size > 0.0 {
            transform.scale *= size / std::mem::replace(&mut crumbling.size, size);
        } else {
            commands.entity(entity).try_despawn();
        }
    }
    for (_, mut dust) in &mut puffs {
        dust.age = (dust.age + time.delta_secs() / Dust::SECONDS).min(1.0);
    }
    let puffs = puffs.iter().map(|(entity, dust)| Aged { entity, cave: dust.cave, age: dust.age });
    overdue(puffs, |_, rank, age| rank >= MOST_PUFFS || age >= 1.0)
        .for_each(|puff| commands.entity(puff).try_despawn());
}

/// Crumbles the pieces that are too old or too many.
pub(super) fn expire(
    mut commands: Commands,
    caves: Query<&CaveDebris>,
    pieces: Query<(Entity, &Debris), (Without<KeepDebris>, Without<Crumbling>)>,
) {
    let pieces = pieces.iter().map(|(entity, debris)| Aged { entity, cave: debris.cave, age: debris.age });
    let is_due = |cave, rank, age| {
        caves.get(cave).is_ok_and(|settings| rank >= settings.most_pieces || age >= settings.seconds)
    };
    overdue(pieces, is_due).for_each(|piece| Crumbling::begin(&mut commands, piece));
}

struct Aged {
    entity: Entity,
    cave: Entity,
    age: f32,
}

/// Those that must go. `is_due` is given the cave of each, how many of that cave's are younger, and its age.
fn overdue(
    all: impl Iterator<Item = Aged>,
    is_due: impl Fn(Entity, usize, f32) -> bool,
) -> impl Iterator<Item = Entity> {
    let mut youngest_first: Vec<_> = all.collect();
    youngest_first.sort_by(|a, b| a.age.total_cmp(&b.age));
    let mut counts = EntityHashMap::<usize>::default();
    youngest_first.into_iter().filter_map(move |Aged { entity, cave, age }| {
        let count = counts.entry(cave).or_default();
        *count += 1;
        is_due(cave, *count - 1, age).then_some(entity)
    })
}

pub(super) fn start_to_crumble(
    added: On<Add, Crumbling>,
    mut commands: Commands,
    pieces: Query<(&Debris, &Transform)>,
    caves: Query<&CaveDebris>,
    transforms: TransformHelper,
) {
    let Ok((debris, &place)) = pieces.get(added.entity) else { return };
    let Ok(settings) = caves.get(debris.cave) else { return };
    let frame = Frame::of(debris.cave, &transforms);
    let mut entity = commands.entity(added.entity);
    entity.try_remove::<AwaitsBody>();
    entity.try_insert_if_new_and(Guided::new(frame, place), || settings.motion != DebrisMotion::Yours);
    if settings.dust
        && frame.has_size()
        && let Ok(global) = transforms.compute_global_transform(added.entity)
    {
        Dust::spawn(&mut commands, debris.cave, frame, &debris.piece, frame.local(global.translation()));
    }
}

pub(super) fn go_with_cave(
    discarded: On<Discard, LoadedCave>,
    mut commands: Commands,
    pieces: Query<(Entity, &Debris)>,
) {
    for (entity, _) in pieces.iter().filter(|(_, debris)| debris.cave == discarded.entity) {
        commands.entity(entity).try_despawn();
    }
}
