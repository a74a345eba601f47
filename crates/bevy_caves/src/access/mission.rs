//! Playing a mission.

use bevy::prelude::*;
use caves_core::{Edit, EditError, Progress};

use super::{Caves, requests::Action};

impl Caves<'_, '_> {
    /// Opens the gate of the mission's key of this name, such as `"red"`. Whether the player has that key is
    /// for the game to say. [`CaveUnlocked`](crate::CaveUnlocked) follows.
    ///
    /// Gives false if it was already open, or has to wait for the cave to be ready. If it then fails,
    /// [`CaveFailed`](crate::CaveFailed) says why.
    pub fn unlock(&mut self, cave: Entity, key: &str) -> Result<bool, EditError> {
        let Some(loaded) = self.get(cave) else {
            self.requests.push(cave, Action::Unlock { key: key.into(), author: *self.author });
            return Ok(false);
        };
        let key = loaded.key_id(key)?;
        Ok(self.apply(cave, &Edit::Unlock { key })?.unlocked.is_some())
    }

    /// Whether the mission's key of this name has been taken, as by a [`KeyCarrier`](crate::KeyCarrier).
    pub fn has_key(&self, cave: Entity, key: &str) -> bool {
        self.get(cave).is_some_and(|cave| cave.key_id(key).is_ok_and(|key| cave.is_key_taken(key)))
    }

    /// How far along its cave's mission `position` is. `None` outside every cave, or in one with no mission.
    pub fn progress(&self, position: Vec3) -> Option<Progress> {
        let (_, cave) = self.at(position)?;
        let mut progress = cave.mission()?.progress(cave.to_cave(position))?;
        progress.from_start *= cave.frame.scale;
        Some(progress)
    }
}
