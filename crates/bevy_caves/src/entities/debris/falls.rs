//! Giving each piece that falls its entity, once, even if it was predicted first.

use std::sync::Arc;

use bevy::prelude::*;
use caves_core::{Author, Edit, Piece};

use super::{
    CaveDebris, Debris, DebrisMotion, Dust,
    dust::{MOST_PUFFS, radius_of},
    motion::{AwaitsBody, Guided, MakeBodies},
};
use crate::cave::{Frame, LoadedCave};

/// What an edit, a prediction or a retraction does to a cave's debris.
pub(crate) struct Fall {
    pub cave: Entity,
    pub cause: Cause,
    pub pieces: Vec<Arc<Piece>>,
    /// The number of the edit that it takes back.
    pub reverts: Option<u64>,
    /// The predictions that are pending after it.
    pub pending: Vec<(Edit, Author)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Cause {
    Edit { number: u64 },
    Prediction { edit: Edit, author: Author },
    Retraction,
}

/// The pieces that predictions have shown, and that no edit of the server's has cut free yet.
#[derive(Component, Default)]
pub(super) struct Foreseen(Vec<ForeseenPiece>);

struct ForeseenPiece {
    prediction: (Edit, Author),
    piece: Arc<Piece>,
    debris: Option<Entity>,
}

impl Foreseen {
    /// Takes out the one that is much the same as `piece`. Another player may have cut it a little
    /// differently, or first.
    fn claim(&mut self, piece: &Piece) -> Option<ForeseenPiece> {
        let distance = |shown: &ForeseenPiece| shown.piece.center.distance(piece.center);
        let alike = self.0.iter().enumerate().filter(|(_, shown)| {
            distance(shown) <= radius_of(piece)
                && (0.5..=2.0).contains(&(shown.piece.volume_m3 / piece.volume_m3))
        });
        let (index, _) = alike.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
        Some(self.0.swap_remove(index))
    }
}

impl Fall {
    pub fn of_nothing(entity: Entity, cave: &LoadedCave, cause: Cause) -> Self {
        Self { cave: entity, cause, pieces: Vec::new(), reverts: None, pending: cave.predictions().collect() }
    }

    /// Spawns and despawns debris. Gives the entity of each piece, if it has one.
    pub fn show(self, world: &mut World) -> Vec<Option<Entity>> {
        let none = vec![None; self.pieces.len()];
        let has_foreseen = world.get::<Foreseen>(self.cave).is_some_and(|foreseen| !foreseen.0.is_empty());
        if self.pieces.is_empty() && self.reverts.is_none() && !has_foreseen {
            return none;
        }
        world.run_system_cached_with(show, self).ok().flatten().unwrap_or(none)
    }
}

fn show(
    In(fall): In<Fall>,
    mut commands: Commands,
    mut caves: Query<(&LoadedCave, &CaveDebris, &mut Foreseen)>,
    mut all_debris: Query<(Entity, &mut Debris)>,
    make_bodies: Option<Res<MakeBodies>>,
) -> Option<Vec<Option<Entity>>> {
    let (cave, settings, mut foreseen) = caves.get_mut(fall.cave).ok()?;
    if fall.reverts.is_some() {
        let undone = all_debris.iter().filter(|(_, it)| it.cave == fall.cave && it.edit == fall.reverts);
        undone.for_each(|(entity, _)| commands.entity(entity).try_despawn());
    }

    let number = if let Cause::Edit { number } = fall.cause { Some(number) } else { None };
    let mut spawner = Spawner {
        cave: fall.cave,
        frame: cave.frame,
        edit: number,
        settings: if cave.frame.has_size() { *settings } else { CaveDebris::OFF },
        has_physics: make_bodies.is_some(),
        pieces: 0,
        puffs: 0,
    };
    let mut entities = vec![None; fall.pieces.len()];
    let mut largest_first: Vec<_> = fall.pieces.iter().zip(&mut entities).collect();
    largest_first.sort_by(|a, b| b.0.volume_m3.total_cmp(&a.0.volume_m3));
    for (piece, entity) in largest_first {
        if let Some(shown) = number.and_then(|_| foreseen.claim(piece)) {
            *entity = shown.debris;
            if let Some((_, mut debris)) = shown.debris.and_then(|shown| all_debris.get_mut(shown).ok()) {
                debris.edit = number;
            }
            continue;
        }
        *entity = spawner.spawn(&mut commands, piece);
        if let Cause::Prediction { edit, author } = fall.cause {
            foreseen.0.push(ForeseenPiece {
                prediction: (edit, author),
                piece: piece.clone(),
                debris: *entity,
            });
        }
    }

    // Their predictions are over, and they never fell.
    let mistaken = foreseen.0.extract_if(.., |shown| !fall.pending.contains(&shown.prediction));
    for debris in mistaken.filter_map(|shown| shown.debris).filter(|&debris| all_debris.contains(debris)) {
        commands.entity(debris).try_despawn();
    }
    Some(entities)
}

/// Spawns the pieces of one fall, and no more than a cave may have.
struct Spawner {
    cave: Entity,
    frame: Frame,
    edit: Option<u64>,
    settings: CaveDebris,
    has_physics: bool,
    pieces: usize,
    puffs: usize,
}

impl Spawner {
    fn spawn(&mut self, commands: &mut Commands, piece: &Arc<Piece>) -> Option<Entity> {
        let is_crumb = piece.volume_m3 < self.settings.crumb_m3 || piece.mesh.is_empty();
        if is_crumb || self.pieces >= self.settings.most_pieces {
            if self.settings.dust && self.puffs < MOST_PUFFS {
                self.puffs += 1;
                Dust::spawn(commands, self.cave, self.frame, piece, piece.center);
            }
            return None;
        }
        self.pieces += 1;
        let place = self.frame.place(piece.center);
        let mut entity = commands.spawn((place, GlobalTransform::from(place)));
        entity.insert_if(Guided::new(self.frame, place), || self.settings.motion != DebrisMotion::Yours);
        entity.insert_if(AwaitsBody, || self.settings.motion == DebrisMotion::Tumble && self.has_physics);
        // Last, so that observers see the rest, and may despawn it.
        entity.insert(Debris { cave: self.cave, piece: piece.clone(), edit: self.edit, age: 0.0 });
        Some(entity.id())
    }
}
