//! A cave as bytes or a file, and back.

use super::CaveWorld;
use crate::{
    generate::Pipeline,
    save::{self, Form, GameDataTooLarge, LoadError, MAX_GAME_DATA},
    space::SectorCoord,
};

impl CaveWorld {
    /// The sectors that a save holds, loaded or not, by z, y and x: each level that a bounded cave has
    /// generated, or those of an endless cave that play has changed.
    pub fn saved_sectors(&self) -> Vec<SectorCoord> {
        self.store.kept().into_iter().collect()
    }

    /// The cave as a save. It takes milliseconds for each sector, so call it on a clone, off the frame.
    /// It holds what can be undone and the [map](Self::explore), and no prediction.
    pub fn to_bytes(&self, form: Form) -> Vec<u8> {
        let confirmed = self.confirmed();
        save::to_bytes(&confirmed.store, &self.history, &confirmed.map, self.game_data.clone(), form)
    }

    /// The cave in a save of either form. `pipeline` makes the sectors that the save does not hold,
    /// and the base of a compact one: pass what the cave was made with, usually `Pipeline::default()`.
    ///
    /// Those of the [saved sectors](Self::saved_sectors) that were loaded are loaded again. All open
    /// air is drawn, with no chunk waiting.
    pub fn from_bytes(bytes: &[u8], pipeline: Pipeline) -> Result<Self, LoadError> {
        Ok(Self::from_parts(save::from_bytes(bytes, pipeline)?))
    }

    /// Bytes of your own for saves to hold, such as the player's place and purse. In one file with the cave, they
    /// can never be from another moment than it. They are no edit: an undo leaves them, and they are not replicated.
    pub fn set_game_data(&mut self, bytes: &[u8]) -> Result<(), GameDataTooLarge> {
        if bytes.len() > MAX_GAME_DATA {
            return Err(GameDataTooLarge(bytes.len()));
        }
        self.game_data = bytes.into();
        Ok(())
    }

    /// What was last [set](Self::set_game_data), or came with its save. It is empty in a new cave.
    pub fn game_data(&self) -> &[u8] {
        &self.game_data
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl CaveWorld {
    /// Writes [`to_bytes`](Self::to_bytes) to a file, in a folder that exists. Whatever goes wrong,
    /// even a crash, the file holds the old save or the new one. A read-only file is refused.
    pub fn to_file(&self, path: impl AsRef<std::path::Path>, form: Form) -> Result<(), save::FileError> {
        save::file::write(path.as_ref(), &self.to_bytes(form))
    }

    /// The cave in a file. See [`from_bytes`](Self::from_bytes).
    pub fn from_file(path: impl AsRef<std::path::Path>, pipeline: Pipeline) -> Result<Self, save::FileError> {
        save::file::read(path.as_ref(), |bytes| Self::from_bytes(bytes, pipeline))
    }
}
