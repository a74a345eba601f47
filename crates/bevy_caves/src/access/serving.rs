//! Carrying out requests as their turns come, and answering those that cannot be.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use caves_core::{Author, Edit};

use super::{
    Caves,
    requests::{Action, Request, Requests, Save},
};
use crate::{
    cave::{Cave, CaveEditFailed, CaveError, CaveFailed},
    lifecycle::{Replacement, Revision},
};

/// What is in the way of a request: those before it that are still waiting.
#[derive(Default)]
struct Ahead {
    caves: EntityHashSet,
    has_file: bool,
}

/// What a request finds at its cave.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Loaded,
    /// It must wait: for an earlier request, or for the cave to come.
    Coming,
    /// No cave is there, and none is on its way.
    Hopeless,
    Gone,
}

/// [`serve`] runs when a cave changes too, or it would take that change for news when it next ran.
pub(super) fn is_needed(requests: Res<Requests>, changed: Query<(), Changed<Cave>>) -> bool {
    !(requests.queue.is_empty() && requests.stand_ins.is_empty() && changed.is_empty())
}

pub(super) fn serve(mut caves: Caves, described: Query<Ref<Cave>>) {
    for (mut generation, _) in &mut caves.work {
        generation.awaits_file = false;
    }
    let (mut ahead, mut waiting) = (Ahead::default(), Vec::new());
    let mut queue = std::mem::take(&mut caves.requests.queue).into_iter();
    while let Some(Request { cave, action, is_new, mut revision }) = queue.next() {
        if let (Action::Replace { .. }, None) = (&action, revision)
            && let (Ok((mut generation, _)), Ok(described)) = (caves.work.get_mut(cave), described.get(cave))
        {
            revision = Some(generation.revisions.latest(&described));
        }
        let standing = match caves.work.get(cave) {
            _ if ahead.caves.contains(&cave) => Standing::Coming,
            Ok(_) if caves.loaded.contains(cave) => Standing::Loaded,
            Ok((generation, _)) if is_new || generation.is_making_progress() => Standing::Coming,
            Ok(_) => Standing::Hopeless,
            Err(_) if is_new => Standing::Coming,
            Err(_) => Standing::Gone,
        };
        let unfinished = match action {
            action if standing == Standing::Gone => caves.serve_gone(cave, action, &ahead),
            Action::Replace { replacement, has_begun } => {
                let revision = revision.unwrap_or_default();
                caves.serve_replacement(cave, replacement, revision, has_begun, &ahead, queue.as_mut_slice())
            }
            Action::Edit { edit, author } => caves.serve_edit(cave, edit, author, standing),
            Action::Unlock { key, author } => caves.serve_unlock(cave, key, author, standing),
            // The level may belong to a recipe that was changed in this very frame.
            action @ Action::LoadLevel(_)
                if is_new && described.get(cave).is_ok_and(|cave| cave.is_changed()) =>
            {
                Some(action)
            }
            Action::LoadLevel(level) => caves.serve_level(cave, level, standing),
            Action::Save(save) => caves.serve_save(cave, save, standing, &ahead),
        };
        if let Some(action) = unfinished {
            if !matches!(action, Action::LoadLevel(_) | Action::Save(Save { snapshot: Some(_), .. })) {
                ahead.caves.insert(cave);
            }
            ahead.has_file |= action.uses_file();
            waiting.push(Request { cave, action, is_new: false, revision });
        }
    }
    caves.requests.queue = waiting;
}

// Each of these gives the action back if it is not finished.
impl Caves<'_, '_> {
    fn serve_replacement(
        &mut self,
        cave: Entity,
        replacement: Replacement,
        revision: Revision,
        mut has_begun: bool,
        ahead: &Ahead,
        later: &mut [Request],
    ) -> Option<Action> {
        if let Ok((mut generation, _)) = self.work.get_mut(cave)
            && !ahead.caves.contains(&cave)
        {
            if !has_begun {
                generation.awaits_file =
                    replacement.path().is_some() && (ahead.has_file || !self.requests.writer.is_idle());
                has_begun = !generation.awaits_file;
                if has_begun {
                    generation.replace(replacement.clone(), revision);
                }
            } else if !generation.is_replacing() {
                for request in later.iter_mut().filter(|request| request.cave == cave) {
                    match (&mut request.action, &generation.failure) {
                        (Action::Save(save), Some(error)) => {
                            save.unread.extend(replacement.unread_file(error))
                        }
                        (Action::Save(save), None) => save.unread.clear(),
                        _ => {}
                    }
                }
                return None;
            }
        }
        Some(Action::Replace { replacement, has_begun })
    }

    fn serve_edit(&mut self, cave: Entity, edit: Edit, author: Author, standing: Standing) -> Option<Action> {
        let error = match standing {
            Standing::Coming => return Some(Action::Edit { edit, author }),
            Standing::Loaded => self.by(author).apply(cave, &edit).err()?.into(),
            Standing::Hopeless | Standing::Gone => CaveError::NotReady,
        };
        self.commands.trigger(CaveEditFailed { entity: cave, author, edit, error });
        None
    }

    fn serve_unlock(
        &mut self,
        cave: Entity,
        key: String,
        author: Author,
        standing: Standing,
    ) -> Option<Action> {
        let error = match standing {
            Standing::Coming => return Some(Action::Unlock { key, author }),
            Standing::Loaded => self.by(author).unlock(cave, &key).err()?.into(),
            Standing::Hopeless | Standing::Gone => CaveError::NotReady,
        };
        self.commands.trigger(CaveFailed { entity: cave, error });
        None
    }

    fn serve_level(&mut self, cave: Entity, level: u8, standing: Standing) -> Option<Action> {
        let error = match (self.work.get_mut(cave), self.loaded.get(cave)) {
            _ if standing == Standing::Coming => return Some(Action::LoadLevel(level)),
            (Ok((generation, _)), _) if generation.is_making_progress() => {
                return Some(Action::LoadLevel(level));
            }
            (Ok((_, mut held)), Ok((_, loaded))) => {
                let recipe = loaded.generator().recipe();
                if let Some(sector) = recipe.home_of(level.into()) {
                    held.levels.insert(sector);
                    return None;
                }
                CaveError::NoSuchLevel { level, count: recipe.levels.len() }
            }
            _ => CaveError::NotReady,
        };
        self.commands.trigger(CaveFailed { entity: cave, error });
        None
    }

    fn serve_save(
        &mut self,
        cave: Entity,
        mut save: Save,
        standing: Standing,
        ahead: &Ahead,
    ) -> Option<Action> {
        if save.snapshot.is_none() && standing == Standing::Loaded {
            save.snapshot = self.get(cave).map(|loaded| Box::new(loaded.world.clone()));
        }
        if ahead.has_file || save.snapshot.is_none() && standing == Standing::Coming {
            return Some(Action::Save(save));
        }
        save.write(&mut self.requests.writer, cave, CaveError::NotReady);
        None
    }

    /// A save is finished without its cave. Everything else fails, though it still counts towards such a save.
    fn serve_gone(&mut self, entity: Entity, action: Action, ahead: &Ahead) -> Option<Action> {
        if ahead.has_file && action.uses_file() {
            return Some(action);
        }
        let error = CaveError::NoCave;
        match action {
            // One that had begun was answered when the cave went.
            Action::Replace { has_begun: true, .. } | Action::Save(_) => {}
            Action::Replace { .. } | Action::Unlock { .. } | Action::LoadLevel(_) => {
                self.commands.trigger(CaveFailed { entity, error })
            }
            Action::Edit { edit, author } => {
                self.commands.trigger(CaveEditFailed { entity, author, edit, error })
            }
        }
        self.requests.hand_over(entity, action);
        None
    }
}
