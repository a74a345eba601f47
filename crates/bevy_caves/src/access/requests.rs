//! What has been asked of caves, and is not done yet.
//!
//! Requests are kept apart from the caves' entities, since an entity may not be spawned yet when one is
//! made, and may be gone before its turn. Those for one cave are served in order, and so are all that use
//! files, whichever cave they are for.

use std::path::PathBuf;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use caves_core::{Author, CaveWorld, Edit};

use super::{
    stand_in::StandIn,
    writer::{Contents, Writer},
};
use crate::{
    cave::CaveError,
    lifecycle::{Replacement, Revision},
};

/// The most loads and resets that wait in a row for one cave. A game may ask for one in every frame.
const MOST_REPLACEMENTS: usize = 8;

pub(super) struct Request {
    pub cave: Entity,
    pub action: Action,
    /// It is not refused in its first frame, when what it needs may be among commands not yet applied.
    pub is_new: bool,
    /// For a load or a reset, that of the cave at the end of the frame in which it was asked for.
    pub revision: Option<Revision>,
}

pub(super) enum Action {
    Replace { replacement: Replacement, has_begun: bool },
    Edit { edit: Edit, author: Author },
    Unlock { key: String, author: Author },
    LoadLevel(u8),
    Save(Save),
}

pub(super) struct Save {
    pub path: PathBuf,
    /// `None` while the cave to be saved is on its way.
    pub snapshot: Option<Box<CaveWorld>>,
    /// The files that failed to load while it waited.
    pub unread: Vec<PathBuf>,
}

impl Save {
    /// Writes its snapshot, or fails with `otherwise` if it has none. Either way, it is answered in its turn.
    pub fn write(self, writer: &mut Writer, cave: Entity, otherwise: CaveError) {
        let Self { path, snapshot, unread } = self;
        writer.save(cave, path, || Ok(Contents { world: *snapshot.ok_or(otherwise)?, unread }));
    }
}

impl Action {
    pub fn uses_file(&self) -> bool {
        match self {
            Self::Replace { replacement, .. } => replacement.path().is_some(),
            other => matches!(other, Self::Save(_)),
        }
    }

    pub fn awaits_snapshot(&self) -> bool {
        matches!(self, Self::Save(Save { snapshot: None, .. }))
    }
}

#[derive(Resource, Default)]
pub(super) struct Requests {
    /// Oldest first.
    pub queue: Vec<Request>,
    /// For each cave that a save is waiting for.
    pub stand_ins: EntityHashMap<StandIn>,
    pub writer: Writer,
}

impl Requests {
    pub fn push(&mut self, cave: Entity, action: Action) {
        self.queue.push(Request { cave, action, is_new: true, revision: None });
    }

    /// As [`push`](Self::push), but ahead of all else for that cave.
    pub fn push_first(&mut self, cave: Entity, action: Action) {
        let first = self.queue.iter().position(|request| request.cave == cave).unwrap_or(self.queue.len());
        self.queue.insert(first, Request { cave, action, is_new: true, revision: None });
    }

    /// Whether a load or a reset of `cave` is unfinished.
    pub fn will_replace(&self, cave: Entity) -> bool {
        self.queue
            .iter()
            .any(|request| request.cave == cave && matches!(request.action, Action::Replace { .. }))
    }

    /// Drops the oldest of the replacements that wait in a row for `cave`, if there is no room for
    /// another. Gives whether it did.
    pub fn make_room(&mut self, cave: Entity) -> bool {
        let latest_first = self.queue.iter().enumerate().rev().filter(|(_, request)| request.cave == cave);
        let mut row = latest_first
            .take_while(|(_, request)| matches!(request.action, Action::Replace { has_begun: false, .. }));
        let oldest = row.nth(MOST_REPLACEMENTS - 1).map(|(index, _)| index);
        oldest.map(|index| self.queue.remove(index)).is_some()
    }

    /// Leaves a request to the thread that writes saves, since its cave is gone.
    pub fn hand_over(&mut self, cave: Entity, action: Action) {
        match (action, self.stand_ins.get(&cave).cloned()) {
            (Action::Save(save), Some(stand_in)) if save.snapshot.is_none() => {
                stand_in.save(&mut self.writer, cave, save)
            }
            (Action::Save(save), _) => save.write(&mut self.writer, cave, CaveError::NoCave),
            (Action::Replace { replacement, .. }, Some(stand_in)) => {
                self.writer.run(move || stand_in.replace(&replacement))
            }
            (Action::Edit { edit, author }, Some(stand_in)) => {
                self.writer.run(move || stand_in.edit(author, |_| Ok(edit)))
            }
            (Action::Unlock { key, author }, Some(stand_in)) => self
                .writer
                .run(move || stand_in.edit(author, |world| Ok(Edit::Unlock { key: world.key_id(&key)? }))),
            _ => {}
        }
    }
}

impl Drop for Requests {
    /// The app is ending. The writer, which is dropped next, finishes every save first.
    fn drop(&mut self) {
        for request in self.queue.iter().filter(|request| request.action.awaits_snapshot()) {
            self.stand_ins.entry(request.cave).or_default();
        }
        for Request { cave, action, .. } in std::mem::take(&mut self.queue) {
            self.hand_over(cave, action);
        }
    }
}
