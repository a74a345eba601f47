//! A client that gets a snapshot of each new cave and then its edits, wanders about by itself, and
//! predicts its own swings.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{
        CaveWorld, GridBox,
        save::{Form, SequencedEdit},
    },
    *,
};

use super::entities;
use crate::harness::*;

const PLAYER: Author = Author(7);
/// How many frames a swing takes to reach the server.
const LAG: usize = 5;

/// What the server has to tell, in order.
#[derive(Resource, Default)]
struct Outbox(Vec<(Entity, News)>);

enum News {
    Replaced,
    Edit(SequencedEdit),
}

/// A swing on its way to the server.
struct Swing {
    edit: Edit,
    is_allowed: bool,
    frames_left: usize,
}

pub struct Replica {
    game: Game,
    cave: Option<Entity>,
    viewer: Entity,
    /// The server's cave that it has a snapshot of.
    original: Option<Entity>,
    needs_snapshot: bool,
    waiting: VecDeque<SequencedEdit>,
    swings: VecDeque<Swing>,
    pub edits_replayed: usize,
    pub predictions_settled: usize,
}

impl Replica {
    pub fn new(server: &mut Game) -> Self {
        let note_new_caves = |mut changes: MessageReader<CaveChanged>, mut outbox: ResMut<Outbox>| {
            let replaced = changes.read().filter(|changed| changed.change == Change::Replaced);
            outbox.0.extend(replaced.map(|changed| (changed.cave, News::Replaced)));
        };
        server.init_resource::<Outbox>().add_systems(Last, note_new_caves).add_observer(
            |edited: On<CaveEdited>, mut outbox: ResMut<Outbox>| {
                outbox.0.push((edited.entity, News::Edit(edited.message)));
            },
        );
        let mut game = Game::bare();
        let viewer = game.spawn(CaveViewer { radius: 8.0 });
        Self {
            game,
            cave: None,
            viewer,
            original: None,
            needs_snapshot: false,
            waiting: default(),
            swings: default(),
            edits_replayed: 0,
            predictions_settled: 0,
        }
    }

    /// Goes to a place, or to a sealed room if it knows of one.
    pub fn wander(&mut self, to: Vec3) {
        let loaded = self.cave.and_then(|cave| self.game.world().get::<LoadedCave>(cave));
        let sealed = loaded.and_then(|loaded| {
            let places =
                GridBox::sized(IVec3::new(0, -16, 0), IVec3::splat(16)).iter().map(|at| 2.0 * at.as_vec3());
            places.into_iter().find(|&at| loaded.region_at(at).is_some_and(|region| !region.open))
        });
        self.game.world_mut().entity_mut(self.viewer).insert(StartAt::point(sealed.unwrap_or(to)));
    }

    pub fn ask_for(&mut self, edit: Edit, is_allowed: bool) {
        let Some(cave) = self.cave else { return };
        self.game.caves(move |caves| caves.by(PLAYER).predict(cave, &edit).unwrap());
        self.swings.push_back(Swing { edit, is_allowed, frames_left: LAG });
    }

    fn deliver_swings(&mut self, server: &mut Game, original: Entity) {
        self.swings.iter_mut().for_each(|swing| swing.frames_left -= 1);
        while let Some(Swing { edit, is_allowed, .. }) =
            self.swings.pop_front_if(|swing| swing.frames_left == 0)
        {
            if is_allowed && server.world().get::<LoadedCave>(original).is_some() {
                server.caves(move |caves| caves.by(PLAYER).apply(original, &edit).unwrap());
            } else if let Some(cave) = self.cave {
                self.game.caves(move |caves| caves.retract(cave, &edit));
            }
        }
    }

    pub fn follow(&mut self, server: &mut Game, original: Entity) {
        self.deliver_swings(server, original);
        let news = std::mem::take(&mut server.world_mut().resource_mut::<Outbox>().0);
        for (_, news) in news.into_iter().filter(|&(cave, _)| cave == original) {
            match news {
                News::Replaced => self.needs_snapshot = true,
                News::Edit(edit) => self.waiting.push_back(edit),
            }
        }
        if self.needs_snapshot {
            self.waiting.clear();
            if let Some(bytes) = server.caves(move |caves| caves.to_bytes(original, Form::Compact)) {
                match self.cave {
                    Some(cave) => self.game.caves(move |caves| caves.load_bytes(cave, bytes.clone())),
                    None => self.cave = Some(self.game.spawn(FromSave::bytes(bytes))),
                }
                (self.original, self.needs_snapshot) = (Some(original), false);
            }
        }
        while let Some((cave, &edit)) = self.cave.zip(self.waiting.front())
            && let Some(result) = self.game.caves(move |caves| caves.replay(cave, &edit))
        {
            self.predictions_settled += usize::from(result.unwrap().was_predicted);
            self.waiting.pop_front();
            self.edits_replayed += 1;
        }
        self.game.update();
        entities::check_debris(&mut self.game);
    }

    pub fn has_caught_up(&mut self) -> bool {
        let cave = self.cave;
        self.waiting.is_empty()
            && self.swings.is_empty()
            && !self.game.caves(move |caves| cave.is_some_and(|cave| caves.is_generating(cave)))
    }

    pub fn check(&mut self, server: &Game, original: Entity) {
        let failures = self.game.heard::<CaveFailed>();
        assert!(failures.iter().all(|failed| matches!(failed.error, CaveError::Superseded)), "{failures:?}");
        let Some(theirs) = server.world().get::<LoadedCave>(original) else { return };
        assert_eq!(self.original, Some(original));
        entities::check_fixtures(&mut self.game);
        let ours = self.game.get::<LoadedCave>(self.cave.unwrap());
        assert_eq!(ours.predictions().count(), 0);
        let edits = theirs.edit_count();
        assert_eq!((ours.edit_count(), ours.state_hash()), (edits, theirs.state_hash()));
        for coord in theirs.saved_sectors() {
            let [ours, theirs] = [ours, theirs].map(|cave| {
                let mut alone = CaveWorld::new(cave.generator().clone());
                alone.insert(cave.sector(coord).cloned().unwrap_or_else(|| cave.loader(coord)().unwrap()));
                alone
            });
            let materials = |cave: &CaveWorld| cave.sample_materials(cave.grid().samples_of(coord)).unwrap();
            let place = format!("sector {coord}, after {edits} edits");
            assert!(ours.sample_hash() == theirs.sample_hash(), "the samples of {place}");
            assert!(materials(&ours) == materials(&theirs), "the materials of {place}");
            let [ours, theirs] = [&ours, &theirs].map(|cave| cave.sector(coord).unwrap());
            assert_eq!(ours.veins(), theirs.veins(), "{place}");
            assert_eq!(ours.props(), theirs.props(), "{place}");
        }
    }
}
