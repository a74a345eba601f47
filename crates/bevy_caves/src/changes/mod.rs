//! Telling whatever mirrors a cave, ours or a game's, what has changed in it.

mod message;
mod publishing;

use bevy::prelude::*;
pub use message::{CaveChanged, Change, MapChanged};
pub(crate) use publishing::publish;

use crate::cave::{CaveSystems, LoadedCave, keep_while_loaded};

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<CaveChanged>()
        .add_message::<MapChanged>()
        .add_systems(PostUpdate, publish.run_if(any_with_component::<LoadedCave>).in_set(CaveSystems::Show));
    keep_while_loaded::<publishing::Published>(app);
}
