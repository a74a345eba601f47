//! A cave's mission, and its locks.

use super::CaveWorld;
use crate::{
    edit::{self, Edit, EditError, Outcome},
    mission::{KeyId, MissionPlan},
    sector::PropId,
};

impl CaveWorld {
    /// The plan of its mission, if its recipe has one.
    pub fn mission(&self) -> Option<&MissionPlan> {
        self.generator().mission()
    }

    /// The key called `name`, for an edit. The error lists those that there are.
    pub fn key_id(&self, name: &str) -> Result<KeyId, EditError> {
        self.mission()
            .and_then(|plan| plan.key_id(name))
            .ok_or_else(|| EditError::no_such_key(name, self.mission()))
    }

    /// The prop that is this key, for [`take`](Self::take), if its level is loaded.
    pub fn key_prop(&self, key: KeyId) -> Option<PropId> {
        edit::key_prop(&self.store, key)
    }

    /// Whether that prop has been taken. Like any edit, that is saved, replicated and can be undone.
    pub fn is_key_taken(&self, key: KeyId) -> bool {
        self.key_prop(key).and_then(|prop| self.prop(prop)).is_some_and(|prop| prop.taken)
    }

    /// Opens a key's gate. See [`apply`](Self::apply).
    pub fn unlock(&mut self, key: KeyId) -> Result<Outcome, EditError> {
        self.apply(&Edit::Unlock { key })
    }

    /// Whether a key's gate has gone, if its level is loaded. Filling the doorway does not lock it again.
    pub fn is_unlocked(&self, key: KeyId) -> Option<bool> {
        edit::is_unlocked(&self.store, key)
    }
}
