//! What names a room: the pools of levels, and of the mission.

use bevy_caves::{Recipe, caves_core::Room};

use super::{Fate, lost};

pub(super) fn follow(recipe: &mut Recipe, before: &[Room]) {
    for lost in lost(before, &recipe.rooms, |room| &room.name) {
        if let Fate::Clashed = lost.fate {
            recipe.rooms[lost.index].name = lost.old.into();
        }
        if let Some(mission) = &mut recipe.mission {
            mission.pool.retain_mut(|(name, _)| lost.update(name));
        }
        for level in &mut recipe.levels {
            level.rooms.iter_mut().for_each(|pool| pool.pool.retain_mut(|(name, _)| lost.update(name)));
            level.rooms.retain(|pool| !pool.pool.is_empty());
        }
    }
}
