//! Saving, as files and as bytes.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use caves_core::save::{Form, GameDataTooLarge};

use super::{Caves, requests::Requests, stand_in::StandIn, writer::Written};
use crate::cave::{CaveSaveFailed, CaveSaved, LoadedCave};

impl Caves<'_, '_> {
    /// Writes a durable save, whole or not at all, making its folder if need be. [`CaveSaved`] or
    /// [`CaveSaveFailed`] follows.
    ///
    /// It is of the cave as it is now. If there is none yet, or a load or a reset was asked for earlier, it
    /// waits for that cave. It is finished even if the cave is despawned or the app ends.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn save(&mut self, cave: Entity, path: impl Into<std::path::PathBuf>) {
        use super::requests::{Action, Save};
        let snapshot = self.lasting(cave).map(|loaded| Box::new(loaded.world.clone()));
        if snapshot.is_none() {
            self.refresh_stand_in(cave);
        }
        self.requests.push(cave, Action::Save(Save { path: path.into(), snapshot, unread: Vec::new() }));
    }

    /// A cave as bytes, for a game's own save file or for a player who joins. `None` until it is ready,
    /// and while a load or a reset is about to replace it.
    ///
    /// To keep the work off the frame, clone the [`CaveWorld`](caves_core::CaveWorld), which is cheap, and
    /// call its `to_bytes` in a task.
    pub fn to_bytes(&self, cave: Entity, form: Form) -> Option<Vec<u8>> {
        Some(self.lasting(cave)?.to_bytes(form))
    }

    /// Gives a cave bytes of your own, which every save of it holds from now on. Read them back from its
    /// [`game_data`](caves_core::CaveWorld::game_data) on [`CaveReady`](crate::CaveReady).
    ///
    /// It gives false, and does nothing, whenever [`to_bytes`](Self::to_bytes) would give `None`.
    pub fn set_game_data(&mut self, cave: Entity, bytes: &[u8]) -> Result<bool, GameDataTooLarge> {
        let is_leaving = self.requests.will_replace(cave);
        let Some((_, mut loaded)) = self.loaded.get_mut(cave).ok().filter(|_| !is_leaving) else {
            return Ok(false);
        };
        loaded.bypass_change_detection().world.set_game_data(bytes).map(|()| true)
    }

    /// The cave, unless it is on its way out.
    fn lasting(&self, cave: Entity) -> Option<&LoadedCave> {
        self.get(cave).filter(|_| !self.requests.will_replace(cave))
    }

    fn refresh_stand_in(&mut self, cave: Entity) {
        if let Ok((generation, _)) = self.work.get(cave) {
            let stand_in = StandIn::new(generation, self.get(cave));
            self.requests.stand_ins.insert(cave, stand_in);
        }
    }
}

/// A cave may go at any moment, so a save that waits for one has a fresh copy in each frame.
pub(super) fn refresh_stand_ins(mut caves: Caves) {
    let waiting = caves.requests.queue.iter().filter(|request| request.action.awaits_snapshot());
    let awaited: EntityHashSet = waiting.map(|request| request.cave).collect();
    caves.requests.stand_ins.retain(|cave, _| awaited.contains(cave));
    awaited.into_iter().for_each(|cave| caves.refresh_stand_in(cave));
}

pub(super) fn announce(mut commands: Commands, mut requests: ResMut<Requests>) {
    let saves = &mut requests.writer.unannounced;
    let finished = saves.iter().take_while(|save| save.result.get().is_some()).count();
    for Written { cave: entity, path, result } in saves.drain(..finished) {
        match result.wait().clone() {
            Ok(()) => commands.trigger(CaveSaved { entity, path }),
            Err(error) => commands.trigger(CaveSaveFailed { entity, path, error }),
        }
    }
}
