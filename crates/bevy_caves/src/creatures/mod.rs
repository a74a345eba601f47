//! Fields that creatures share, the steering that follows them, and paths that are found off the frame.

mod chase;
mod field;
mod paths;

use bevy::prelude::*;
pub use chase::{Chase, Chasing};
pub use field::{FieldWays, SharedField};
pub use paths::{FindPath, PathFound};

use crate::{cave::CaveSystems, changes::publish};

pub(crate) fn plugin(app: &mut App) {
    let steps = (
        field::update.run_if(any_with_component::<SharedField>),
        chase::steer.run_if(any_with_component::<Chase>),
        paths::find.run_if(any_with_component::<paths::Search>),
    );
    app.add_systems(PostUpdate, steps.chain().after(publish).in_set(CaveSystems::Show));
}
