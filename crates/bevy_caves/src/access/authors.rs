//! Making edits in someone's name.

use std::ops::{Deref, DerefMut};

use caves_core::Author;

use super::Caves;

/// [`Caves`], with every edit made as one author. See [`Caves::by`].
pub struct Authored<'a, 'w, 's> {
    caves: &'a mut Caves<'w, 's>,
    earlier: Author,
}

impl<'w, 's> Caves<'w, 's> {
    /// Makes edits as `author`, a number of the game's own choosing: `caves.by(player).dig(brush)`.
    /// Their events and messages carry it. Any other edit is by `Author(0)`.
    #[must_use]
    pub fn by(&mut self, author: Author) -> Authored<'_, 'w, 's> {
        let earlier = std::mem::replace(&mut *self.author, author);
        Authored { caves: self, earlier }
    }
}

impl Drop for Authored<'_, '_, '_> {
    fn drop(&mut self) {
        *self.caves.author = self.earlier;
    }
}

impl<'w, 's> Deref for Authored<'_, 'w, 's> {
    type Target = Caves<'w, 's>;

    fn deref(&self) -> &Self::Target {
        self.caves
    }
}

impl DerefMut for Authored<'_, '_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.caves
    }
}
