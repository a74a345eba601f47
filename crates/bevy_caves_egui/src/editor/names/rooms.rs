//! What names a room: the pools.

use bevy_caves::{Recipe, caves_core::Room};

use super::{Fate, lost};

pub(super) fn follow(recipe: &mut Recipe, before: &[Room]) {
    for lost in lost(before, &recipe.rooms, |room| &room.name) {
        if let Fate::Clashed = lost.fate {
            recipe.rooms[lost.index].name = lost.old.into();
        }
        for level in &mut recipe.levels {
            level.rooms.iter_mut().for_each(|pool| pool.pool.retain_mut(|(name, _)| lost.update(name)));
            level.rooms.retain(|pool| !pool.pool.is_empty());
        }
    }
}
