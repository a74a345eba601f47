//! Every request is answered, and no slot goes back in time.
//!
//! Requests are logged as they are made. Once all are answered, the log is played through in order, one
//! request at a time, to learn what each save had to hold. Each save is also written to a file of its own,
//! so that it can be read after its slot has been overwritten.

use std::path::{Path, PathBuf};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use bevy_caves::{
    caves_core::{CaveWorld, Pipeline},
    *,
};

use crate::harness::*;

/// The radius that tells the ledger's edits from all others.
const MARK: f32 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp {
    seed: u64,
    edits: u64,
    state_hash: u64,
}

impl Stamp {
    fn of(world: &CaveWorld) -> Self {
        Self { seed: world.generator().seed().0, edits: world.edit_count(), state_hash: world.state_hash() }
    }

    fn of_file(path: &Path) -> Option<Self> {
        path.exists().then(|| Self::of(&CaveWorld::from_file(path, Pipeline::default()).unwrap()))
    }
}

enum Entry {
    /// `now` is the cave at the time of asking, unless another was on its way.
    Save {
        slot: usize,
        copy: PathBuf,
        now: Option<Stamp>,
    },
    Load {
        slot: usize,
    },
    /// `None` is one that must fail.
    Replace(Option<Stamp>),
    Reset,
    Edit,
}

pub struct Ledger {
    folder: tempfile::TempDir,
    log: Vec<(Entity, Entry)>,
    /// The saves that are answered, and whether each was written.
    answers: Vec<(PathBuf, bool)>,
    slots: [Option<Stamp>; 2],
    /// Caves that may fire events besides the answers: new, despawned or empty ones, and those with another
    /// seed or recipe.
    disturbed: EntityHashSet,
    pub saves_checked: usize,
}

impl Ledger {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            folder,
            log: default(),
            answers: default(),
            slots: default(),
            disturbed: default(),
            saves_checked: 0,
        }
    }

    fn path(&self, slot: usize) -> PathBuf {
        self.folder.path().join(format!("slot {slot}"))
    }

    pub fn disturb(&mut self, cave: Entity) {
        self.disturbed.insert(cave);
    }

    pub fn save(&mut self, game: &mut Game, cave: Entity, slot: usize) {
        let copy = self.folder.path().join(format!("copy {}", self.log.len()));
        let paths = [self.path(slot), copy.clone()];
        let now = game.caves(move |caves| {
            paths.iter().for_each(|path| caves.save(cave, path));
            caves.to_bytes(cave, default()).and(caves.get(cave)).map(|loaded| Stamp::of(loaded))
        });
        self.log.push((cave, Entry::Save { slot, copy, now }));
    }

    pub fn load(&mut self, cave: Entity, slot: usize) -> PathBuf {
        self.log.push((cave, Entry::Load { slot }));
        self.path(slot)
    }

    pub fn replace(&mut self, cave: Entity, world: Option<&CaveWorld>) {
        self.log.push((cave, Entry::Replace(world.map(Stamp::of))));
    }

    pub fn reset(&mut self, cave: Entity) {
        self.log.push((cave, Entry::Reset));
    }

    pub fn edit(&mut self, cave: Entity, at: Vec3) -> Edit {
        self.log.push((cave, Entry::Edit));
        Edit::Dig(Brush::sphere(at, MARK))
    }

    pub fn has_every_save(&mut self, game: &mut Game) -> bool {
        self.answers.extend(game.heard::<CaveSaved>().into_iter().map(|saved| (saved.path, true)));
        for failed in game.heard::<CaveSaveFailed>() {
            assert!(matches!(failed.error, CaveError::NoCave | CaveError::NotReady), "{}", failed.error);
            self.answers.push((failed.path, false));
        }
        self.answers.len()
            >= 2 * self.log.iter().filter(|(_, entry)| matches!(entry, Entry::Save { .. })).count()
    }

    pub fn check(&mut self, game: &mut Game) {
        self.check_answers(game);
        self.check_saves();
        self.log.clear();
        self.answers.clear();
        self.disturbed.clear();
    }

    fn check_answers(&mut self, game: &mut Game) {
        let is_marked =
            |edit: &Edit| matches!(edit, Edit::Dig(Brush { shape: Shape::Sphere { radius: MARK, .. }, .. }));
        let applied = game.heard::<CaveEdited>().into_iter().filter(|event| is_marked(&event.message.edit));
        let mut edits: Vec<_> = applied.map(|event| event.entity).collect();
        edits.extend(game.heard::<CaveEditFailed>().into_iter().map(|event| event.entity));
        // Requests for levels are answered only when they fail.
        let failed = game.heard::<CaveFailed>().into_iter();
        let failed = failed.filter(|event| !matches!(event.error, CaveError::NoSuchLevel { .. }));
        let mut replacements: Vec<_> = failed.map(|event| event.entity).collect();
        replacements.extend(game.heard::<CaveReady>().into_iter().map(|event| event.entity));

        for cave in self.log.iter().map(|&(cave, _)| cave).collect::<EntityHashSet>() {
            let asked = |kind: fn(&Entry) -> bool| {
                self.log.iter().filter(|(of, entry)| *of == cave && kind(entry)).count()
            };
            let answered = |answers: &[Entity]| answers.iter().filter(|&&of| of == cave).count();
            assert_eq!(answered(&edits), asked(|entry| matches!(entry, Entry::Edit)), "edits of {cave}");
            let (asked, answered) =
                (asked(|entry| !matches!(entry, Entry::Edit | Entry::Save { .. })), answered(&replacements));
            let is_quiet = !self.disturbed.contains(&cave)
                && game.world().get::<CaveProgress>(cave).is_some_and(|it| it.error.is_none());
            assert!(
                answered == asked || answered > asked && !is_quiet,
                "{cave} had {answered} answers for {asked}"
            );
        }
        self.has_every_save(game);
        assert_eq!(
            self.answers.len(),
            2 * self.log.iter().filter(|(_, entry)| matches!(entry, Entry::Save { .. })).count()
        );
    }

    fn check_saves(&mut self) {
        // For each cave, the last load that had to work, unless it is known to have been replaced since.
        let mut loaded = EntityHashMap::<Option<Stamp>>::default();
        for (cave, entry) in &self.log {
            match *entry {
                Entry::Load { slot } if self.slots[slot].is_some() => {
                    _ = loaded.insert(*cave, self.slots[slot])
                }
                Entry::Replace(Some(stamp)) => _ = loaded.insert(*cave, Some(stamp)),
                // A load that fails leaves whatever was there, which a new seed may have replaced.
                Entry::Load { .. } | Entry::Replace(None) if self.disturbed.contains(cave) => {
                    _ = loaded.remove(cave)
                }
                Entry::Reset => _ = loaded.remove(cave),
                Entry::Save { slot, ref copy, now } => {
                    let saved = Stamp::of_file(copy);
                    assert!(self.answers.contains(&(copy.clone(), saved.is_some())));
                    assert!(
                        saved.is_some() && now.is_none_or(|now| saved == Some(now)) || now.is_none(),
                        "{now:?} was saved as {saved:?}"
                    );
                    let Some(saved) = saved else { continue };
                    if let (None, Some(&Some(loaded))) = (now, loaded.get(cave)) {
                        let is_later = saved.seed == loaded.seed && saved.edits > loaded.edits;
                        assert!(
                            saved == loaded || is_later,
                            "{loaded:?} was loaded, and then {saved:?} saved"
                        );
                    }
                    self.slots[slot] = Some(saved);
                    self.saves_checked += 1;
                    std::fs::remove_file(copy).unwrap();
                }
                _ => {}
            }
        }
        assert_eq!([0, 1].map(|slot| Stamp::of_file(&self.path(slot))), self.slots);
    }
}
