//! Keeping each cave's own light up to date, off the frame.

mod flooding;
mod lamps;
mod range;
mod settings;

use bevy::prelude::*;
pub use flooding::FloodedLight;
pub(crate) use flooding::{brightest_at, flood};
pub use lamps::CaveLamp;
pub use settings::CaveLight;

use crate::{
    cave::{CaveSystems, keep_while_loaded},
    changes::publish,
};

pub(crate) fn plugin(app: &mut App) {
    let systems = (lamps::place, flood).chain().run_if(is_or_was_on);
    app.init_resource::<lamps::ChangedLamps>()
        .add_observer(lamps::note::<Insert>)
        .add_observer(lamps::note::<Remove>)
        .add_systems(PostUpdate, systems.after(publish).in_set(CaveSystems::Show));
    keep_while_loaded::<FloodedLight>(app);
    keep_while_loaded::<lamps::PlacedLamps>(app);
}

fn is_or_was_on(caves: Query<(Option<&CaveLight>, &FloodedLight)>) -> bool {
    caves.iter().any(|(settings, flooded)| CaveLight::is_on(settings) || flooded.map().is_some())
}
